"""`data-webmcp-origin-trial`, in a Chromium that is told to trust a signing key of the test's own."""

import base64
import json
import runpy

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from support.site import ROOT
from support.visit import Visit

SETUPS = runpy.run_path(str(ROOT / "playwright.config.py"))["SETUPS"]


def make_token(key, origin):
    payload = json.dumps({"origin": origin, "feature": "WebMCP", "expiry": 2**31 - 1}).encode()
    version, body = b"\x03", len(payload).to_bytes(4) + payload
    return base64.b64encode(version + key.sign(version + body) + body).decode()


def test_the_token_takes_effect_before_the_loader_looks_for_the_browsers_api(
    browser_type, browser_type_launch_args, site
):
    key = Ed25519PrivateKey.generate()
    public_key = base64.b64encode(key.public_key().public_bytes_raw()).decode()
    args = [*browser_type_launch_args["args"], f"--origin-trial-public-key={public_key}"]
    with browser_type.launch(
        **{**browser_type_launch_args, "args": args, "executable_path": SETUPS["plain"]["executable_path"]}
    ) as browser:
        visit = Visit(browser.new_page(), site)

        def is_native(origin):
            visit.open(attributes=f'data-webmcp-origin-trial="{make_token(key, origin)}"')
            return visit.run("return `${ModelContext}`.includes('[native code]')")

        assert not is_native(site.other)
        assert is_native(site.origin)
        visit.run("await mc.registerTool(tool('t'))")
        assert visit.run("return names(await document.modelContext.getTools())") == ["t"]
