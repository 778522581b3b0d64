"""The Character step: what was found and why, a bone picker for each role, and the hitboxes."""

from typing import Any

import bpy

from ...runtime.model.body import LIMB_PARTS, ROLES, SIDES
from ...runtime.model.hitboxes import LIMBS
from ..bridge.stored.recipe import highlighted_row, note_edit, stored
from ..offline.mapping.roles import NO_BONE
from ..offline.wording import counted
from ..operators.base import active_armature
from .common import Summary, draw_entries, draw_settings, draw_text, section
from .found_rig import Found, found_for_drawing, last_found

_GROUPS = {
    "Body": ("root", "hips", "neck", "head"),
    **{f"{side.title()} Arm": tuple(f"{side}_{part}" for part in LIMB_PARTS[:4]) for side in SIDES},
    **{f"{side.title()} Leg": tuple(f"{side}_{part}" for part in LIMB_PARTS[4:]) for side in SIDES},
}


def _chosen(armature: bpy.types.Object, role: str) -> str:
    row = stored(armature).rig.roles.get(role)
    return "" if row is None else str(row.value)


def _choose(armature: bpy.types.Object, role: str, bone: str) -> None:
    """Give a bone a role. An empty name goes back to the guess."""
    group = stored(armature).rig
    for index in reversed(range(len(group.roles))):
        row = group.roles[index]
        if row.name == role or (row.value == bone != NO_BONE):  # a bone has one role
            group.roles.remove(index)
    if bone:
        row = group.roles.add()
        row.name, row.value = role, bone
    note_edit(group)


def _picker(role: str) -> Any:
    """Shows the choice or else the guess. Only choices are stored, in the recipe."""

    def get(self: Any) -> str:
        chosen = _chosen(self.id_data, role)
        return "" if chosen == NO_BONE else chosen or last_found(self.id_data).roles.get(role, "")

    def put(self: Any, bone: str) -> None:
        _choose(self.id_data, role, bone or NO_BONE)

    description = "The bone in this role. Left and right are the character's own"
    return bpy.props.StringProperty(name=role.replace("_", " ").title(), description=description, get=get, set=put)


class AimstrideRoles(bpy.types.PropertyGroup):
    __annotations__ = {role: _picker(role) for role in ROLES}


class AIMSTRIDE_OT_guess_role(bpy.types.Operator):
    """Forget your choice of bone, and guess it again"""

    bl_label = "Guess"
    bl_options = {"UNDO", "INTERNAL"}

    role: bpy.props.StringProperty()

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        armature = active_armature(context)
        if armature is None or _chosen(armature, properties.role):
            return "Your choice. Click to go back to the guess"
        reason = last_found(armature).reasons.get(properties.role)
        return f"A guess: {reason}" if reason else "No bone was found for this role"

    def execute(self, context: Any) -> Any:
        if (armature := active_armature(context)) is not None:
            _choose(armature, self.role, "")
        return {"FINISHED"}


def _draw_role(layout: Any, armature: Any, role: str, label: str) -> None:
    split = layout.split(factor=0.3, align=True)
    split.label(text=label)
    row = split.row(align=True)
    row.alert = any(f".roles.{role}:" in warning for warning in last_found(armature).warnings)
    row.prop_search(armature.aimstride_roles, role, armature.data, "bones", text="")
    icon = "LOOP_BACK" if _chosen(armature, role) else "QUESTION"
    row.operator("aimstride.guess_role", text="", icon=icon, emboss=False).role = role


def _draw_bones(layout: Any, armature: Any, found: Found) -> None:
    for title, roles in _GROUPS.items():
        column = layout.column(align=True)
        column.label(text=title)
        for role in roles:
            _draw_role(column, armature, role, (role.partition("_")[2] or role).replace("_", " ").title())
    draw_text(layout, f"Spine: {', '.join(found.spine) or 'none'}. To choose it yourself, list its bones:")
    draw_entries(layout, stored(armature).rig, "spine")


def summary(armature: bpy.types.Object) -> Summary:
    found, button = found_for_drawing(armature), ("show_character", "Show")
    if found is None:
        return Summary("todo", "Looking at the rig…", *button)
    if found.likely_feet is not None:
        return Summary("attention", "Name the feet", *button)
    if found.warnings:
        return Summary("attention", f"{armature.name}: {counted(len(found.warnings), 'warning')}", *button)
    return Summary("done", f"{armature.name}: {len(found.roles)} of {len(ROLES)} roles", *button)


def draw(layout: Any, context: Any, armature: bpy.types.Object) -> None:
    found = found_for_drawing(armature) or Found()
    draw_text(layout, " ".join(found.notes))
    for warning in found.warnings:
        draw_text(layout, warning, "ERROR")
    if found.likely_feet is not None:
        likely = f" Likely bones: {', '.join(found.likely_feet)}." if found.likely_feet else ""
        draw_text(layout, f"Name the feet.{likely}", "ERROR")
        for side in SIDES:
            _draw_role(layout, armature, f"{side}_foot", f"{side.title()} Foot")

    if (body := section(layout, "rig_bones", "Bones")) is not None:
        _draw_bones(body, armature, found)
    if (body := section(layout, "rig_corrections", "Scale, Facing and Floor")) is not None:
        draw_settings(body, stored(armature).rig, ["scale", "facing", "floor", "fps", "controls"])
    if (body := section(layout, "hitboxes", "Hitboxes")) is not None:
        _draw_hitboxes(body, stored(armature))
    if (body := section(layout, "recipe", "Recipe")) is not None:
        draw_text(body, "Every setting in this tab, as the file that --recipe takes.")
        row = body.row(align=True)
        row.operator("aimstride.save_recipe", text="Save", icon="FILE_TICK")
        row.operator("aimstride.load_recipe", text="Load", icon="FILE_FOLDER")


def _draw_hitboxes(layout: Any, group: Any) -> None:
    layout.prop(group.preview, "show_hitboxes", text="Show in Play")
    active, half = highlighted_row(group, "hitboxes"), len(LIMBS) // 2
    buttons = layout.grid_flow(columns=2, even_columns=True, align=True)
    for part in ("head", *LIMBS[:half], "trunk", *LIMBS[half:]):
        title, chosen = part.replace("_", " ").title(), active is not None and active.name == part
        button = buttons.operator("aimstride.add_entry", text=title, depress=chosen)
        button.path, button.title = group.path_from_id("hitboxes"), part
    if active is not None:
        draw_settings(layout, active)
        layout.operator("aimstride.remove_entry", text="Use the Fit").path = group.path_from_id("hitboxes")


PROPERTIES = {"Object.aimstride_roles": bpy.props.PointerProperty(type=AimstrideRoles)}
