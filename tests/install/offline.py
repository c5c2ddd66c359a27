"""Ends any Python of a test's environment that looks up or connects to another machine."""

import os
import sys


def refuse_network(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", "::1", "localhost"):
        print(f"The network was used: {host}", file=sys.stderr, flush=True)
        # An exception could be caught.
        os._exit(99)


sys.addaudithook(refuse_network)
