"""Tools that run on the site's server, and the tag that connects a page to them, for any framework."""
