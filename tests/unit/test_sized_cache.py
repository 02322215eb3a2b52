"""The response cache's accounting and eviction."""

from app.execution.sized_cache import SharedPart, SizedCache

DOCUMENT, OTHER_DOCUMENT = SharedPart("one", 60), SharedPart("other", 60)


def cache_with(keys):
    cache = SizedCache(100)
    for key in keys:
        cache.put(key, key, 10, DOCUMENT)
    return cache


def held(cache):
    return "".join(filter(cache.get, "abcdef"))


def test_a_shared_part_is_charged_once():
    assert held(cache_with("abcd")) == "abcd"


def test_the_least_recently_used_entry_goes_first():
    cache = cache_with("abcd")
    cache.touch("a")
    cache.put("e", "e", 10, DOCUMENT)
    assert held(cache) == "acde"


def test_a_shared_part_is_charged_until_its_last_entry_has_gone():
    cache = cache_with("abc")
    cache.put("d", "d", 10, OTHER_DOCUMENT)
    assert held(cache) == "d"
    cache.put("e", "e", 30, OTHER_DOCUMENT)
    assert held(cache) == "de"


def test_replacing_an_entry_frees_what_it_had():
    assert held(cache_with("abcdddd")) == "abcd"


def test_a_value_that_cannot_fit_evicts_only_the_one_that_it_replaces():
    cache = cache_with("abc")
    cache.put("b", "b", 41, DOCUMENT)
    assert held(cache) == "ac"
