"""`pywebmcp demo`: a development server, and the page that it shows by default."""
