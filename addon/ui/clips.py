"""The Clips step: the clip table, and the tools for the highlighted clip."""

from typing import Any

import bpy

from ..bridge.stored.bake import peek_bake_record
from ..bridge.stored.recipe import stored
from ..offline.bake.doubts import IN_PLACE
from ..offline.bake.record import BakeRecord
from ..offline.wording import counted
from ..operators.bake import highlighted, is_ticked
from ..operators.base import active_armature
from ..services.bake import BakeState
from ..services.bake_summary import SOURCES, describe, heading_text
from ..services.hold.weapons import hold_actions
from .blockout import draw_blockout
from .clip_states import known_states, state_of
from .common import Summary, draw_menu_button, draw_settings, draw_text, section, settings_section
from .labels import sidebar_width
from .lookups import clip_names, recipe_of, short_name
from .retarget import draw_retarget
from .slots import draw_slots

_STATES: dict[BakeState, tuple[str, str]] = {
    "unbaked": ("RADIOBUT_OFF", "Not baked yet"),
    "stale": ("FILE_REFRESH", "Stale: its keys or settings have changed since its bake"),
    "baked": ("CHECKMARK", ""),
}
_HEADINGS = ("Kind", "Direction", "m/s", "m", "Steps")
_WIDTHS = (1.9, 3.6, 1.4, 1.9, 1.9)  # in Blender's interface units
_ROOM = (330, 560, 370, 430, 490)  # the sidebar's width, in pixels, from which each column shows
_UNIT, _AROUND_NAME = 20, 142  # pixels: an interface unit, and all of a row but its name and columns


def _cells(record: BakeRecord | None) -> tuple[str, ...]:
    if record is None:
        return ("",) * len(_HEADINGS)
    speed = f"{record.speed:.1f}" if record.speed > 0 else ""
    distance = f"{record.distance:.{2 if record.distance < 10 else 1}f}" if record.distance >= 0.005 else ""
    return record.kind, heading_text(record), speed, distance, str(len(record.contacts) or "")


def _draw_cells(row: Any, cells: tuple[str, ...]) -> None:
    pixels = sidebar_width()
    for text, width, room in zip(cells, _WIDTHS, _ROOM, strict=True):
        if pixels >= room:
            cell = row.row()
            cell.ui_units_x = width
            cell.label(text=text, translate=False)


def _icon(record: BakeRecord | None, state: BakeState) -> str:
    warns = state == "baked" and record is not None and any(warning != IN_PLACE for warning in record.warnings)
    return "ERROR" if warns else _STATES[state][0]


def shown_clips(armature: bpy.types.Object, search: str, only_flagged: bool) -> set[str]:
    """The search matches names and kinds. A flagged clip is one with any icon but the tick."""
    states, wanted, shown = known_states(armature), search.casefold(), set()
    for action in (each for each in bpy.data.actions if each.name in states):
        record = peek_bake_record(action)
        found = wanted in action.name.casefold() or (record is not None and wanted == record.kind)
        if found and not (only_flagged and _icon(record, states[action.name]) == _STATES["baked"][0]):
            shown.add(action.name)
    return shown


class AIMSTRIDE_UL_clips(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, action: Any, icon: Any, armature: Any, active_property: str
    ) -> None:
        record = peek_bake_record(action)
        row = layout.row(align=True)
        row.prop(action, "aimstride_ticked", text="")
        columns = sum(width for width, room in zip(_WIDTHS, _ROOM, strict=True) if sidebar_width() >= room)
        room = sidebar_width() - _AROUND_NAME - columns * _UNIT
        row.label(text=short_name(armature, action.name, room), translate=False)
        _draw_cells(row, _cells(record))
        row.label(text="", icon=_icon(record, state_of(armature, action)))

    def filter_items(self, context: Any, data: Any, property: Any) -> tuple[Any, Any]:
        armature, only_flagged = active_armature(context), context.window_manager.aimstride_only_flagged
        shown = shown_clips(armature, self.filter_name, only_flagged) if armature else ()
        return [self.bitflag_filter_item * (action.name in shown) for action in data.actions], []


def summary(armature: bpy.types.Object) -> Summary:
    states = known_states(armature)
    poses = hold_actions(recipe_of(armature))
    clips = counted(len(states), "clip")
    if not states.keys() - poses:
        return Summary("todo", "Drop clips on the viewport", "import_clips", "Import Clips")
    if waiting := sum(state != "baked" for state in states.values()):
        return Summary("attention", f"{clips}, {waiting} to bake", "bake", f"Bake {waiting}", {"which": "STALE"})
    return Summary("done", f"{clips}, all baked", "import_clips", "Import Clips")


def draw(layout: Any, context: Any, armature: bpy.types.Object) -> None:
    if summary(armature).operator != "import_clips":
        layout.operator("aimstride.import_clips", icon="IMPORT")
    if clip_names(armature):
        _draw_table(layout, context, armature)
    for title, part in (("Retarget", draw_retarget), ("Slots", draw_slots), ("Blockout", draw_blockout)):
        if (body := section(layout, title.lower(), title)) is not None:
            part(body, context, armature)
    settings_section(layout, "bake_settings", "Bake Settings", stored(armature).bake)


def _draw_table(layout: Any, context: Any, armature: bpy.types.Object) -> None:
    manager, names = context.window_manager, clip_names(armature)
    table, rows = layout.column(align=True), max(2, min(len(names), 8))
    heading = table.row(align=True)
    heading.separator(factor=0.8)
    heading.operator("aimstride.tick_clips", text="", icon="CHECKBOX_HLT", emboss=False)
    heading.label(text=counted(len(names), "clip"))
    _draw_cells(heading, _HEADINGS)
    heading.prop(manager, "aimstride_only_flagged", text="", icon="FILTER")
    listed = shown_clips(armature, "", only_flagged=True) if manager.aimstride_only_flagged else names
    heading.separator(factor=4.6 if len(listed) > rows else 1.4)  # as wide as the scroll bar
    table.template_list("AIMSTRIDE_UL_clips", "", bpy.data, "actions", armature, "aimstride_clip", rows=rows)
    waiting = sum(state != "baked" for state in known_states(armature).values())
    buttons = layout.split(factor=0.48, align=True)
    ticked = any(is_ticked(action) for action in bpy.data.actions if action.name in names)
    for which, text, possible in (("TICKED", "Bake Ticked", ticked), ("STALE", "Stale", waiting), ("ALL", "All", True)):
        button = buttons.row(align=True)
        button.enabled = bool(possible)
        button.operator("aimstride.bake", text=text).which = which
    if not ticked:
        draw_text(layout, "No clip is ticked.", "INFO")
    action = highlighted(armature)
    if action is not None and action.name in names:
        _draw_clip(layout.box(), armature, action)


def _draw_clip(box: Any, armature: bpy.types.Object, action: bpy.types.Action) -> None:
    record, state = peek_bake_record(action), state_of(armature, action)
    draw_text(box, action.name)
    if record is not None:
        travel = f" Travel is {SOURCES[record.source]}." if record.source != "none" else ""
        draw_text(box, f"{describe(record).capitalize()}{', looping' if record.loop else ''}.{travel}")
    if state != "baked":
        draw_text(box, _STATES[state][1], _STATES[state][0])
    for warning in record.warnings if record else ():
        draw_text(
            box, warning if warning[:1].isupper() else f"It {warning}", "INFO" if warning == IN_PLACE else "ERROR"
        )
    _draw_corrections(box, armature, action)
    tools = box.grid_flow(columns=2, even_columns=True, align=True, row_major=True)
    for tool in ("straighten_take", "split_take", "loop_take"):
        tools.operator(f"aimstride.{tool}")
    draw_menu_button(tools, "root_motion", "where")
    tools.operator("aimstride.show_clip", text="Show")
    tools.operator("aimstride.bake", text="Bake").which = "ONE"


def _draw_corrections(box: Any, armature: bpy.types.Object, action: bpy.types.Action) -> None:
    own = stored(armature).clips.get(action.name)
    if own is None:
        draw_menu_button(box, "correct_clip", "kind", text="Correct Kind or Zero Point")
        return
    draw_settings(box, own)
    box.operator("aimstride.reset_clip", icon="LOOP_BACK")


PROPERTIES = {
    "WindowManager.aimstride_only_flagged": bpy.props.BoolProperty(
        name="Needs Attention", description="List only the clips that are stale, not baked, or have a warning"
    )
}
