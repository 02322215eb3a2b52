"""A client of the public API."""

import asyncio
import json
import time
import uuid

import jwt

from tests.support.processes import SECRET

SORTS = ("BEST", "HOT", "TOP", "NEW", "OLD", "CONTROVERSIAL")

# Every public field of a comment.
PUBLIC = """
fragment Public on Comment {
  id parentId depth state listed version author { id name avatarUrl } body bodyHtml
  createdAt editedAt upvotes downvotes score replyCount pinned locked revision accepted
}
"""
QUESTION = """id slug state title body bodyHtml author { name } score answerCount topics { slug }
comment { id state } thread { key title } acceptedAnswer { id } mergedInto { id } viewerFollows"""
TREE_ARGUMENTS = "$sort: CommentSort, $first: Int, $replies: Int, $depth: Int, $limit: Int"
TREE = """
tree(sort: $sort, first: $first, replies: $replies, depth: $depth, limit: $limit, after: $after) {
  comments { ...Public }
  more { parentId count cursor }
}
"""


def unique(prefix):
    return f"{prefix}-{uuid.uuid4().hex[:12]}"


def token(subject, secret=SECRET, **claims):
    claims = {"sub": subject, "name": subject, "exp": int(time.time()) + 3600, **claims}
    return jwt.encode({name: value for name, value in claims.items() if value is not None}, secret)


class ApiError(Exception):
    def __init__(self, error):
        super().__init__(error)
        self.message = error["message"]
        self.extensions = error["extensions"]
        self.code = self.extensions["code"]
        self.field = self.extensions.get("field")


async def refusal(call):
    try:
        result = await call
    except ApiError as error:
        return error
    raise AssertionError(f"not refused: {result}")


async def eventually(check, seconds=10):
    """Repeats a check until its assertions hold. The limit only ends a test that has failed."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return await check()
        except (AssertionError, ApiError):
            if time.monotonic() > deadline:
                raise
        await asyncio.sleep(0.05)


class Api:
    def __init__(self, http, url, bearer=None, server=None):
        self.http, self.url, self.bearer, self.server = http, url, bearer, server
        self.headers = {"authorization": f"Bearer {bearer}"} if bearer else {}

    def signed_in(self, subject=None, **claims):
        return self.with_token(token(subject or unique("user"), **claims))

    def with_token(self, bearer):
        return Api(self.http, self.url, bearer)

    def through(self, other):
        """The same user on another server."""
        return Api(other.http, other.url, self.bearer)

    async def send(self, query, **variables):
        # Escaped to ASCII, so that a lone surrogate can be sent.
        content = json.dumps({"query": query, "variables": variables})
        headers = {"content-type": "application/json", **self.headers}
        return await self.http.post(self.url, content=content, headers=headers)

    async def __call__(self, query, **variables):
        answer = (await self.send(query, **variables)).json()
        if "errors" in answer:
            raise ApiError(answer["errors"][0])
        return answer["data"]

    async def mutate(self, name, fields, /, **input):
        input_type = f"{name[0].upper()}{name[1:]}Input!"
        query = f"mutation($input: {input_type}) {{ {name}(input: $input) {{ {fields} }} }}"
        return (await self(with_fragments(query), input=input))[name]

    async def _write_comment(self, name, fields, **input):
        return (await self.mutate(name, f"comment {{ {fields} }}", **input))["comment"]

    async def post(self, key, body="text", parent=None, fields="...Public", **input):
        parent_id = parent and parent["id"]
        return await self._write_comment(
            "postComment", fields, threadKey=key, body=body, parentId=parent_id, **input
        )

    async def edit(self, comment, body):
        return await self._write_comment(
            "editComment", "...Public", commentId=comment["id"], body=body
        )

    async def delete(self, comment):
        return await self._write_comment("deleteComment", "...Public", commentId=comment["id"])

    async def vote(self, comment, vote="UP"):
        fields = "...Public viewerVote"
        return await self._write_comment("voteComment", fields, commentId=comment["id"], vote=vote)

    async def report(self, comment, reason="SPAM", **input):
        return await self._write_comment(
            "reportComment", "...Public", commentId=comment["id"], reason=reason, **input
        )

    async def curate(self, name, question, fields=QUESTION, **input):
        selection = f"question {{ {fields} }}"
        return (await self.mutate(name, selection, questionId=question["id"], **input))["question"]

    async def ask(self, title="A question?", **input):
        selection = f"question {{ {QUESTION} }}"
        return (await self.mutate("askQuestion", selection, title=title, **input))["question"]

    async def answer(self, question, body="An answer", **input):
        return await self.post(question["thread"]["key"], body, **input)

    async def accept(self, answer, **input):
        selection = "answer { id accepted }"
        return (await self.mutate("acceptAnswer", selection, answerId=answer["id"], **input))[
            "answer"
        ]

    async def follow(self, id, **input):
        await self.mutate("follow", "node { id }", id=id, **input)

    async def question(self, question, fields=QUESTION):
        query = f"query($slug: String!) {{ question(slug: $slug) {{ {fields} }} }}"
        return (await self(with_fragments(query), slug=question["slug"]))["question"]

    async def user_id(self):
        return (await self("{ viewer { user { id } } }"))["viewer"]["user"]["id"]

    async def update_thread(self, key, **input):
        return (await self.mutate("updateThread", "thread { title url }", key=key, **input))[
            "thread"
        ]

    async def thread(self, key, fields="id key title url commentCount eventCursor"):
        query = f"query($key: String!) {{ thread(key: $key) {{ {fields} }} }}"
        return (await self(with_fragments(query), key=key))["thread"]

    async def comment(self, comment, fields="...Public"):
        query = f"query($id: ID!) {{ comment(id: $id) {{ {fields} }} }}"
        return (await self(with_fragments(query), id=comment["id"]))["comment"]

    async def cursor(self, key):
        return (await self.thread(key))["eventCursor"]

    async def tree(self, key, parent_id=None, **arguments):
        kind, root = ("ID", "comment(id:") if parent_id else ("String", "thread(key:")
        query = f"""query($root: {kind}!, $after: String, {TREE_ARGUMENTS}) {{
            root: {root} $root) {{ {TREE} }}
        }}"""
        return (await self(with_fragments(query), root=parent_id or key, **arguments))["root"][
            "tree"
        ]

    async def whole_tree(self, key, **arguments):
        """Follows every "more" entry, and returns the comments in the order that they came."""
        comments, waiting = [], [{"parentId": None, "cursor": None}]
        while waiting:
            more = waiting.pop()
            tree = await self.tree(key, more["parentId"], after=more["cursor"], **arguments)
            assert tree["comments"] or not more["parentId"], "an entry led to nothing"
            comments += tree["comments"]
            waiting += tree["more"]
        return comments

    async def page(self, key, **arguments):
        query = """query($key: String!, $sort: CommentSort, $first: Int, $after: String,
                         $last: Int, $before: String) {
          thread(key: $key) {
            comments(sort: $sort, first: $first, after: $after, last: $last, before: $before) {
              totalCount nodes { id body } edges { cursor node { id } }
              pageInfo { hasNextPage hasPreviousPage startCursor endCursor }
            }
          }
        }"""
        return (await self(query, key=key, **arguments))["thread"]["comments"]


def with_fragments(query):
    return query + PUBLIC if "...Public" in query else query


def bodies(comments):
    return [comment["body"] for comment in comments]
