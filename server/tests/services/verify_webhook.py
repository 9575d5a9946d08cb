"""Fails unless a secret has signed these headers, as JSON, and this body."""

import json
import sys

from standardwebhooks import Webhook

secret, headers, body = sys.argv[1:]
Webhook(secret).verify(body, json.loads(headers))
