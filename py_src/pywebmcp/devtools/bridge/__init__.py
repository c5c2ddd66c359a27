"""Access to a page from outside the browser: `pywebmcp bridge`, `list` and `call`."""
