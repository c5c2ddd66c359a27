import pytest
import rpds

from pywebmcp.browser import rpds_standin


def use_map(module):
    first = module.HashTrieMap.convert({"a": 1})
    second = first.insert("b", 2).update({"a": 3, "c": 4})
    with pytest.raises(KeyError):
        first.remove("b")
    assert hash(first) == hash(module.HashTrieMap([("a", 1)]))
    return [sorted(each.items()) for each in (first, second, second.remove("a"))]


def use_set(module):
    first = module.HashTrieSet().insert("a")
    second = first.update(module.HashTrieSet(["b"]))
    return [sorted(each) for each in (first, second, second.discard("a"), second.discard("z").insert("c"))]


def use_list(module):
    first = module.List().push_front(1)
    return [bool(module.List()), list(first.push_front(2)), list(first)]


@pytest.mark.parametrize("use", [use_map, use_set, use_list])
def test_it_behaves_as_the_real_one(use):
    assert use(rpds_standin) == use(rpds)


def test_it_leaves_the_real_one_in_place():
    rpds_standin.install()
    assert __import__("rpds") is rpds
