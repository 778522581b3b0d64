"""The Play step: recordings, and the settings that are live while the preview runs."""

from typing import Any

import bpy

from ...runtime.model.animation_set import DEFAULT_SET
from ...runtime.model.slots import SLOTS, SPRINT_SLOT
from ..bridge.stored.recipe import stored
from ..operators.base import active_armature
from ..operators.simulate import AIMSTRIDE_OT_keep_action
from ..preview import keys, running
from .blockout import draw_movement
from .common import Summary, draw_settings, draw_text, section, settings_section
from .lookups import recording_names, sets_of

_VIEW = ("camera", "field_of_view", "eye_offset", "shoulder", "speed", "sensitivity", "seed")
_TOGGLES = ("show_state", "show_aim", "show_steps", "show_impacts", "show_hitboxes", "show_keys")


def summary(armature: bpy.types.Object) -> Summary:
    if running.current is not None:
        return Summary("done", "Playing. Esc stops", "stop_preview", "Stop")
    needed = SLOTS.keys() - {SPRINT_SLOT}
    if empty := len(needed - sets_of(armature).get(DEFAULT_SET, {}).keys()):
        return Summary("todo", f"{empty} of {len(needed)} moves have no clip", "blockout", "Block Out")
    return Summary("done", "Every move has a clip", "preview", "Play")


class AIMSTRIDE_UL_recordings(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, action: Any, icon: Any, armature: Any, active_property: str
    ) -> None:
        layout.prop(action, "name", text="", icon="REC", emboss=False)

    def filter_items(self, context: Any, data: Any, property: Any) -> tuple[Any, Any]:
        names = recording_names(armature) if (armature := active_armature(context)) else ()
        shown = {name for name in names if self.filter_name.casefold() in name.casefold()}
        return [self.bitflag_filter_item * (action.name in shown) for action in data.actions], []


def draw(layout: Any, context: Any, armature: bpy.types.Object) -> None:
    group = stored(armature)
    if running.current is None:
        draw_settings(layout, group.preview, ("level",))
    _draw_recordings(layout, armature)
    if (body := section(layout, "view", "View")) is not None:
        draw_settings(body, group.preview, _VIEW)
        toggles = body.grid_flow(columns=3, row_major=True, even_columns=True, align=True)
        for name in _TOGGLES:
            toggles.prop(group.preview, name, toggle=True)
    if (body := section(layout, "movement", "Movement")) is not None:
        draw_movement(body, armature)
    for name, title in (("turn", "Turn in Place"), ("play", "Playback")):
        settings_section(layout, name, title, getattr(group, name))
    if (body := section(layout, "keys", "Keys")) is not None:
        _draw_keys(body)


def _draw_recordings(layout: Any, armature: bpy.types.Object) -> None:
    column = layout.column(align=True)
    row = column.row(align=True)
    row.operator("aimstride.keep_action", text="Keep Action")
    row.operator("aimstride.keep_scenario")
    column.operator("aimstride.simulate", icon="FILE_SCRIPT")
    if reason := AIMSTRIDE_OT_keep_action.obstacle(armature):
        draw_text(layout, f"{reason}, to keep a take.", "INFO")
    if names := recording_names(armature):
        rows = min(max(len(names), 2), 5)
        layout.template_list("AIMSTRIDE_UL_recordings", "", bpy.data, "actions", armature, "aimstride_clip", rows=rows)


def _draw_keys(layout: Any) -> None:
    column, items = layout.column(align=True), keys.keymap_items()
    for action, (label, _) in keys.ACTIONS.items():
        if action in items:
            row = column.split(factor=0.5)
            row.label(text=label)
            row.prop(items[action], "type", text="", event=True)
