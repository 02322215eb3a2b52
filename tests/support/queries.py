"""A realistic query that several test modules share."""


def nested_replies(levels):
    """Returns a query for a thread with `levels` of replies, as a single-page app would send."""
    more = "totalCount pageInfo { hasNextPage endCursor }"
    node = "...Shown"
    for _ in range(levels):
        edges = f"edges {{ cursor node {{ {node} }} }}"
        node = f"...Shown replies(sort: $sort, first: 5) {{ {more} {edges} }}"
    return f"""
    query Thread($key: String!, $first: Int, $sort: CommentSort) {{
      thread(key: $key) {{
        __typename id commentCount eventCursor
        comments(sort: $sort, first: $first) {{ {more} edges {{ cursor node {{ {node} }} }} }}
      }}
    }}
    fragment Shown on Comment {{
      __typename id state bodyHtml createdAt editedAt score replyCount viewerVote viewerCanEdit
      author {{ __typename id name avatarUrl }}
    }}"""
