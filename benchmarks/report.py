"""The two tables: what was measured, and how the ratios stand against their targets."""

import operator
import sys
from collections.abc import Callable

_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "≥": operator.ge,
    "≤": operator.le,
    "<": operator.lt,
    "=": operator.eq,
}


class Report:
    def __init__(self) -> None:
        self._figures = ["| Work | Side | Figure |", "|---|---|---|"]
        self._ratios = ["| Ratio | Measured | Target | Holds |", "|---|---|---|---|"]

    def figure(self, work: str, side: str, figure: str) -> None:
        print(f"{work}, {side}: {figure}", file=sys.stderr)
        self._figures.append(f"| {work} | {side} | {figure} |")

    def ratio(self, name: str, value: float, comparison: str = "", target: float = 0) -> None:
        verdict = " | "
        if comparison:
            holds = _COMPARISONS[comparison](value, target)
            verdict = f"{comparison} {target:g} | {'yes' if holds else '**no**'}"
        self._ratios.append(f"| {name} | {value:.3g} | {verdict} |")

    def __str__(self) -> str:
        return "\n".join([*self._figures, "", *self._ratios])
