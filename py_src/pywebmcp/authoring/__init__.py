"""Turns typed functions into tools, resources and prompts. No other package imports pydantic."""
