"""What all steps share."""

import dataclasses
import textwrap
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, Literal

import bpy

from ...runtime.settings import Declared, declared
from ..bridge.stored.properties import Shape, item_kind, label_of, shape_of
from ..bridge.stored.recipe import highlighted_row
from .choices import ADDED, CHOICES, draw_choice
from .labels import sidebar_width, text_width

_MARGINS, _ICON = 66, 22  # pixels, at a UI scale of 1


@dataclasses.dataclass(frozen=True)
class Summary:
    """What a step shows while it is closed: its state, and its one button."""

    state: Literal["todo", "done", "attention"]
    text: str
    operator: str
    label: str
    arguments: dict[str, Any] = dataclasses.field(default_factory=dict)
    obstacle: str = ""  # why the button is greyed, where the operator's own poll cannot tell


def draw_menu_button(layout: Any, operator: str, choice: str, **options: Any) -> None:
    """A menu of an operator's choices. Blender does not grey these by itself."""
    row = layout.row(align=True)
    row.enabled = attrgetter(f"aimstride.{operator}")(bpy.ops).poll()
    row.operator_menu_enum(f"aimstride.{operator}", choice, **options)


def draw_text(layout: Any, text: str, icon: str = "NONE") -> None:
    """A paragraph, wrapped to the sidebar's width."""
    room = sidebar_width() - _MARGINS - _ICON * (icon != "NONE")
    letters = max(8, int(room / max(text_width(text), 1) * len(text)) + 1)
    while letters > 8 and max(map(text_width, textwrap.wrap(text, letters)), default=0) > room:
        letters -= 1
    column = layout.column(align=True)
    column.scale_y = 0.85
    for index, line in enumerate(textwrap.wrap(text, letters)):
        column.label(text=line, icon=icon if index == 0 or icon == "NONE" else "BLANK1", translate=False)


def big_row(layout: Any) -> Any:
    """For a section's main buttons."""
    row = layout.row(align=True)
    row.scale_y = 1.4
    return row


def section(layout: Any, key: str, title: str, closed: bool = True) -> Any:
    """A part of a step that folds. Returns its body, or None while it is folded."""
    header, body = layout.panel(f"aimstride_{key}", default_closed=closed)
    header.label(text=title, translate=False)
    return body


def draw_settings(
    layout: Any, group: Any, names: Iterable[str] | None = None, automatic: Mapping[str, float] | None = None
) -> None:
    """The named fields of a stored settings group, or all of them. `automatic` has the values of those left unset."""
    fields = {field.name: field for field in declared(group.settings_class)}
    column = layout.column()
    column.use_property_split = True
    column.use_property_decorate = False
    for field in (fields[name] for name in (fields if names is None else names)):
        shape = shape_of(field)
        if shape is Shape.GROUP:
            settings_section(column, field.name, label_of(field), getattr(group, field.name))
        elif shape in (Shape.NAMED, Shape.LISTED):
            column.label(text=label_of(field))
            active = draw_entries(column, group, field.name)
            if active is not None and active.settings_class:
                draw_settings(column, active)
        elif (group.settings_class, field.name) in CHOICES:
            draw_choice(column, group, field.name, label_of(field))
        elif field.optional:
            _draw_optional(column, group, field, (automatic or {}).get(field.name))
        elif field.about.unit:
            column.prop(group, field.name, text=f"{label_of(field)} ({field.about.unit})")
        else:
            draw_value(column, group, field.name, field.about.picks)


def settings_section(layout: Any, key: str, title: str, group: Any, names: Iterable[str] | None = None) -> None:
    if (body := section(layout, key, title)) is not None:
        draw_settings(body, group, names)


def draw_value(layout: Any, group: Any, name: str, picks: str, **options: Any) -> None:
    """One property, with the picker that suits it."""
    if picks == "bone" and group.id_data.type == "ARMATURE":
        layout.prop_search(group, name, group.id_data.data, "bones", **options)
    elif picks in ("action", "object", "collection"):
        layout.prop_search(group, name, bpy.data, f"{picks}s", **options)
    else:
        layout.prop(group, name, **options)


def draw_entries(layout: Any, group: Any, field: str) -> Any:
    """A list with add and remove buttons. Returns its highlighted row, if it has one."""
    path, about = group.path_from_id(field), _field(group, field)
    line = layout.row()
    line.template_list("AIMSTRIDE_UL_entries", field, group, field, group, f"{field}_index", rows=2)
    buttons = line.column(align=True)
    if field in ADDED:
        buttons.context_pointer_set("aimstride_settings", group)
        buttons.menu(f"AIMSTRIDE_MT_add_{field}", text="", icon="ADD")
    else:
        add = buttons.operator("aimstride.add_entry", text="", icon="ADD")
        add.path = path
        add.stem = label_of(about).removesuffix("s") if shape_of(about) is Shape.NAMED else ""
    buttons.operator("aimstride.remove_entry", text="", icon="REMOVE").path = path
    return highlighted_row(group, field)


def _field(group: Any, name: str) -> Declared:
    return next(field for field in declared(group.settings_class) if field.name == name)


def _draw_optional(layout: Any, group: Any, field: Declared, value: float | None) -> None:
    unit = field.about.unit.replace("1/", "/")  # "8 1/s" reads as a fraction
    row = layout.row(heading=label_of(field), align=True)
    row.prop(group, f"use_{field.name}", text="")
    if getattr(group, f"use_{field.name}"):
        number = row.row()
        number.use_property_split = False  # so that the unit goes inside the field
        number.prop(group, field.name, text=unit)
    else:
        automatic = row.row()
        automatic.active = False
        automatic.label(text="Automatic" if value is None else f"{round(value, 2):g} {unit}")


class AIMSTRIDE_UL_entries(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: Any, active_data: Any, active_property: str
    ) -> None:
        field = _field(data, active_property.removesuffix("_index"))
        row = layout.row(align=True)
        if item.settings_class:
            row.prop(item, "name", text="", emboss=False)
        elif shape_of(field) is Shape.LISTED:
            draw_value(row, item, "name", field.about.picks, text="")
        else:
            names_a_bone = field.about.picks == "bone" and field.name != "roles"
            draw_value(row, item, "name", "bone" if names_a_bone else "", text="")
            draw_value(row, item, "value", field.about.picks if item_kind(field) is str else "", text="")
