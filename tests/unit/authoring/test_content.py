"""Images, audio and resources as return values."""

import pytest

from pywebmcp import Image


def test_bytes_in_the_place_of_a_path_are_explained():
    with pytest.raises(TypeError, match=r"Image\(data=\.\.\.\)"):
        Image(b"abc")
