"""The names under which downloads are kept."""

import pytest

from pywebmcp.devtools.bridge.downloads import keep, safe_name


@pytest.mark.parametrize(
    ("suggested", "name"),
    [
        ("Résumé 2.tar.gz", "Résumé 2.tar.gz"),
        ("../../up.txt", "_.._up.txt"),
        ("C:\\a.txt", "C__a.txt"),
        (".bashrc", "bashrc"),
        ("-rf", "rf"),
        ("nul.txt", "_nul.txt"),
        ("a\n\u202e\ud83d.exe. ", "a___.exe"),
        ("..", "download"),
        ("é" * 300 + ".csv", "é" * 75 + ".csv"),
    ],
)
def test_a_name_is_safe_on_every_system(suggested, name):
    assert safe_name(suggested) == name


def test_a_link_in_the_folder_is_not_followed(tmp_path):
    (source := tmp_path / "source").write_text("new")
    (tmp_path / "a.tar.gz").symlink_to(tmp_path / "target")
    assert keep(source, tmp_path, "a.tar.gz") == tmp_path / "a (1).tar.gz"
    assert not (tmp_path / "target").exists()
