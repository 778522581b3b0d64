"""Menus for the settings that name a grid, a set or a weapon, so that none has to be typed."""

from collections.abc import Callable, Iterable
from typing import Any

import bpy

from ...runtime.formats.weapon import PRESETS
from ...runtime.model.animation_set import STANCES
from ...runtime.weapons.settings import Weapon
from ..bridge.stored.recipe import stored
from ..offline.aiming.settings import AimSettings
from ..offline.blockout.settings import BlockoutSettings
from ..offline.guns.settings import HoldSettings
from ..offline.set_settings import SetSettings
from .lookups import sets_of

_GRIDS = ("auto", "3x3", "5x3", "5x5", "7x5", "9x7", "1x3", "1x5")


def _sets(armature: Any) -> list[str]:
    return [*sets_of(armature), *stored(armature).sets.keys()]


def weapon_sources(armature: Any) -> list[str]:
    """The presets, and the weapon files that the rig uses."""
    return [*PRESETS, stored(armature).weapon, *(hold.weapon for hold in stored(armature).holds)]


# By settings class and field: the names to offer for a rig.
CHOICES: dict[tuple[type, str], Callable[[Any], Iterable[str]]] = {
    (AimSettings, "grid"): lambda _: _GRIDS,
    (BlockoutSettings, "set"): _sets,
    (HoldSettings, "weapon"): weapon_sources,
    (SetSettings, "parent"): lambda armature: ("", *_sets(armature)),
    (Weapon, "animation_set"): _sets,
    **{(SetSettings, f"aim_{each}"): lambda armature: ("", *stored(armature).aim.keys()) for each in STANCES},
}


def shown_name(name: str) -> str:
    """A file's name without its folder."""
    return name.replace("\\", "/").rpartition("/")[2] or "Automatic"


def draw_choice(layout: Any, group: Any, name: str, label: str) -> None:
    row = layout.split(factor=0.4)
    title = row.row()
    title.alignment = "RIGHT"
    title.label(text=label)
    row.context_pointer_set("aimstride_settings", group)
    row.menu(f"AIMSTRIDE_MT_{name}", text=shown_name(getattr(group, name)), translate=False)


def _menu(name: str) -> type:
    def draw(self: Any, context: Any) -> None:
        group = context.aimstride_settings
        for value in dict.fromkeys(CHOICES[group.settings_class, name](group.id_data)):
            button = self.layout.operator("aimstride.choose_name", text=shown_name(value), translate=False)
            button.path, button.value = group.path_from_id(name), value
        self.layout.separator()
        self.layout.prop(group, name, text="Other")

    return type(f"AIMSTRIDE_MT_{name}", (bpy.types.Menu,), {"bl_label": "", "draw": draw})


def _add_menu(field: str, offered: Callable[[Any], Iterable[str]]) -> type:
    """Adds a row of a chosen name to one of the recipe's lists."""

    def draw(self: Any, context: Any) -> None:
        group = context.aimstride_settings
        path = group.path_from_id(field)
        for name in dict.fromkeys(offered(group.id_data)):
            if name not in getattr(group, field):
                button = self.layout.operator("aimstride.add_entry", text=shown_name(name), translate=False)
                button.path, button.title = path, name
        self.layout.separator()
        other = self.layout.operator("aimstride.add_entry", text="Other")
        other.path, other.stem = path, "Set" if field == "sets" else ""

    return type(f"AIMSTRIDE_MT_add_{field}", (bpy.types.Menu,), {"bl_label": "Add", "draw": draw})


ADDED: dict[str, Callable[[Any], Iterable[str]]] = {
    "sets": _sets,
    "weapons": lambda armature: (*stored(armature).holds.keys(), *weapon_sources(armature)),
}
CLASSES = (*map(_menu, sorted({name for _, name in CHOICES})), *(_add_menu(*each) for each in ADDED.items()))
