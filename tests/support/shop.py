"""A small shop whose forms lead to a redirect, to rejected input and to a server error."""

from urllib.parse import parse_qs

from .bridge import NAVIGATION_TOOLS, html

_TOOLS = """
tool("order", ({ postcode }) => {
  document.forms[0].postcode.value = postcode;
  setTimeout(() => document.forms[0].submit(), 50);
  return { content: [{ type: "text", text: "sent" }], structuredContent: { postcode } };
}, takes("postcode"));
tool("stay", () => say("here"));
tool("route", () => (history.pushState(null, "", "/shop/routed"), say("routed")));
"""
_FORM = "<form method=post action=/order><input name=postcode {}></form>"
_REJECTED = f"""<title>Checkout</title><p role=alert>Please correct
  the errors.</p><p role=alert hidden>Unseen</p>
<ul class="errorlist nonfield"><li>We are closed.</li></ul>
<ul class=errorlist id=postcode_error><li>Enter a valid postcode.</li></ul>
{_FORM.format("aria-invalid=true aria-describedby=postcode_error")}"""
FIELD_ERRORS = ["postcode: Enter a valid postcode.", "We are closed."]


def add_shop(site, head=""):
    """Returns the shop's URL. The postcode `bad` gives 400, `boom` 500, and any other a redirect."""

    def page(body):
        return html(NAVIGATION_TOOLS + _TOOLS, head + body)

    def order(request):
        form = parse_qs(request.rfile.read(int(request.headers.get("Content-Length", 0))).decode())
        answers = {"bad": (400, page(_REJECTED)), "boom": (500, "<title>Server Error</title>It broke.")}
        status, body = answers.get(form.get("postcode", [""])[0], (302, ""))
        request.send_response(status)
        request.send_header("Location", "/thanks" if form else "/shop")
        request.send_header("Content-Type", "text/html")
        request.end_headers()
        request.wfile.write(body.encode())

    site.add("/order", order)
    site.add("/thanks", page("<title>Thanks</title><div role=status>Order 7 is placed.</div>"))
    site.add("/nothing", "", status=204)
    return site.add("/shop", page(f"<title>Shop</title>{_FORM.format('')}"))
