"""The messages between the loader and Python, and what both the server and the tool host do with them."""
