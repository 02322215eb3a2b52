"""The normal form of domain names, and which listed domain covers a host."""

import pytest

from app.domain.moderation.domain_names import check_domain, closest_listed, normal_domain


@pytest.mark.parametrize(
    ("host", "normal"),
    [
        ("Example.COM.", "example.com"),
        ("xn--bcher-kva.example", "bücher.example"),
        ("BÜCHER.example", "bücher.example"),
        ("\uff45xample\u3002com", "example.com"),
        ("exam\u00adple.com", "example.com"),
        ("xn--9.example", "xn--9.example"),
    ],
)
def test_the_spellings_of_a_host_have_one_normal_form(host, normal):
    assert normal_domain(host) == normal


def test_a_list_entry_may_have_a_wildcard_and_spaces_around_it():
    assert check_domain(" *.Example.com ") == "example.com"


@pytest.mark.parametrize(
    "text", ["", "a b.com", "a..com", "example.com/a", "example.com:80", "a" * 64, "a." * 130]
)
def test_a_list_entry_must_be_a_domain(text):
    with pytest.raises(ValueError, match="is not a domain"):
        check_domain(text)


@pytest.mark.parametrize(
    ("host", "entry"),
    [
        ("example.com", "example.com"),
        ("www.example.com", "example.com"),
        ("a.blog.example.com", "blog.example.com"),
        ("a." * 20 + "example.com", "example.com"),
        ("notexample.com", ""),
        ("example.com.test", ""),
    ],
)
def test_the_most_specific_entry_covers_a_host(host, entry):
    assert closest_listed(host, {"example.com", "blog.example.com"}) == entry
