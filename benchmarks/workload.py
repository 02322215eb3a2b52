"""The GraphQL documents that every server under test is sent."""

import json
import random

COMMENT = """id parentId depth state createdAt author { id name } body bodyHtml
    upvotes downvotes score replyCount viewerVote"""
PAGE = f"""query Page($key: String!, $sort: CommentSort, $limit: Int) {{
  thread(key: $key) {{
    commentCount eventCursor
    tree(sort: $sort, limit: $limit) {{ comments {{ {COMMENT} }} more {{ parentId count cursor }} }}
  }}
}}"""
EVENTS = f"""subscription Events($key: String!, $after: String) {{
  threadEvents(key: $key, after: $after) {{
    cursor
    ... on CommentAdded {{ comment {{ {COMMENT} }} }}
    ... on CountsChanged {{ comments {{ id score viewerVote }} }}
  }}
}}"""
POST = """mutation Post($key: String!, $body: String!) {
  postComment(input: {threadKey: $key, body: $body}) { comment { id } }
}"""
VOTE = """mutation Vote($id: ID!, $vote: Vote!) {
  voteComment(input: {commentId: $id, vote: $vote}) { comment { id score viewerVote } }
}"""
VIEW = "mutation View($key: String!) { recordView(input: {key: $key}) { counted } }"


def request(query: str, **variables: object) -> bytes:
    return json.dumps({"query": query, "variables": variables}).encode()


def new_text() -> str:
    """A comment's text that differs each time, because moderation would hold a repeat."""
    return f"Comment number {random.getrandbits(32)}, with about as much text as most have. " * 2
