"""Points Blender's editors at the wall and at the curves, and puts them back. With no window, these do nothing."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

import bpy
import numpy as np

from ....runtime.maths import quaternions
from .marks import marked_points

_VIEW = ("view_perspective", "view_location", "view_rotation", "view_distance")
# By an area's address, since the area itself may be freed: what puts it back as the editor found it.
_changed: dict[int, Callable[[Any], None]] = {}


def restore_areas(context: Any) -> None:
    """Put back each view that was turned to the wall, and close the Graph Editor that was opened for the curves."""
    for window in context.window_manager.windows:
        for area in [each for each in window.screen.areas if each.as_pointer() in _changed]:
            with context.temp_override(window=window, area=area):
                _changed[area.as_pointer()](area)
    forget_areas()


def forget_areas(*_: object) -> None:
    _changed.clear()


def saved_view(region_3d: Any) -> dict[str, Any]:
    return {name: copy(getattr(region_3d, name)) for name in _VIEW}


def _set_view(values: dict[str, Any], area: Any) -> None:
    for name, value in values.items() if area.type == "VIEW_3D" else ():
        setattr(area.spaces.active.region_3d, name, value)


def _close_graph_editor(viewport_address: int, area: Any) -> None:
    """Give its room back to the viewport. Merely closed, it may go to another neighbour."""
    if area.type != "GRAPH_EDITOR":
        return
    screen: Any = bpy.ops.screen
    context: Any = bpy.context
    viewport = next((each for each in context.screen.areas if each.as_pointer() == viewport_address), None)
    is_above = viewport is not None and (viewport.x, viewport.width) == (area.x, area.width)
    if is_above and bpy.app.version >= (4, 3, 0):
        screen.area_join(source_xy=_middle(viewport), target_xy=_middle(area))
    elif screen.area_close.poll():
        screen.area_close()


def _middle(area: Any) -> tuple[int, int]:
    return area.x + area.width // 2, area.y + area.height // 2


def look_at_wall(area: Any, wall: Any) -> None:
    """Turn the view square on to the wall, so that a dragged shot stays under the pointer."""
    if area is None or area.type != "VIEW_3D":
        return
    points = marked_points(wall)
    low, high = np.minimum(points.min(axis=1), -0.35), np.maximum(points.max(axis=1), 0.35)
    size, metre = float((high - low).max()), wall.scale[0]
    middle = np.array([(low[0] + high[0]) / 2 + 0.15 * size, (low[1] + high[1]) / 2, 0])  # clear of the sidebar
    space = area.spaces.active
    view = space.region_3d
    _changed.setdefault(area.as_pointer(), partial(_set_view, saved_view(view)))
    view.view_perspective, view.view_rotation = "PERSP", wall.rotation_quaternion
    view.view_location = (
        np.array(wall.location) + quaternions.rotate(np.array(wall.rotation_quaternion), middle) * metre
    )
    view.view_distance = size * metre * 1.7 * space.lens / 72 * max(area.width / area.height, 1.4)


def show_graph_editor(context: Any, holder: Any, wall_name: str) -> None:
    """Show the curves and their names in the screen's Graph Editor, or else in the lower part of this area."""
    if bpy.app.background or context.area is None:
        return
    window, viewport = context.window, context.area
    context.scene.use_preview_range = False  # a clip's range would shade most of the curves
    area = next((each for each in context.screen.areas if each.type == "GRAPH_EDITOR"), None)
    if area is None:
        before = set(context.screen.areas)
        bpy.ops.screen.area_split(direction="HORIZONTAL", factor=0.35)
        area = next((each for each in context.screen.areas if each not in before), None)
        if area is None:
            return
        area.ui_type = "FCURVES"
        _changed[area.as_pointer()] = partial(_close_graph_editor, viewport.as_pointer())
        sheet = area.spaces.active.dopesheet  # stay on the curves while a shot is selected
        sheet.show_only_selected, sheet.filter_collection = False, holder.users_collection[0]
        area.spaces.active.show_region_ui = False

    def arrange() -> None:
        manager: Any = bpy.context.window_manager
        if window not in manager.windows[:] or area not in window.screen.areas[:] or area.type != "GRAPH_EDITOR":
            return
        area.spaces.active.show_region_channels = True
        regions = {each.type: each for each in area.regions}
        operators: Any = bpy.ops
        for kind, operator in (("CHANNELS", operators.anim.channels_expand), ("WINDOW", operators.graph.view_all)):
            with bpy.context.temp_override(window=window, area=area, region=regions[kind]):
                if operator.poll():
                    operator()
        if viewport in window.screen.areas[:] and (wall := bpy.data.objects.get(wall_name)):
            look_at_wall(viewport, wall)  # the viewport may have lost its lower part

    bpy.app.timers.register(arrange, first_interval=0.1)  # a new area has no size until it is drawn
