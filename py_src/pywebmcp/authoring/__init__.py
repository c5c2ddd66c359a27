"""Typed functions become tools, resources and prompts. The only importer of pydantic."""
