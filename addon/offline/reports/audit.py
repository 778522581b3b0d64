"""Writes an audit as `report.json`, for CI, and `report.html`, for people."""

import json
from collections.abc import Sequence
from pathlib import Path

from ..check.findings import Audit, Finding
from ..writing.files import write_text
from .audit_page import report_page

FORMAT = 1
JSON_NAME, PAGE_NAME = "report.json", "report.html"


def report_json(findings: Sequence[Finding]) -> str:
    rows = [
        {
            "rule": each.rule,
            "severity": each.severity,  # error, warning or info
            "file": each.file,
            "clip": each.clip or None,  # null where it does not apply, as are frames, value and foot
            "frames": each.frames,  # the first and the last, on the action's own timeline
            "value": None if each.value is None else round(each.value, 6),  # in the rule's unit
            "foot": each.foot or None,  # L or R
            "message": each.message,  # ends with the fix
            "fix": each.fix,
        }
        for each in findings
    ]
    return json.dumps({"format": FORMAT, "findings": rows}, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def write_report(folder: Path, audits: Sequence[Audit], findings: Sequence[Finding]) -> Path:
    """Write the report's files, and return the page's path."""
    page, table = report_page(audits, findings), report_json(findings)
    write_text(folder / PAGE_NAME, page)
    write_text(folder / JSON_NAME, table)
    return folder / PAGE_NAME
