"""Walks an XML file of any size, in the encoding that it declares, and expands no entities."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BufferedReader

from lxml import etree

Element = etree._Element


def root_of(first_bytes: bytes) -> Element | None:
    """Finds the root element in a file's first bytes. Raises ValueError if they are not XML."""
    parser = etree.XMLPullParser(events=["start"], resolve_entities=False)
    problem = None
    try:
        parser.feed(first_bytes)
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
        raise _syntax_error(problem)
    return None


def elements_in(file: BufferedReader, parents: Mapping[str, str]) -> Iterator[tuple[str, Element]]:
    """Yields each wanted element as it closes, and then frees it.

    `parents` maps each wanted element's name to the name that its parent must have.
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
            # Remove only the previous element: the parser may still add text after this one.
            if previous is not None:
                previous.getparent().remove(previous)
            yield name, element
            element.clear(keep_tail=True)
            previous = element
    except etree.XMLSyntaxError as error:
        raise _syntax_error(error) from None


def local_name(element: Element) -> str:
    """Returns the tag without its namespace, which differs between versions of one format."""
    return element.tag.rpartition("}")[2]


def children_of(element: Element | None) -> dict[str, Element]:
    """Returns an element's children by local name. Where a name repeats, the first one wins."""
    return {} if element is None else {local_name(child): child for child in reversed(element)}


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    # HTML that is neither escaped nor in CDATA has been parsed as elements.
    if len(element):
        markup = etree.tostring(element, encoding="unicode", with_tail=False)
        return markup[markup.index(">") + 1 : markup.rindex("<")].strip()
    return (element.text or "").strip()


@contextmanager
def locating_errors(element: Element) -> Iterator[None]:
    """Adds the element's name and line to any ValueError that the block raises."""
    try:
        yield
    except ValueError as error:
        location = f"in the <{local_name(element)}> at line {element.sourceline}"
        raise ValueError(f"{location}, {error}") from None


def _syntax_error(error: etree.XMLSyntaxError) -> ValueError:
    return ValueError(f"not valid XML: {error.msg}")
