"""The two tables: what was measured, and how the ratios stand against their targets."""

import operator
import sys

_TESTS = {"≥": operator.ge, "≤": operator.le, "<": operator.lt, "=": operator.eq}


class Report:
    def __init__(self) -> None:
        self._figures = ["| Work | Side | Figure |", "|---|---|---|"]
        self._ratios = ["| Ratio | Measured | Target | Holds |", "|---|---|---|---|"]

    def figure(self, work: str, side: str, figure: str) -> None:
        print(f"{work}, {side}: {figure}", file=sys.stderr)
        self._figures.append(f"| {work} | {side} | {figure} |")

    def ratio(self, name: str, value: float, test: str = "", target: float = 0) -> None:
        verdict = (
            f"{test} {target:g} | {'yes' if _TESTS[test](value, target) else '**no**'}"
            if test
            else " | "
        )
        self._ratios.append(f"| {name} | {value:.3g} | {verdict} |")

    def __str__(self) -> str:
        return "\n".join([*self._figures, "", *self._ratios])
