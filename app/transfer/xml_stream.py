"""Walks an XML file of any size, in the encoding that it declares, and expands no entities."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BufferedReader

from lxml import etree

Element = etree._Element


def root_of(head: bytes) -> Element | None:
    """The root element, from the first bytes of a file. Raises ValueError if they are not XML."""
    parser = etree.XMLPullParser(events=["start"], resolve_entities=False)
    problem = None
    try:
        parser.feed(head)
    except etree.XMLSyntaxError as error:
        problem = error
    for _, root in parser.read_events():
        assert isinstance(root, Element)
        if root.getroottree().docinfo.internalDTD is not None:
            raise ValueError(
                f"it has a DOCTYPE at or before line {root.sourceline}: "
                "no export has one, and entities are not expanded"
            )
        return root
    if problem:
        raise _broken(problem)
    return None


def elements_in(file: BufferedReader, parents: Mapping[str, str]) -> Iterator[tuple[str, Element]]:
    """Yields each wanted element as it closes, and then drops it.

    `parents` has each wanted name, with that of the element that it must be in.
    """
    parser = etree.iterparse(
        file,
        tag=[f"{{*}}{name}" for name in parents],
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    previous = None
    try:
        for _, element in parser:
            name, parent = local_name(element), element.getparent()
            if parent is None or local_name(parent) != parents[name]:
                continue
            # One behind, because the parser may still be adding text after the latest.
            if previous is not None:
                previous.getparent().remove(previous)
            yield name, element
            element.clear(keep_tail=True)
            previous = element
    except etree.XMLSyntaxError as error:
        raise _broken(error) from None


def local_name(element: Element) -> str:
    """Namespaces differ between versions of one format."""
    return element.tag.rpartition("}")[2]


def children_of(element: Element | None) -> dict[str, Element]:
    """The first of each name."""
    return {} if element is None else {local_name(child): child for child in reversed(element)}


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    # HTML that is neither escaped nor in CDATA has been parsed as elements.
    if len(element):
        written = etree.tostring(element, encoding="unicode", with_tail=False)
        return written[written.index(">") + 1 : written.rindex("<")].strip()
    return (element.text or "").strip()


@contextmanager
def naming_line_of(element: Element) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        place = f"in the <{local_name(element)}> at line {element.sourceline}"
        raise ValueError(f"{place}, {error}") from None


def _broken(error: etree.XMLSyntaxError) -> ValueError:
    return ValueError(f"not valid XML: {error.msg}")
