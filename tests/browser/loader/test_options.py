"""The options and attributes in a real page. The unit tests of both languages have their spellings."""

import pytest

from support.visit import Scenarios

scenarios = Scenarios(__file__)


MODULE = '<script type="module" src="/webmcp/webmcp.mjs" {}></script>'
CLASSIC = '<script src="/webmcp/webmcp.js" {}></script>'


def window_options(options):
    return f"<script>window.__webModelContextOptions = {options}</script>"


@pytest.mark.parametrize("tag", [CLASSIC, MODULE], ids=["classic", "module"])
def test_without_auto_initialise_nothing_is_installed_until_asked(visit, tag):
    assert visit.open(tag=tag.format('data-webmcp-auto-initialize="false"')).run("""
        const look = () => [navigator, document].map((host) => "modelContext" in host), before = look();
        WebMCP.initializeWebModelContext();
        return [before, look()];
    """) == [[False, False], [True, True]]


def test_attributes_beat_window_options_and_mean_the_same_however_typed(visit, site):
    attributes = f"""data-webmcp-channel-id=" mine " data-webmcp-boot=Eager data-webmcp-chanel=x
      data-webmcp-allowed-origins="https://Example.com:443 ,
        {site.origin.upper()}/,"
    """
    options = "{transport: {tabServer: {channelId: 'other', allowedOrigins: ['https://a.test']}}, debug: 1}"
    visit.open(tag=MODULE.format(attributes), before=window_options(options), libs=["clients"])
    visit.logged("data-webmcp-chanel is unknown")
    assert visit.run("mc.registerTool(tool('t')); return (await connect({ channelId: 'mine' })).names()") == [
        "t"
    ]
    assert len(visit.console) == 2
    assert '__webModelContextOptions has an unknown option, "debug"' in visit.console[0]


def test_an_origin_with_no_scheme_serves_nobody(visit):
    visit.open(attributes='data-webmcp-allowed-origins="example.com"', libs=["clients"])
    assert "closed" in visit.run("return failure(connect)")
    assert visit.logged("has no scheme").startswith(
        "error: pywebmcp: data-webmcp-allowed-origins cannot be used"
    )


def test_json_that_does_not_parse_is_reported_at_load_and_serves_nobody(visit):
    visit.open(attributes="data-webmcp-options={transport:1}")
    assert visit.console[0].startswith("error: pywebmcp: data-webmcp-options is not JSON")
    assert visit.call(scenarios.checkReady) == {"received": [], "started": False}
    assert visit.downloads == ["/webmcp/webmcp.js"]


def test_a_page_with_usable_options_starts_python_on_the_ready_check(visit):
    assert visit.open().call(scenarios.checkReady)["started"] is True


def test_a_custom_transport_replaces_the_servers_and_is_closed_by_cleanup(app):
    assert app.call(scenarios.useCustomTransport) == ["t", []]
