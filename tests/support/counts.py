"""Reading a thread's counts, and adding a view."""

FIELDS = "comments views follows shares"
COUNTS = f"query($keys: [String!]!) {{ threadCounts(keys: $keys) {{ {FIELDS} }} }}"


async def view(api, key, *answers):
    """Records a view of a thread and some of its answers, and returns whether it was counted."""
    ids = [answer["id"] for answer in answers]
    return (await api.mutate("recordView", "counted", key=key, answerIds=ids))["counted"]
