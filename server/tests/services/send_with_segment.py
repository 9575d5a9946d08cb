"""Sends one event of each kind to a URL with a write key, plainly and then gzipped."""

import sys

from segment import analytics

url, key = sys.argv[1:]
for is_zipped in (False, True):
    client = analytics.Client(key, host=url, gzip=is_zipped)
    client.track("7", "Signed up", {"id": 2**64 - 1, "name": "密"})
    client.identify("7", {"plan": "free"})
    client.page("7", "Docs", "Home")
    client.screen("7", "Main", "Inbox")
    client.group("7", "team")
    client.alias("anonymous", "7")
    client.shutdown()
