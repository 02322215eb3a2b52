"""What a run has counted, and what it has found wrong."""

import re
from collections import Counter

from chaos.nodes import Node

# A repair by the vote recount is a violation too, or the repair would hide counts that drift.
_BAD_LINE = re.compile(r"^.*(?:Traceback|INTERNAL|\bERROR\b|Warning|Corrected the vote).*", re.M)
_MAX_SHOWN = 20


class Report:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.counts = Counter[str]()
        self.violations = Counter[str]()

    def violation(self, text: str) -> None:
        self.violations[text] += 1

    def read_log(self, node: Node) -> None:
        """Records a violation for each error or warning that the node logged."""
        for line in _BAD_LINE.findall(node.log.read_text() if node.was_launched else ""):
            self.violation(f"{node.name} logged: {line}")

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {name}" for name, count in sorted(self.counts.items()))
        shown = [f"VIOLATION: {text[:400]}" for text in self.violations][:_MAX_SHOWN]
        verdict = f"{self.violations.total()} violations"
        return "\n".join([*self.lines, f"Load: {counts}", *shown, verdict])
