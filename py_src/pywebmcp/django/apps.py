"""The Django app, which gives `staticfiles` the runtime and `manage.py check` its checks."""

from django.apps import AppConfig
from django.core.checks import Tags, register

from ..backend.static_files import runtime_paths
from ..devtools.builder.runtime import PACKAGE
from . import checks


class WebMCPConfig(AppConfig):
    name = "pywebmcp.django"
    label = "pywebmcp"
    # Django looks for an app's static/ folder here.
    path = str(PACKAGE)

    def ready(self) -> None:
        runtime_paths()  # In a clone, this makes the files.
        # With this tag, `collectstatic` runs the check before it publishes anything.
        register(checks.check_static_files, Tags.staticfiles)
        register(checks.check_origin_trial)
