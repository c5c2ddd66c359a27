"""Runs the page's Python and answers calls to it. It knows neither the server nor `js`."""
