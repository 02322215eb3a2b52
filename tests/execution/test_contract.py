"""What the executors ask of a schema, and what they leave alone."""

import asyncio
import inspect
import subprocess
import sys
from types import CodeType
from typing import Annotated

import graphql.execution.executor
import pytest
import strawberry
from graphql import execute, parse
from graphql.pyutils import gather_with_cancel
from strawberry.permission import BasePermission

from app.domain.comments.records import State
from app.execution.contract import ShowsComment, traits_of
from app.execution.schema_check import BrokenContract, check_schema
from app.execution.settling import SettlingExecutor
from app.resolvers.roots import schema
from app.schema.comments.comment import Comment
from app.schema.comments.thread import Thread
from app.schema.context import ViewerInfo
from app.schema.fields import fact_field, resolver, viewer_field
from app.store.comments.votes import viewer_vote
from tests.support.processes import ROOT
from tests.unit import builders


class Nobody(BasePermission):
    def has_permission(self, source, info, **arguments):
        return False


@strawberry.type
class Profile:
    @viewer_field("")
    def viewer_knows(self, info: ViewerInfo) -> bool:
        return True


@strawberry.type
class Plain:
    name: str


@strawberry.type
class Note(ShowsComment):
    @viewer_field("")
    def editor(self, info: ViewerInfo) -> Profile:
        return Profile()


@strawberry.type
class Query:
    fine: Note
    either: Annotated[Plain | Profile, strawberry.union("Either")]

    @resolver("", permission_classes=[Nobody])
    def guarded(self) -> int:
        return 1

    @resolver("")
    @staticmethod
    def static() -> int:
        return 1

    @resolver("")
    def viewer_name(self) -> str:
        return ""

    @fact_field("", viewer_vote, Plain)
    def vote(self) -> None:
        return None


def test_the_served_schema_keeps_the_contract():
    assert check_schema(schema._schema) is None


def test_every_field_that_breaks_the_contract_is_named_at_start_up():
    with pytest.raises(BrokenContract) as raised:
        check_schema(strawberry.Schema(Query)._schema)
    assert {line.split()[0] for line in str(raised.value).splitlines()} == {
        *("Query.either", "Query.guarded", "Query.static", "Query.viewerName", "Query.vote"),
        "Note.editor",
    }


def test_no_viewer_fact_of_a_placeholder_depends_on_what_is_hidden():
    """Or its value could tell a reader who wrote the comment."""
    thread, fields = Thread.of(builders.thread()), schema._schema.type_map["Comment"].fields
    placeholders = [
        Comment(thread, builders.comment(state=State.REMOVED, author=user, body=user.name), None)
        for user in (builders.AUTHOR.user, builders.READER.user)
    ]
    sources = {name: traits_of(field).fact_source for name, field in fields.items()}
    assert sources["viewerVote"]
    for name, source in sources.items():
        assert not source or len(set(map(source.key_of, placeholders))) == 1, name


MISTYPED = """
from app.schema.context import Info, ViewerInfo
from app.schema.fields import fact_field, resolver, viewer_field
from app.store.comments.votes import viewer_vote

class Type:
    @resolver("")
    def reads_what_a_plan_lacks(self, info: Info) -> object:
        return info.path  # type: ignore[attr-defined]

    @viewer_field("")
    def reads_the_database(self, info: ViewerInfo) -> object:
        return info.context.db  # type: ignore[attr-defined]

    @viewer_field("")  # type: ignore[arg-type]
    def asks_for_the_whole_context(self, info: Info) -> object:
        return info.context.db

    @fact_field("", viewer_vote, int)  # type: ignore[arg-type]
    def gives_the_wrong_key(self) -> str:
        return ""
"""


@pytest.mark.slow
def test_mypy_refuses_a_resolver_that_breaks_the_contract(tmp_path):
    """Strict mypy reports any `type: ignore` that has no error to ignore."""
    (file := tmp_path / "mistyped.py").write_text(MISTYPED)
    command = [sys.executable, "-m", "mypy", file]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("query", ["{ slow quick }", "{ items { value } }"])
async def test_a_failure_lets_its_siblings_finish_and_the_first_in_order_is_reported(query):
    async def fail(message, pause):
        await asyncio.sleep(pause)
        raise ValueError(message)

    @strawberry.type
    class Item:
        pause: strawberry.Private[float]

        @strawberry.field
        async def value(self) -> int:
            return await fail("slow" if self.pause else "quick", self.pause)

    @strawberry.type
    class Failing:
        @strawberry.field
        async def slow(self) -> int:
            return await fail("slow", 0.01)

        @strawberry.field
        async def quick(self) -> int:
            return await fail("quick", 0)

        @strawberry.field
        def items(self) -> list[Item]:
            return [Item(pause=0.01), Item(pause=0)]

    failing = strawberry.Schema(Failing)._schema
    ours = await SettlingExecutor.build(failing, parse(query)).execute_operation()
    stock = await execute(failing, parse(query))
    assert [result.errors[0].message for result in (ours, stock)] == ["slow", "quick"]


def test_only_our_executor_is_changed_and_in_every_method_that_matters():
    def calls_it(code):
        inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
        return "gather_with_cancel" in code.co_names or any(map(calls_it, inner))

    assert graphql.execution.executor.gather_with_cancel is gather_with_cancel
    cancelling = {
        name
        for name, method in inspect.getmembers(SettlingExecutor, inspect.isfunction)
        if calls_it(method.__code__)
        and method.__globals__["gather_with_cancel"] is gather_with_cancel
    }
    # No resolver gives an async iterable as a list, or calls `info.async_helpers`.
    assert cancelling == {"complete_async_iterator_value", "gather_async_work"}
