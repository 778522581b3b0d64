"""A mesh's points and triangles."""

from typing import Any

import numpy as np

from ...runtime.maths.arrays import Floats, Ints
from .actions.keys import values_of


def mesh_points(mesh: Any) -> Floats:
    """`(V, 3)`."""
    return values_of(mesh.vertices, "co", 3).reshape(-1, 3)


def mesh_triangles(mesh: Any) -> Ints:
    """`(T, 3)`: indices into its points."""
    return values_of(mesh.loop_triangles, "vertices", 3, np.int32).reshape(-1, 3)
