"""A pytest plugin that gives each worker ports of its own.

The suite probes a port before its server binds it, so two workers could pick the same.
"""

import itertools
import os
import sys


def pytest_collection_finish() -> None:
    worker = int(os.environ["PYTEST_XDIST_WORKER"].removeprefix("gw"))
    workers = int(os.environ["PYTEST_XDIST_WORKER_COUNT"])
    ports = itertools.cycle(range(22000 + worker, 27000, workers))
    vars(sys.modules["launch"])["_ports"] = ports
