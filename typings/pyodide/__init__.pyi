"""What this project uses of Pyodide. Its own `pyodide-py` package does not install on Python 3.11."""
