"""How signals become a score, a score a route, and a route a state."""

import pytest

from app.domain.comments.records import State
from app.domain.moderation.policy import Policy
from app.domain.moderation.verdicts import Route, Signal, SignalKind, Verdict


def signals(*scores):
    return tuple(Signal(SignalKind.SPAM, score) for score in scores)


@pytest.mark.parametrize(
    ("scores", "score", "route"),
    [
        ((), 0, Route.PUBLISH),
        ((0.199,), 0.199, Route.PUBLISH),
        ((0.2,), 0.2, Route.QUEUE),
        ((0.7,), 0.7, Route.QUEUE),
        ((0.701,), 0.701, Route.HOLD),
        ((0.95,), 0.95, Route.HOLD),
        ((0.951,), 0.951, Route.REMOVE),
        ((0.5, 0.5), 0.75, Route.HOLD),
        ((0.1, 0.1, 0.1), 0.271, Route.QUEUE),
        ((1, 0.2), 1, Route.REMOVE),
    ],
)
def test_signals_add_up_and_the_default_thresholds_route_them(scores, score, route):
    assert Verdict.of_all(signals(*scores), Policy()) == Verdict(route, score, signals(*scores))


def test_a_threshold_of_one_turns_removal_off():
    assert Verdict.of_all(signals(1), Policy(remove_above=1)).route is Route.HOLD


def test_calibrated_signals_do_not_add_up_and_weak_ones_are_dropped():
    verdict = Verdict.of_worst(signals(0.1, 0.5, 0.6), Policy())
    assert verdict == Verdict(Route.QUEUE, 0.6, signals(0.5, 0.6))
    assert Verdict.of_worst([], Policy()) == Verdict(Route.PUBLISH, 0, ())


@pytest.mark.parametrize(
    ("route", "raised", "lowered"),
    [(Route.QUEUE, Route.HOLD, Route.QUEUE), (Route.REMOVE, Route.REMOVE, Route.HOLD)],
)
def test_a_rule_bounds_the_route_and_leaves_the_score(route, raised, lowered):
    verdict, reports = Verdict(route, 0.5), Signal(SignalKind.REPORTS, 0)
    assert verdict.at_least(Route.HOLD, SignalKind.REPORTS) == Verdict(raised, 0.5, (reports,))
    assert verdict.at_most(Route.HOLD) == Verdict(lowered, 0.5)


@pytest.mark.parametrize(
    ("route", "before", "after"),
    [
        (Route.QUEUE, State.PUBLISHED, State.PUBLISHED),
        (Route.HOLD, State.PUBLISHED, State.PENDING),
        (Route.REMOVE, State.PENDING, State.REMOVED),
        (Route.PUBLISH, State.PENDING, State.PENDING),
        (Route.QUEUE, State.REMOVED, State.REMOVED),
    ],
)
def test_a_verdict_can_hide_a_comment_but_never_publishes_one(route, before, after):
    assert Verdict(route).state_from(before) is after
