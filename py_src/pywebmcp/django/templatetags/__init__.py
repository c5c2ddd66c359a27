"""The template library that `{% load webmcp %}` loads."""
