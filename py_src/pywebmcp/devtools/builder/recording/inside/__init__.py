"""The part of recording that runs in Pyodide, beside the tools files."""
