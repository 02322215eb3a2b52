"""The documents that every side is asked to serve."""

import json

COMMENT = """id parentId depth state createdAt author { id name } body bodyHtml
    upvotes downvotes score replyCount viewerVote"""
PAGE = f"""query Page($key: String!, $sort: CommentSort, $limit: Int) {{
  thread(key: $key) {{
    commentCount eventCursor
    tree(sort: $sort, limit: $limit) {{ comments {{ {COMMENT} }} more {{ parentId count cursor }} }}
  }}
}}"""
EVENTS = f"""subscription Events($key: String!) {{
  threadEvents(key: $key) {{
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


def request(query: str, **variables: object) -> bytes:
    return json.dumps({"query": query, "variables": variables}).encode()
