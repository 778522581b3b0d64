"""What the last job said."""

from typing import Any

from ..offline.reports.digest import merged
from ..offline.wording import counted, sentence
from ..services.outcome import Outcome
from .common import draw_text, section
from .labels import cut_to, sidebar_width

_AROUND_SUMMARY = 112  # pixels
_MOST_LINES = 10  # of each sort; the rest are folded


def draw_outcome(layout: Any, outcome: Outcome) -> None:
    """One line until it is opened, so that the steps do not move after each job. A refusal is spelled out."""
    if outcome.failures and not outcome.headline:
        draw_text(layout, sentence(outcome.failures[0]), "CANCEL")
        return
    sorts = ((outcome.failures, "CANCEL"), (outcome.warnings, "ERROR"), (outcome.notes, "INFO"))
    counts = {"failure": len(outcome.failures), "warning": len(outcome.warnings)}
    faults = [counted(count, word) for word, count in counts.items() if count]
    header, body = layout.panel("aimstride_outcome", default_closed=True)
    header.alert = bool(outcome.failures)
    summary = ". ".join(filter(None, [outcome.headline, ", ".join(faults)]))
    icon = "CANCEL" if outcome.failures else "ERROR" if outcome.warnings else "CHECKMARK" if summary else "NONE"
    header.label(
        text=cut_to(summary, sidebar_width() - _AROUND_SUMMARY) or "Nothing to report", icon=icon, translate=False
    )
    if body is None:
        return
    draw_text(body, summary)
    for every, icon in sorts:
        lines = every if icon == "INFO" else merged(every)
        for line in lines[:_MOST_LINES]:
            draw_text(body, line, icon)
        rest = [line for line in every if not any(shown.startswith(line) for shown in lines[:_MOST_LINES])]
        if rest and (folded := section(body, f"outcome_{icon}", f"{len(rest)} more")) is not None:
            for line in rest:
                draw_text(folded, line, icon)
