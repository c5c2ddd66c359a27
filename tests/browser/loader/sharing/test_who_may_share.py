"""Who may list and call a tool across origins, where the browser has no WebMCP.

A refusal is silence. So each test of one also has a permitted frame make the same trip afterwards.
"""

import pytest

from support.visit import Scenarios

scenarios = Scenarios(__file__)


def run(frame, scenario, *args):
    return frame.evaluate(getattr(scenarios, scenario), list(args))


@pytest.fixture
def embed(visit):
    def embed(parent, origin, allow="tools", **parts):
        run(parent, "addFrame", [origin + visit.add(**parts), {"allow": allow}])
        return parent.child_frames[-1]

    return embed


@pytest.fixture
def top(visit):
    return visit.open(libs=["clients"]).page.main_frame


def downloaded(visit):
    return sorted(path.rpartition("/")[2] for path in visit.downloads if "runtime" in path)


def test_siblings_share_through_a_parent_that_downloads_nothing_and_hears_nothing(visit, site, top, embed):
    run(top, "recordMessages")
    owner, caller = embed(top, site.other), embed(top, site.third)
    assert run(caller, "list", [site.other]) == []
    run(owner, "share", "secret", [site.third])
    assert run(caller, "untilListed", [site.other], ["secret"]) == [
        {"name": "secret", "description": "The secret tool", "origin": site.other, "title": ""}
    ]
    assert downloaded(visit) == ["sharing.js"] * 2
    assert run(caller, "call", site.other, {"text": " é"}) == "secret ran 1 é"
    owner.evaluate("mc.unregisterTool('secret')")
    assert run(caller, "untilListed", [site.other], []) == []
    assert {message["pywebmcp"] for message in top.evaluate("received")} == {"get_policy"}
    assert (
        top.evaluate("performance.getEntriesByType('resource').some(r => r.name.includes('runtime'))")
        is False
    )
    # Chromium itself warns that it does not know `allow="tools"`.
    assert [line for line in visit.console if "Origin trial controlled feature" not in line] == []


def test_both_sides_must_name_each_other(site, top, embed):
    owner, stranger = embed(top, site.other), embed(top, site.third)
    run(owner, "share", "secret", [site.origin])
    run(owner, "share", "private", [])
    run(stranger, "recordMessages")
    run(stranger, "postEveryMessage", [0])
    assert run(stranger, "list", [site.other]) == []
    run(top, "untilListed", [site.other], ["secret"])
    assert {message["pywebmcp"] for message in stranger.evaluate("received")} == {"policy"}
    assert run(top, "list", []) == run(top, "list", [site.third]) == []
    assert run(top, "callUnlisted", [0], site.other, "private") == "UnknownError: Unknown tool: private"
    assert run(top, "callUnlisted", [0], site.third, "secret").startswith("UnknownError")
    assert owner.evaluate("[runs, __mcpBridge.server.state]") == [0, "asleep"]


@pytest.mark.parametrize("allow", ["", "camera; tools 'self'"])
def test_a_named_frame_without_the_permission_gets_nothing(site, top, embed, allow):
    refused, permitted = embed(top, site.other, allow), embed(top, site.other, f"camera;tools {site.other}")
    run(refused, "recordMessages")
    run(top, "share", "secret", [site.other])
    run(refused, "share", "theirs", [site.origin])
    run(refused, "postEveryMessage", [])
    run(permitted, "share", "permitted", [site.origin])
    run(permitted, "untilListed", [site.origin], ["secret"])
    run(top, "untilListed", [site.other], ["permitted"])
    assert run(top, "callUnlisted", [0], site.other, "theirs").startswith("UnknownError")
    assert top.evaluate("[runs, __mcpBridge.server.state]") == [0, "asleep"]
    assert {message["pywebmcp"] for message in refused.evaluate("received")} <= {"policy"}


@pytest.mark.parametrize(("middle", "shared"), [({}, True), ({"tag": ""}, False), ({"allow": ""}, False)])
def test_every_ancestor_needs_the_script_and_the_permission(site, top, embed, middle, shared):
    inner = embed(embed(top, site.other, **middle), site.third)
    run(inner, "share", "inner", [site.origin])
    run(embed(top, site.third), "share", "direct", [site.origin])
    run(top, "share", "outer", [site.third])
    run(top, "untilListed", [site.third], ["direct", "inner"] if shared else ["direct"])
    if shared:
        run(inner, "untilListed", [site.origin], ["outer"])
    else:
        assert run(inner, "list", [site.origin]) == []


def test_a_stranger_makes_a_page_download_nothing_and_fires_no_event(visit, site, top, embed):
    stranger, permitted = embed(top, site.other, ""), embed(top, site.third)
    run(top, "countToolChanges")
    for frame in (stranger, permitted):
        run(frame, "recordMessages")
        run(frame, "postEveryMessage", [])
    permitted.wait_for_function("received.length")
    top.evaluate("drained()")
    assert top.evaluate("toolChanges") == 1
    assert stranger.evaluate("received") == []
    assert downloaded(visit) == []


def test_a_shared_tool_is_not_passed_on_to_other_frames_or_to_mcp_clients(site, top, embed):
    owner = embed(top, site.other)
    outsider = embed(top, site.third)
    run(owner, "share", "secret", [site.origin])
    run(top, "share", "own", [site.third])
    run(top, "untilListed", [site.other], ["secret"])
    run(outsider, "untilListed", [site.origin, site.other], ["own"])
    assert run(outsider, "callUnlisted", [], site.origin, "secret") == "UnknownError: Unknown tool: secret"
    assert top.evaluate("async () => (await connect()).names()") == ["own"]
