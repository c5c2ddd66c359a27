"""The official MCP conformance suite, against the real runtime in a real browser."""

import json
import re
import subprocess
from pathlib import Path

import playwright
import pytest

from conformance.adapter import Adapter
from support.site import ROOT
from support.visit import inline_script

SUITE = ROOT / "node_modules/@modelcontextprotocol/conformance"
# The suite needs Node 22 or later, and Playwright includes one.
NODE = Path(playwright.__file__).parent / "driver/node"


@pytest.mark.parametrize(("revision", "total"), [("2025-11-25", 30), ("2026-07-28", 37)])
def test_every_required_scenario_passes(visit, site, tmp_path, revision, total):
    listing = (SUITE / f"requirements/{revision}.yaml").read_text().partition("\nserver:")[2]
    required = re.findall(r"^  - ([\w-]+)$", listing.partition("\nclient:")[0], re.MULTILINE)
    adapter = Adapter(site)
    relay = inline_script(Path(__file__).with_name("relay.js"))
    visit.open(f"<script type=module src=/tests/conformance/fixtures.js></script>{relay}", state="awake")

    options = ["--url", adapter.url, "--requirements", revision, "--output-dir", tmp_path]
    run = subprocess.run([NODE, SUITE / "dist/index.js", "server", *options], capture_output=True, text=True)
    failures = {}
    for name in required:
        (checks,) = tmp_path.glob(f"server-{name}-2*/checks.json")
        if problems := [c for c in json.loads(checks.read_text()) if c["status"] in ("FAILURE", "WARNING")]:
            failures[name] = [f"{problem['id']}: {problem.get('errorMessage')}" for problem in problems]
    print(f"{revision}: {len(required) - len(failures)} of {len(required)} required scenarios pass")
    assert not failures, json.dumps(failures, indent=1)
    assert (len(required), run.returncode) == (total, 0), run.stdout[-3000:]
