"""Refuses to publish what is plainly a server's settings or a private key."""

import re

from .errors import BuildError
from .wheels import Wheel

SETTINGS, KEY, DATABASE = "a server's settings", "a private key", "a server's database"

# What a file is, the pattern of its name, and a pattern in its content.
SIGNS = [
    (SETTINGS, r"(.*\.)?env", rb"(?m)^(export )?[A-Za-z_]\w*\s*="),
    (SETTINGS, r"\.env\.(?!example|sample|template).*|local_settings\.py", rb"="),
    (SETTINGS, r".*\.py", rb"(?m)^(INSTALLED_APPS\s*=|DATABASES\s*=\s*\{\s*.default)"),
    (
        SETTINGS,
        r".*\.py",
        rb"(?m)^[ \t]*(\w*_SECRET_KEY|SECRET_KEY|SQLALCHEMY_DATABASE_URI) *(: *\w+ *)?=(?!=)",
    ),
    (SETTINGS, r".*\.py", rb"""(?i)secret_key(["']\])? *(: *\w+ *)?= *b?["'][^"']"""),
    (SETTINGS, r".*\.(cfg|conf|ini|json|toml|ya?ml)", rb"""SECRET_KEY["']? *[=:] *["']?[^\s"'{]"""),
    (KEY, r".*", rb"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[^-]{0,200}?([A-Za-z0-9+/]{40}|Proc-Type)"),
    (KEY, r".*\.(jks|p12|pfx|ppk)", rb""),
    (DATABASE, r".*", rb'(?s)\ASQLite format 3\0.*CREATE TABLE "django_session"'),
]


def refuse_private_files(wheel: Wheel) -> None:
    found = {
        name: kind
        for name, content in wheel.files().items()
        for kind, name_pattern, sign in SIGNS
        if re.fullmatch(name_pattern, name.rpartition("/")[2], re.IGNORECASE) and re.search(sign, content)
    }
    if found:
        lines = "".join(f"\n  {name} holds {kind}" for name, kind in found.items())
        raise BuildError(
            f"Every visitor could read these files of {wheel.origin}:{lines}\n"
            "Move them out of the package, or put the code that the page needs in a package of its own."
        )
