"""A mesh's evaluation, its points and triangles, and the colour of its material."""

from typing import Any

import bpy
import numpy as np

from ...runtime.maths.arrays import Floats, Ints
from .actions.keys import values_of

SHAPED = ("MESH", "CURVE", "SURFACE", "FONT")
OUTLINES = ("WIRE", "BOUNDS")  # how a cutter or a collision shape is drawn


def depsgraph_of(scene: Any, **context: Any) -> Any:
    """What evaluates a scene, which need not be the current one."""
    with bpy.context.temp_override(scene=scene, **context):
        return bpy.context.evaluated_depsgraph_get()


def mesh_points(mesh: Any) -> Floats:
    """`(V, 3)`."""
    return values_of(mesh.vertices, "co", 3).reshape(-1, 3)


def mesh_triangles(mesh: Any) -> Ints:
    """`(T, 3)`: indices into its points."""
    return values_of(mesh.loop_triangles, "vertices", 3, np.int32).reshape(-1, 3)


def paint(block: Any, colour: tuple[float, float, float]) -> None:
    """Set a material's or world's colour, in its node tree too, since Blender 5 gives each one."""
    if isinstance(block, bpy.types.World):
        block.color = colour
    else:
        block.diffuse_color = (*colour, 1.0)
    for node in block.node_tree.nodes if block.node_tree else ():
        if node.type in ("BSDF_PRINCIPLED", "BACKGROUND"):
            node.inputs[0].default_value = (*colour, 1.0)
