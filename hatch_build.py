"""Makes the runtime before a wheel or an sdist is packed. In an sdist it is up to date already."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RuntimeHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        options = [] if version == "editable" else ["--brotli"]
        # The script has said why it failed, and a traceback would bury that.
        if status := subprocess.call([sys.executable, Path(self.root, "scripts/make_runtime.py"), *options]):
            sys.exit(status)
