"""A user's JavaScript project, in which the package or its cache may lie."""

import json

# esbuild would apply these settings to every file below the project.
CONFIGURATION = {
    "tsconfig.json": {"compilerOptions": {"strict": True}},
    "package.json": {"type": "commonjs", "sideEffects": False, "browser": {"./main.js": False}},
}


def write_project_configuration(folder):
    for name, settings in CONFIGURATION.items():
        (folder / name).write_text(json.dumps(settings))
