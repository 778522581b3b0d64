"""Says many like messages once, for a terminal or a panel."""

import re
from collections.abc import Iterable

from ..check.findings import Finding, worst_first
from ..wording import counted, listed

_PARTICULARS = re.compile(r'^.+?\.\w{3,5}: |"[^"]*"|\d+(\.\d+)?')  # a file's name, a quoted name or a figure


def merged(lines: Iterable[str]) -> list[str]:
    """Of lines that differ only in names and figures, the first, with a count of the others."""
    alike: dict[str, list[str]] = {}
    for line in dict.fromkeys(lines):
        alike.setdefault(_PARTICULARS.sub("", line), []).append(line)
    return [first + (f" (and {len(rest)} more like it)" if rest else "") for first, *rest in alike.values()]


def finding_lines(findings: Iterable[Finding]) -> list[str]:
    """A line for each rule that gave an error or a warning: its largest finding, and the other clips that break it."""
    by_rule: dict[tuple[str, str], list[Finding]] = {}
    for each in worst_first(findings):
        if each.severity != "info":
            by_rule.setdefault((each.severity, each.rule), []).append(each)
    lines = []
    for alike in by_rule.values():
        worst = max(alike, key=lambda each: abs(each.value or 0.0))
        others = list(dict.fromkeys(each.clip for each in alike if each.clip not in ("", worst.clip)))
        also = f" Also in {counted(len(others), 'other clip')}: {listed(others, 2)}." if others else ""
        lines.append(": ".join(filter(None, (worst.place, worst.message))) + also)
    return lines
