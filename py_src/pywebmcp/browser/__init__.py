"""The runtime in the page. The only importer of `js` and `pyodide`."""
