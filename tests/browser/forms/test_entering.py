"""A call enters only what a person could, whether our code fills the form or the browser does."""

import json

import pytest

OPTIONS = """<option>s<option disabled>m<option hidden>l<optgroup disabled><option>xl</optgroup>
  <optgroup hidden><option>xxl</optgroup><option>xs"""
FORM = f"""<form toolname=order tooldescription=d toolautosubmit
  onsubmit="event.preventDefault(); event.respondWith([...new FormData(this)])">
  <input name=first><input name=address><input type=email name=email>
  <input name=code minlength=2 maxlength=4><textarea name=note maxlength=3></textarea>
  <input type=number name=amount step=any><input type=range name=stars min=1 max=9 step=2>
  <input type=color name=colour><input type=date name=day>
  <select name=size>{OPTIONS}</select><select name=sizes multiple>{OPTIONS}</select>
  <select name=nothing><option disabled selected>Choose</select>
  <input type=radio name=post value=slow><input type=radio name=post value=fast disabled>
  <input type=checkbox name=extras value=a><input type=checkbox name=extras value=b>
  <input type=checkbox name=extras value=c disabled>
  <input name=fixed readonly><input type=checkbox name=off disabled>
  <fieldset disabled><input name=fenced></fieldset>
  <input type=hidden name=gift value=0><input type=checkbox name=gift value=1>
  <input type=hidden name=tags><input type=checkbox name=tags value=x><input type=checkbox name=tags value=y>
  <input type=hidden name=plan><input type=radio name=plan value=free><input type=radio name=plan value=paid>
  <input type=hidden name=days><select name=days multiple><option>mon<option>tue</select>
</form>"""
REFUSED = [
    ("address", "Flat 2\n14 High St"),
    ("address", "a\rb"),
    ("address", "a\0b"),
    ("email", "ann@\nexample.com"),
    ("code", "12345"),
    ("code", "😀😀😀"),
    ("code", "1"),
    ("note", "four"),
    ("stars", 11),
    ("stars", 4),
    *[("colour", text) for text in ("transparent", "currentcolor", "#ff000080", "rgb(255 0 0 / 50%)")],
    ("day", "2030-02-30"),
    *[("size", size) for size in ("m", "l", "xl", "xxl")],
    *[("sizes", ["s", size]) for size in ("m", "l", "xl", "xxl")],
    ("nothing", "Choose"),
    ("post", "fast"),
    ("extras", ["a", "c"]),
    ("fixed", "x"),
    ("off", True),
    ("fenced", "x"),
]
ACCEPTED = [
    ("address", " Flat 2,\t14 High St ", [" Flat 2,\t14 High St "]),
    ("email", " ann@example.com ", ["ann@example.com"]),
    ("code", "😀😀", ["😀😀"]),
    ("code", "", [""]),
    ("note", "a\r\nb", ["a\nb"]),
    ("amount", 1234567.891, ["1234567.891"]),
    ("stars", 9, ["9"]),
    ("colour", "red", ["#ff0000"]),
    ("colour", "rgb(1, 2, 3)", ["#010203"]),
    ("colour", "#000000", ["#000000"]),
    ("size", "xs", ["xs"]),
    ("sizes", ["s", "xs"], ["s", "xs"]),
    ("gift", True, ["0", "1"]),
    ("gift", False, ["0"]),
    ("tags", ["y"], ["", "y"]),
    ("plan", "paid", ["", "paid"]),
    ("days", ["tue"], ["", "tue"]),
]
SHOW = "document.body.innerHTML = given; await once(document.modelContext, 'toolchange')"
CALL = "return (await wire().call('order', given)).result"
SCHEMA = "return (await wire().request('tools/list')).result.tools[0].inputSchema.properties"
DATA = "return [...new FormData(document.forms[0])]"


@pytest.fixture(params=["awake", "native_awake"], ids=["ours", "the browser's"])
def order(request, browser):
    visit = request.getfixturevalue(request.param)
    visit.run(SHOW, FORM)
    return visit


def test_a_checkbox_beside_a_hidden_field_of_its_name_is_a_boolean(order):
    assert order.run(SCHEMA)["gift"] == {"type": "boolean"}


def test_only_the_options_that_a_person_can_choose_now_are_listed(order):
    properties = order.run(SCHEMA)
    assert properties["size"]["enum"] == properties["sizes"]["items"]["enum"] == ["s", "xs"]
    order.run("document.querySelector('option[hidden]').hidden = false")
    assert order.run(SCHEMA)["size"]["enum"] == ["s", "l", "xs"]


def test_a_value_that_a_person_could_not_enter_is_refused_before_any_is_written(order):
    untouched = order.run(DATA)
    for name, value in REFUSED:
        result = order.run(CALL, {"first": "written", "gift": True, name: value})
        assert result["isError"], (name, value)
        assert name in result["content"][0]["text"]
        assert order.run(DATA) == untouched, (name, value)


def test_any_other_value_is_entered_whole(order):
    for name, value, expected in ACCEPTED:
        result = order.run(CALL, {name: value})
        assert not result["isError"], result
        assert [text for key, text in json.loads(result["content"][0]["text"]) if key == name] == expected


def test_the_browsers_forms_are_checked_in_frames_and_shadow_roots(native_visit):
    form = """<form toolname={} tooldescription=d toolautosubmit
      onsubmit="event.preventDefault(); event.respondWith(this.line.value)"><input name=line></form>"""
    framed = native_visit.add(form.format("framed"), tag="")
    native_visit.open(f"""<iframe src={framed}></iframe>
      <div><template shadowrootmode=open>{form.format("shadowed")}</template></div>""")
    for name in ("framed", "shadowed"):
        call = f"return (await wire().call('{name}', {{line: given}})).result.content[0].text"
        assert '"line" takes one line' in native_visit.run(call, "a\nb")
        # An empty answer is not the `null` of a form that navigates.
        assert native_visit.run(call, "") == ""


def test_a_form_that_the_browser_sends_does_not_claim_an_outcome(native_awake):
    native_awake.site.add("/refused", "", status=403)
    body = """<iframe name=next></iframe>
      <form toolname=order tooldescription=d toolautosubmit action=/refused target=next></form>"""
    native_awake.run(SHOW, body)
    text = native_awake.run(CALL, {})["content"][0]["text"]
    assert text.startswith("The form was sent")
    assert "next page" in text
