"""The bundle's webmcp.d.ts, as a site's TypeScript sees it."""

import subprocess

from support.site import ROOT

SITE = ROOT / "tests/build/fixtures/site.ts"


def test_valid_uses_compile_and_invalid_ones_do_not(bundle, tmp_path):
    command = [ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", SITE, bundle / "webmcp.d.ts"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.stdout, run.returncode) == ("", 0)
