"""Seeds the demo with a few questions, through the same actions that its users would call."""

import logging
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from app.actions.comments.post import PostRequest, post_comment
from app.actions.comments.vote import vote_comment
from app.actions.questions.answer_requests import request_answer
from app.actions.questions.ask import AskRequest, ask_question
from app.actions.questions.curate import accept_answer
from app.actions.questions.follow import follow
from app.actions.questions.topics import save_topic
from app.domain.accounts.caller import Caller
from app.domain.accounts.identity import Role, Site
from app.domain.comments.records import Vote
from app.domain.errors import ThreadlineError
from app.domain.ids import CommentId, TopicId
from app.domain.permissions import require_viewer
from app.domain.questions.records import QuestionText
from app.services import Services
from app.store.comments import threads
from app.store.questions import topics

log = logging.getLogger(__name__)

SignIn = Callable[[str, Role], Awaitable[Caller]]


class _DemoQuestion(NamedTuple):
    asker: str
    title: str
    details: str
    topics: tuple[str, ...]
    # The answers by author. Each author also votes for the question.
    answers: dict[str, str]
    # The author whose answer is accepted.
    accepted: str | None = None
    # The user who is asked to answer.
    invited: str | None = None


_TOPICS = {
    "sourdough": ("Sourdough", "Starters, and the bread that they raise."),
    "flour": ("Flour", "Grains, milling and storage."),
    "ovens": ("Ovens", "Heat, steam and crust."),
}
_FOLLOWED = {"demo-visitor": ("sourdough", "ovens"), "demo-neighbour": ("flour",)}
_QUESTIONS = (
    _DemoQuestion(
        "demo-beginner",
        "How do I know when my starter is ready?",
        "It is nine days old and has some bubbles, but my first loaf hardly rose.",
        ("sourdough",),
        {
            "demo-skeptic": "People swear by the float test. Mine sinks, and bakes well.",
            "demo-baker": "Mark the jar. When it **doubles within six hours** of a feed, bake.",
        },
        accepted="demo-baker",
    ),
    _DemoQuestion(
        "demo-skeptic",
        "Does steam really make a better crust?",
        "A tray of water seems like a lot of trouble for the first ten minutes.",
        ("ovens",),
        {
            "demo-baker": "It keeps the skin soft while the loaf grows. A lidded pot does too.",
            "demo-miller": "Bake half of one dough with steam and half without, and compare.",
        },
    ),
    _DemoQuestion(
        "demo-visitor",
        "Can I swap wholemeal for white flour?",
        "The recipe asks for 500 g of white, and I have only wholemeal.",
        ("flour", "sourdough"),
        {
            "demo-miller": "Yes. Add about 50 g more water, and let it rest before you knead.",
            "demo-baker": "Expect a lower loaf, and watch the dough: it ferments faster.",
        },
    ),
    _DemoQuestion(
        "demo-beginner",
        "How long does rye flour keep?",
        "I found an open bag from last winter.",
        ("flour",),
        {"demo-miller": "A few months in a cupboard. If it smells like old paint, it is off."},
        accepted="demo-miller",
    ),
    _DemoQuestion(
        "demo-traveller",
        "Why does the bottom of my loaf burn?",
        "The top is still pale when the base turns black. It is a small gas oven.",
        ("ovens",),
        {},
        invited="demo-visitor",
    ),
)


async def add_questions(services: Services, site: Site, sign_in: SignIn) -> None:
    """Adds the questions unless the demo's topics exist. Idempotency keys would last only a day."""
    if await topics.by_slug(services.db, site.id, list(_TOPICS)):
        return
    try:
        await _add_topics(services, sign_in)
        for question in _QUESTIONS:
            await _add_question(services, sign_in, question)
    except ThreadlineError as error:
        # The site may have been given rules or bans, which are no reason not to serve it.
        log.warning("The demo has only some of its questions: %s", error)


async def _add_topics(services: Services, sign_in: SignIn) -> None:
    admin = await sign_in("demo-admin", Role.ADMIN)
    saved = {slug: await save_topic(services, admin, slug, *text) for slug, text in _TOPICS.items()}
    for name, slugs in _FOLLOWED.items():
        follower = await sign_in(name, Role.MEMBER)
        for slug in slugs:
            await follow(services, follower, TopicId(saved[slug].id), True)


async def _add_question(services: Services, sign_in: SignIn, question: _DemoQuestion) -> None:
    asker = await sign_in(question.asker, Role.MEMBER)
    text = QuestionText(question.title, question.details)
    id = await ask_question(services, asker, AskRequest(text, question.topics, None))
    key = (await threads.by_id(services.db, [id]))[id].first_key
    for name, body in question.answers.items():
        author = await sign_in(name, Role.MEMBER)
        answer = await post_comment(services, author, PostRequest(key, None, body, None))
        await vote_comment(services, author, CommentId.of_question(id), Vote.UP)
        if name == question.accepted:
            await vote_comment(services, asker, answer, Vote.UP)
            await accept_answer(services, asker, answer, True)
    if question.invited:
        invited = await sign_in(question.invited, Role.MEMBER)
        await request_answer(services, asker, id, require_viewer(invited.viewer).user.id)
