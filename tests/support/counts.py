"""Reading a thread's counts, and adding a view."""

FIELDS = "comments views follows shares"
COUNTS = f"query($keys: [String!]!) {{ threadCounts(keys: $keys) {{ {FIELDS} }} }}"


async def view(api, key, *answers):
    ids = [answer["id"] for answer in answers]
    return (await api.mutate("recordView", "counted", key=key, answerIds=ids))["counted"]
