"""What a run has counted, and what it has found wrong."""

import re
from collections import Counter

# A recount's repair counts as a failure, or it would hide the drift.
_BAD_LINE = re.compile(r"^.*(?:Traceback|INTERNAL|\bERROR\b|Warning|Corrected the vote).*", re.M)
_MAX_SHOWN = 20


class Report:
    def __init__(self):
        self.lines = []
        self.counts = Counter()
        self.violations = Counter()

    def violation(self, text):
        self.violations[text] += 1

    def read_log(self, node):
        for line in _BAD_LINE.findall(node.log.read_text() if node.process else ""):
            self.violation(f"{node.name} logged: {line}")

    def __str__(self):
        counts = ", ".join(f"{count:,} {name}" for name, count in sorted(self.counts.items()))
        shown = [f"VIOLATION: {text[:400]}" for text in self.violations][:_MAX_SHOWN]
        verdict = f"{self.violations.total()} violations"
        return "\n".join([*self.lines, f"Load: {counts}", *shown, verdict])
