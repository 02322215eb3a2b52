"""Reading a list of questions."""


async def titles(reader, field, arguments=""):
    """Returns the titles in a root field that lists questions."""
    query = f"{{ {field}(first: 100 {arguments}) {{ nodes {{ title }} }} }}"
    return [node["title"] for node in (await reader(query))[field]["nodes"]]
