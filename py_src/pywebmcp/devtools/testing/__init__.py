"""What is behind `pywebmcp.testing` and the pytest plugin."""
