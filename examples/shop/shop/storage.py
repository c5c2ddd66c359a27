"""Gives static files hashed names, except for those that the bundle has already named by their content."""

from pathlib import PurePath

from django.core.files import File
from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticStorage(CompressedManifestStaticFilesStorage):
    def file_hash(self, name: str | None, content: File | None = None) -> str | None:
        # webmcp.js asks for these files by the names that the build gave them.
        if name and PurePath(name).is_relative_to("webmcp/runtime"):
            return None
        return super().file_hash(name, content)
