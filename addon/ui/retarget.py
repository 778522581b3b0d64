"""Corrections to a retarget, and the source's skeleton beside the rig in the viewport."""

from typing import Any

import bpy
import gpu
import numpy as np

from ...runtime.errors import AimstrideError
from ...runtime.model.body import ROLES
from ..bridge.stored.imported_clips import retarget_origin
from ..bridge.stored.recipe import stored
from ..offline.retarget.settings import corrections_for
from ..offline.wording import counted
from ..operators.base import active_armature
from ..operators.retarget import Compared
from ..preview import running
from ..preview.canvas import AMBER, BLUE, FAINT, WHITE, Canvas
from ..services.retarget.clips import is_outdated
from ..services.retarget.comparison import Comparison
from .cache import Cache
from .common import big_row, draw_settings, draw_text, section
from .found_rig import Found, found_for_drawing
from .lookups import recipe_of

_mapped: Cache[Comparison | str] = Cache()


def mapped_source(armature: bpy.types.Object | None) -> Comparison | str | None:
    """The shown source with the recipe's bone map, or why that map is wrong."""
    shown = Compared.of(armature)
    if shown is None or armature is None:
        return None
    recipe = recipe_of(armature)

    def make() -> Comparison | str:
        try:
            return shown.mapped(recipe)
        except AimstrideError as error:
            return str(error)

    return _mapped.get("shown", (shown, corrections_for(shown.skeleton, recipe.retarget).rig), make)


def draw_retarget(layout: Any, context: Any, armature: bpy.types.Object) -> None:
    shown, recipe = Compared.of(armature), recipe_of(armature)
    row = layout.row(align=True)
    own = row.row(align=True)
    own.enabled = any(map(retarget_origin, bpy.data.actions))
    own.operator("aimstride.show_source", icon="PLAY")
    row.operator("aimstride.show_source", text="", icon="FILEBROWSER").browse = True
    if shown is None:
        none_yet = "No clip has been retargeted. Import Clips does that by itself."
        draw_text(layout, "Show a clip's source to correct it." if own.enabled else none_yet)
    else:
        row.operator("aimstride.hide_source", text="", icon="X")
        layout.label(text=f"{shown.file_name} ({shown.skeleton})", translate=False)
        if (group := stored(armature).retarget.get(shown.skeleton)) is not None:
            draw_settings(layout, group, ("arm_spread", "stance_width", "hips_height", "facing"))
    if waiting := sum(is_outdated(recipe, action) for action in bpy.data.actions):
        big_row(layout).operator("aimstride.retarget", text=f"Redo {counted(waiting, 'Clip')}", icon="FILE_REFRESH")
    if shown is not None and (body := section(layout, "retarget_bones", "Bone Maps", closed=False)) is not None:
        _draw_maps(body, armature, corrections_for(shown.skeleton, recipe.retarget).roles)


def _draw_maps(layout: Any, armature: bpy.types.Object, chosen: dict[str, str]) -> None:
    source, ours = mapped_source(armature), (found_for_drawing(armature) or Found()).roles
    theirs = chosen
    if isinstance(source, str):
        draw_text(layout, source, "ERROR")
    elif source is not None and source.body is not None:
        theirs = {role: source.body.skeleton.names[joint] for role, joint in source.body.humanoid.joints.items()}
    table = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
    for heading in ("Role", "Source", "This Rig"):
        table.label(text=heading)
    for role in ROLES:
        table.label(text=role.replace("left_", "L ").replace("right_", "R ").replace("_", " ").title())
        name = theirs.get(role, "—").rpartition(":")[2]
        table.operator("aimstride.choose_source_bone", text=name, translate=False, depress=role in chosen).role = role
        table.label(text=ours.get(role, "—").rpartition(":")[2], translate=False)


def _draw_source() -> None:
    """Left limbs are blue and right ones amber. Bones that carry no role are faint."""
    context: Any = bpy.context
    if Compared.current is None or running.current is not None or not context.space_data.overlay.show_overlays:
        return
    shown = mapped_source(active_armature(context))
    if not isinstance(shown, Comparison) or shown.body is None or shown.joints is None:
        return
    canvas, skeleton, roles = Canvas(context, shown.placement), shown.body.skeleton, shown.body.humanoid.joints
    frame = np.clip(round((context.scene.frame_current_final - 1) * shown.rate), 0, shown.take.frames - 1)
    pixels, visible = canvas.project(shown.joints[:, :, frame])
    colours = dict.fromkeys(skeleton.subtree(roles.get("hips", 0))[1:].tolist(), FAINT)
    for prefix, colour in (("left", BLUE), ("right", AMBER), ("head", WHITE)):
        for joint in (joint for role, joint in roles.items() if role.startswith(prefix)):
            colours |= {above: colour for above in skeleton.line_to(joint) if above in colours}
    for colour in set(colours.values()):
        bones = np.array([(skeleton.parents[joint], joint) for joint, each in colours.items() if each == colour])
        if (bones := bones[visible[bones].all(axis=1)]).size:
            canvas.line(pixels[bones.ravel()], colour, 3.0, separate=True)
    gpu.state.blend_set("NONE")


OVERLAYS = (_draw_source,)
