"""The slot table: which clip plays for each move of each set."""

from collections.abc import Mapping
from typing import Any

import bpy

from ...runtime.model.animation_set import DEFAULT_SET
from ...runtime.model.slots import SLOTS, WEAPON_SLOTS, Slot
from ..bridge.stored.recipe import stored
from ..offline.recipe import Recipe
from ..services.slots import Sets, set_line, slot_problems
from .common import draw_entries, draw_settings, draw_text, section
from .labels import sidebar_width
from .lookups import recipe_of, sets_of, short_name

_AROUND_NAME = 60  # pixels


def _group_of(slot: Slot) -> str:
    if slot.kind in ("idle", "turn"):
        return "Idles" if slot.kind == "idle" else "Turns"
    return slot.gait or "Jumps"


_GROUPS = {
    title: [name for name, slot in SLOTS.items() if _group_of(slot) == title]
    for title in map(_group_of, SLOTS.values())
} | {"Weapon": list(WEAPON_SLOTS)}


def _inherited(recipe: Recipe, sets: Sets, name: str) -> dict[str, str]:
    return {slot: clip for each in reversed(set_line(recipe, name)[1:]) for slot, clip in sets.get(each, {}).items()}


def distinct_sets(recipe: Recipe, sets: Sets) -> Sets:
    """Each set without the clips that it would inherit anyway. A found set that adds none is left out."""
    distinct = {}
    for name, slots in sets.items():
        inherited = _inherited(recipe, sets, name)
        own = {slot: clip for slot, clip in slots.items() if inherited.get(slot) != clip}
        if own or name == DEFAULT_SET or name in recipe.sets:
            distinct[name] = own
    return distinct


def draw_slots(layout: Any, context: Any, armature: bpy.types.Object) -> None:
    recipe, sets = recipe_of(armature), sets_of(armature)
    if not any(sets.values()):
        draw_text(layout, "Slots fill themselves once clips are baked.", "INFO")
    for problem in slot_problems(recipe, bpy.data.actions.keys()):
        draw_text(layout, f"The {problem}", "ERROR")
    for name, own in distinct_sets(recipe, sets).items():
        filled = f"{len(own.keys() & SLOTS)} of {len(SLOTS)} slots" if name == DEFAULT_SET else f"{len(own)} of its own"
        if (body := section(layout, f"set_{name}", f"{name}: {filled}", closed=name != DEFAULT_SET)) is not None:
            _draw_set(body, armature, name, own)
    body = section(layout, "sets", "Set Settings")
    if body is not None and (active := draw_entries(body, stored(armature), "sets")) is not None:
        draw_settings(body, active, ("parent", "aim_hip", "aim_ads", "aim_crouch"))


def _slot_label(slot: str, group: str) -> str:
    """A slot's name, without the words that its group's title already says."""
    words = slot.removeprefix(f"{group.rstrip('s')}_").removeprefix("Walk_")
    return words.replace("_", " ").removesuffix("Additive")


def _draw_set(layout: Any, armature: bpy.types.Object, set_name: str, own: Mapping[str, str]) -> None:
    """A pin marks the user's choice, and a link a clip that comes from the parent set."""
    recipe = recipe_of(armature)
    inherited, chosen = _inherited(recipe, sets_of(armature), set_name), recipe.set_named(set_name).slots
    for title, slots in _GROUPS.items():
        header, body = layout.panel(f"aimstride_slots_{set_name}_{title}", default_closed=True)
        header.separator(factor=0.5)
        header.label(text=f"{title}  {sum(slot in own or slot in inherited for slot in slots)}/{len(slots)}")
        if body is None:
            continue
        column = body.column(align=True)
        for slot in slots:
            row = column.split(factor=0.4, align=True)
            row.label(text=_slot_label(slot, title))
            icon = "PINNED" if slot in chosen else "LINKED" if slot in inherited and slot not in own else "NONE"
            clip = own.get(slot) or ("Inherited" if slot in inherited else "–")
            text = short_name(armature, clip, 0.6 * sidebar_width() - _AROUND_NAME)
            button = row.operator("aimstride.choose_slot", text=text, icon=icon, translate=False)
            button.set_name, button.slot = set_name, slot
