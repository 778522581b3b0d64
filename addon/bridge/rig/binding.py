"""What ties a runtime skeleton to an armature: a copy, in arrays, of all that reading and writing poses needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Bools, Floats, Ints
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.model.skeleton import OBJECT_NAME, Skeleton, depth_order
from ....runtime.posing.kinematics import to_local
from ...offline.maths.rotations import to_matrix
from ..actions.channels import NEUTRAL, PROPERTIES, SCALE, Modes, bone_path, group_modes
from ..actions.matrices import matrices_of, split, undo_rigid
from .home import Home
from .rigify import ROOT


@dataclass(frozen=True, eq=False)
class Binding:
    """Arrays have a row for the object, then one for each pose bone. Only some rows of a control rig are joints."""

    names: tuple[str, ...]
    parents: Ints
    offsets: Floats  # (rows, 4, 4): each bone's rest relative to its parent's
    scales: Floats  # that each bone has unless a clip says otherwise
    sizes: Floats  # of a unit of each bone's location, after the scales above it
    rests: Floats  # (rows, 4, 4), rigid, in the armature's space, with those scales folded into positions
    lengths: Floats  # likewise
    connected: Bools
    modes: tuple[str, ...]
    home: Home
    needs_blender: bool  # the curves alone do not give the pose, as they do on a plain rig
    skeleton: Skeleton  # in scene space
    joint_rows: Ints
    controls: Mapping[str, str]  # the user's: control to deforming bone

    @cached_property
    def rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    @cached_property
    def mode_rows(self) -> Modes:
        return group_modes(self.modes)

    @cached_property
    def prefixes(self) -> list[str]:
        """What each row's data paths start with."""
        return ["", *(f"{bone_path(name)}." for name in self.names[1:])]

    @cached_property
    def paths(self) -> dict[str, tuple[int, int, int]]:
        """The row, first channel and number of channels behind each transform's data path."""
        parts = [(name, part.start, part.stop - part.start) for name, part in PROPERTIES.items()]
        return {
            prefix + name: (row, start, size) for row, prefix in enumerate(self.prefixes) for name, start, size in parts
        }

    @cached_property
    def rest_offsets(self) -> Floats:
        """As `offsets`, with the scales folded in."""
        return undo_rigid(self.rests[np.maximum(self.parents, 0)]) @ self.rests

    @cached_property
    def joint_frames(self) -> tuple[Floats, Floats]:
        """What takes each unscaled joint's rotation, `(J, 4, 4)`, and location, `(J, 3, 3)`, into its parent."""
        rests = self.skeleton.rest.rotations
        turns = quaternions.multiply(rests[..., None], np.eye(4, dtype=np.float32)[:, None, None])[:, :, 0]
        shifts = to_matrix(rests[..., 0]) * (~self.connected[self.joint_rows] * self.home.size)
        return turns.transpose(1, 0, 2).copy(), shifts.transpose(2, 0, 1).astype(np.float32, order="C")

    def following(self, leader: int, follower: int) -> Floats:
        """What turns one bone's matrix into another's, if they move as one piece from rest."""
        return undo_rigid(self.rests[leader]) @ self.rests[follower]

    @cached_property
    def order(self) -> list[int]:
        """The bones' rows, parents first."""
        return depth_order(self.parents.tolist())[1:]

    def neutral(self) -> Floats:
        """The channels of a clip that keys nothing."""
        channels = NEUTRAL[:, None, None].repeat(len(self.names), axis=1)
        channels[SCALE] = self.scales[:, None]
        channels[:, 0] = self.home.channels[:, None]
        return channels

    def to_pose(self, world: Floats) -> Pose:
        """From every row's world matrices, `(rows, F, 4, 4)`, to a pose in scene space."""
        return to_local(self.skeleton, ModelPose(*split(world[self.joint_rows])))


def bind(armature: Any, home: Home, scales: Floats, joints: Mapping[str, str], controls: Mapping[str, str]) -> Binding:
    """The binding of an armature. `joints` gives the parent of each bone that is to be a joint."""
    posed = list(armature.pose.bones)
    bones = [each.bone for each in posed]
    names = (OBJECT_NAME, *(bone.name for bone in bones))
    rows = {name: row for row, name in enumerate(names)}
    parents = np.array([-1, *(rows[bone.parent.name] if bone.parent else 0 for bone in bones)])
    stored = dict(zip(armature.data.bones.keys(), matrices_of(armature.data.bones, "matrix_local"), strict=True))
    rests = np.array([np.eye(4), *(stored[name] for name in names[1:])])
    if not np.isfinite(rests).all():
        bone = names[int(np.argmin(np.isfinite(rests).all(axis=(1, 2))))]
        raise AimstrideError(f'the rest position of bone "{bone}" is not a number (NaN). Retype it in Edit Mode.')
    offsets = undo_rigid(rests[np.maximum(parents, 0)]) @ rests
    scales = np.array([1, *scales])
    # Rigify's controls follow the root through constraints, not as its children.
    sizes = _fold_scales(rests, parents, scales, rows.get(ROOT, 0) if len(joints) < len(bones) else 0)
    lengths = np.array([0, *(bone.length for bone in bones)]) * sizes * scales
    skeleton, joint_rows = _skeleton(joints, rows, home.matrix @ rests, lengths)
    connected = np.array([False, *(bone.use_connect and bone.parent is not None for bone in bones)])
    modes = (armature.rotation_mode, *(each.rotation_mode for each in posed))
    as_bones = joints == {name: names[parent] for name, parent in zip(names[1:], parents[1:], strict=True)}
    needs_blender = not (as_bones and _is_plain(armature))
    return Binding(
        names, parents, offsets, scales, sizes, rests, lengths, connected, modes, home, needs_blender, skeleton,
        joint_rows, controls,
    )  # fmt: skip


def _fold_scales(rests: Floats, parents: Ints, scales: Floats, leader: int) -> Floats:
    """Moves the rests, in place. Bones with no parent hang from `leader`."""
    sizes = np.ones(len(parents))
    heads = rests[:, :3, 3].copy()
    for row in depth_order(parents.tolist())[1:] if (scales != 1).any() else ():
        parent = parents[row] or (0 if row == leader else leader)
        sizes[row] = sizes[parent] * scales[parent]
        rests[row, :3, 3] = rests[parent, :3, 3] + (heads[row] - heads[parent]) * sizes[row]
    return sizes


def _skeleton(joints: Mapping[str, str], rows: dict[str, int], world: Floats, lengths: Floats) -> tuple[Skeleton, Ints]:
    unsorted = [OBJECT_NAME, *joints]
    places = {name: place for place, name in enumerate(unsorted)}
    names = tuple(unsorted[place] for place in depth_order([-1, *(places[parent] for parent in joints.values())]))
    places = {name: place for place, name in enumerate(names)}
    parents = np.array([-1, *(places[joints[name]] for name in names[1:])])
    joint_rows = np.array([rows[name] for name in names])
    tails = np.zeros((3, len(names)), np.float32)
    tails[1] = (lengths * np.linalg.norm(world[:, :3, 1], axis=1))[joint_rows]
    model = ModelPose(*split(world[joint_rows, None]))
    outline = Skeleton(names, parents, Pose(model.rotations, model.positions), tails)
    return Skeleton(names, parents, single_precision(to_local(outline, model)), tails), joint_rows


def single_precision(pose: Pose) -> Pose:
    rotations = quaternions.continuous(pose.rotations)
    return Pose(rotations.astype(np.float32, copy=False), pose.positions.astype(np.float32, copy=False))


def live_constraints(holder: Any) -> list[Any]:
    """The constraints that can act. One at zero influence counts, since a clip may key it."""
    return [constraint for constraint in holder.constraints if not constraint.mute]


def _is_plain(armature: Any) -> bool:
    """Whether it has no drivers or constraints, and every bone inherits in the usual way."""
    driven = any(each.animation_data and each.animation_data.drivers for each in (armature, armature.data))
    if driven or armature.constraints or any(map(live_constraints, armature.pose.bones)):
        return False
    bones = armature.data.bones
    return all(each.use_inherit_rotation and each.use_local_location and each.inherit_scale == "FULL" for each in bones)
