"""What touches the DOM and other live JavaScript objects. The only importer of `js` and `pyodide`."""
