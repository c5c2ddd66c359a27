import pytest

from pywebmcp.devtools.bridge.addresses import origin_of, own_origins, page_url, typed_origin


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("https://example.com/a?b=1#c", "https://example.com/a?b=1#c"),
        (" example.com/app\n", "https://example.com/app"),
        ("example.com/index.html", "https://example.com/index.html"),
        ("localhost:8000", "http://localhost:8000"),
        ("app.localhost:3000/x", "http://app.localhost:3000/x"),
        ("127.0.0.1:8000/?next=http://a", "http://127.0.0.1:8000/?next=http://a"),
        ("[::1]:8000", "http://[::1]:8000"),
        ("file:///srv/page.html", "file:///srv/page.html"),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, url):
    assert page_url(typed) == url


def test_a_file_becomes_its_url(tmp_path, monkeypatch):
    (tmp_path / "my page.html").touch()
    monkeypatch.chdir(tmp_path)
    assert page_url("my page.html") == f"{tmp_path.as_uri()}/my%20page.html"


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "http://",
        "localhost:port",
        "localhost:99999",
        "two words",
        "javascript:alert(1)",
        "gone.html",
        "./gone",
        "http:/a",
        "~nobody-at-all/x",
    ],
)
def test_anything_else_is_refused(typed):
    with pytest.raises(ValueError, match=r"not a web address|no file"):
        page_url(typed)


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("HTTPS://Example.com:443/path", "https://example.com"),
        (" example.com/", "https://example.com"),
        ("http://user:secret@example.com:8080", "http://example.com:8080"),
        ("bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_an_origin_is_written_as_the_browser_writes_it(typed, origin):
    assert typed_origin(typed) == origin


def test_only_an_upgrade_to_https_counts_as_the_same_site():
    assert own_origins("http://example.com/a") == {"http://example.com", "https://example.com"}
    assert own_origins("https://example.com") == {"https://example.com"}
    assert own_origins("http://localhost:8000") == {"http://localhost:8000"}
    assert origin_of("blob:https://example.com/1") == "blob:"
