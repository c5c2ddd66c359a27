"""What runs under CPython: the command line, the bundle builder, the bridge and the pytest plugin."""
