"""The shape of what a hand holds."""

from collections.abc import Collection
from typing import Any

import bpy
import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Floats
from ....runtime.model.pose import ModelPose
from ....runtime.posing.kinematics import point_on
from ..held_weapon import HELD_IN
from ..meshes import mesh_points, mesh_triangles
from ..rig.rig import Rig, scene_of
from .attachments import carrier_of, is_deformed_by
from .clips import read_attachment

_POINTS = 3000  # on one mesh


def weapon_points(
    rig: Rig, model: ModelPose, hand: int, muzzle: str, muzzle_joint: int, action: Any, frame: float
) -> Floats | None:
    """Points on the weapon's surface in this pose, `(3, V)` in character space. None if the hand holds no mesh."""
    skeleton = rig.body.skeleton
    held = {skeleton.names[joint] for top in (hand, muzzle_joint) for joint in skeleton.subtree(top)}
    own_bones = {muzzle_joint, *skeleton.ancestors(muzzle_joint)} - {hand, *skeleton.ancestors(hand)}
    meshes = [each for each in scene_of(rig.object).objects if each.type == "MESH"]
    parts = []
    for mesh in _with_muzzle(meshes, muzzle) or [each for each in meshes if not each.hide_render]:
        if is_deformed_by(mesh, rig.object):
            parts += [point_on(model, joint, _skinned_points(rig, mesh, joint)) for joint in {hand, *own_bones}]
        elif carrier_of(mesh, rig.object, skeleton.names, set()) in held:
            place = read_attachment(rig, mesh.name, action, frame)
            size = np.array(mesh.matrix_world.to_scale())[:, None] * rig.placement.metres_per_unit
            points = quaternions.rotate(place.rotation, _surface(mesh.data) * size) + place.position[:, None]
            parts.append(point_on(model, place.joint, points))
    return np.concatenate(parts, axis=1) if any(part.size for part in parts) else None


def _with_muzzle(meshes: list[Any], muzzle: str) -> list[Any]:
    """A hand may hold several weapons. The one meant is the mesh that is the muzzle or carries it, with its parts."""
    weapon, thing = None, bpy.data.objects.get(muzzle)
    while thing is not None:
        weapon, thing = thing if thing in meshes or HELD_IN in thing else weapon, thing.parent
    return [] if weapon is None else [each for each in (weapon, *weapon.children_recursive) if each in meshes]


def _skinned_points(rig: Rig, mesh: Any, joint: int) -> Floats:
    """The part of a skin that a weapon's bone carries; for the hand's bone, a mesh that it carries whole."""
    name = rig.body.skeleton.names[joint]
    group, vertices = mesh.vertex_groups.get(name), mesh.data.vertices
    whole_only = joint in rig.body.humanoid.joints.values()

    def carried(vertex: Any) -> bool:
        return any(each.group == group.index and each.weight > 0.9 for each in vertex.groups)

    if group is None or (whole_only and not all(map(carried, vertices))):
        return np.zeros((3, 0))
    points = _surface(mesh.data, {vertex.index for vertex in vertices if carried(vertex)})
    armature: Any = rig.object
    bone = armature.matrix_world @ armature.data.bones[name].matrix_local
    to_bone = np.array(bone.normalized().inverted_safe() @ mesh.matrix_world)
    return (to_bone[:3, :3] @ points + to_bone[:3, 3:]) * rig.placement.metres_per_unit


def _surface(data: Any, only: Collection[int] | None = None) -> Floats:
    """Spread by area, since a plain box has vertices only at its corners."""
    triangles = mesh_triangles(data)
    if only is not None:
        triangles = triangles[np.isin(triangles, list(only)).all(axis=1)]
    corners = mesh_points(data)[triangles].astype(float)
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    if not 0 < areas.sum() < np.inf:
        return np.zeros((3, 0))
    random = np.random.default_rng(0)
    picks = random.choice(len(areas), _POINTS, p=areas / areas.sum())
    return (corners[picks] * random.dirichlet(np.ones(3), _POINTS)[:, :, None]).sum(axis=1).T
