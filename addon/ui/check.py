"""The Check step: each kind of fault once, with a button for each place where it was found."""

from typing import Any

import bpy

from ...runtime.settings import declared
from ..bridge.stored.recipe import stored
from ..offline.check.findings import Finding, tally
from ..offline.check.settings import Severities
from ..operators.bake import bake_stamp
from ..operators.check import Last, check_state
from .blockout import draw_movement_section
from .clip_states import known_states
from .common import Summary, draw_text, section, settings_section
from .labels import sidebar_width
from .lookups import short_name

_ICONS = {"error": "CANCEL", "warning": "ERROR", "info": "INFO"}
_RULES = {field.name.replace("_", "-"): field.about.doc for field in declared(Severities)}
_MOST_PLACES = 3  # of one fault; the rest are folded
_AROUND_NAME = 130  # pixels, of which most are for the frame


def summary(armature: bpy.types.Object) -> Summary:
    checked, button = Last.of(armature), ("check", "Check")
    if checked is None:
        return Summary("todo", "Not checked yet", *button)
    if checked.stamp != bake_stamp() or "stale" in known_states(armature).values():
        return Summary("todo", "Clips have changed since", *button)
    faulty = any(finding.severity != "info" for finding in checked.findings)
    return Summary("attention" if faulty else "done", tally(checked.findings).capitalize(), *button)


def by_sentence(findings: list[Finding]) -> dict[str, list[int]]:
    """The findings' places in the list, under a sentence that is true of them all."""
    groups: dict[str, list[int]] = {}
    for index, finding in enumerate(findings):
        groups.setdefault(f"{_RULES[finding.rule]}." if finding.rule in _RULES else finding.problem, []).append(index)
    return groups


def draw(layout: Any, context: Any, armature: bpy.types.Object) -> None:
    if (checked := Last.of(armature)) is not None:
        state, findings = check_state(context), checked.findings
        for sentence, places in by_sentence(findings).items():
            first, rest = findings[places[0]], places[_MOST_PLACES:]
            draw_text(layout, sentence, _ICONS[first.severity])
            _draw_places(layout, armature, findings, places[:_MOST_PLACES], state.index)
            if rest and (body := section(layout, f"findings_{first.rule}", f"{len(rest)} more")) is not None:
                _draw_places(body, armature, findings, rest, state.index)
        layout.prop(state, "show_footprints")
    layout.operator("aimstride.check_report", icon="FILE_TEXT")
    draw_movement_section(layout, armature, "check")
    settings_section(layout, "check_thresholds", "Thresholds", stored(armature).check)


def _draw_places(
    layout: Any, armature: bpy.types.Object, findings: list[Finding], places: list[int], shown: int
) -> None:
    column = layout.column(align=True)
    for index in places:
        finding = findings[index]
        text = short_name(armature, finding.clip, sidebar_width() - _AROUND_NAME) or "The rig"
        text += f", frame {finding.frames[0]}" if finding.frames else ""
        column.operator("aimstride.show_finding", text=text, depress=index == shown, translate=False).index = index
        if index == shown:
            draw_text(column.box(), finding.message)
