"""The bundle's webmcp.d.ts, as a site's TypeScript sees it."""

import shutil
import subprocess

from support.site import ROOT

SITE = ROOT / "tests/build/fixtures/site.ts"


def test_valid_uses_compile_and_invalid_ones_do_not(bundle, tmp_path):
    command = [ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", SITE, bundle / "webmcp.d.ts"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.stdout, run.returncode) == ("", 0)


def test_both_names_of_the_module_have_types(bundle, tmp_path):
    shutil.copytree(bundle, tmp_path / "webmcp", ignore=shutil.ignore_patterns("runtime"))
    (tmp_path / "site.ts").write_text(
        """import { start } from "./webmcp/webmcp.module.js";
        import { runPython } from "./webmcp/webmcp.mjs";
        start();
        // @ts-expect-error
        runPython(1);"""
    )
    command = [ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", "site.ts"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.stdout, run.returncode) == ("", 0)
