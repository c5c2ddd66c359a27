"""The server in the page: it exchanges messages with the loader, and imports no `js`."""
