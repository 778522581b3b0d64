"""A rig's constraints as plain data, and where they put the bones between its controls.

A control is keyed relative to its parent, which is often machinery. Asking Blender where that is would take one
evaluation of every frame for each level of controls. So the few kinds of constraint that carry controls are worked out
here, for all frames at once, and the result is then checked against Blender.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....runtime.maths.arrays import Bools, Floats
from ..actions.matrices import aimed_at, blended, head, moved_to, undo_rigid
from ..rig.binding import Binding, live_constraints

COPIES = ("COPY_TRANSFORMS", "COPY_ROTATION", "COPY_LOCATION")
TRACKS = ("DAMPED_TRACK", "STRETCH_TO", "TRACK_TO")
_GLOBAL = ("WORLD", "POSE")


@dataclass(frozen=True, slots=True)
class Constraint:
    kind: str
    target: int  # a row
    influence: float
    local: bool  # works on bones' own channels, not on where they are
    whole: bool  # replaces every axis, with none inverted
    along: float = 0.0  # from the target's head to its tail
    axis: tuple[int, int] = (1, 1)  # that tracks: which, and its sign
    chain: int = 0
    use_tail: bool = True
    pole: int = 0
    pole_angle: float = 0.0


@dataclass(frozen=True, eq=False)
class Mechanism:
    constraints: list[list[Constraint]]  # for each row, those that are on and aim at this rig's own bones
    deforms: Bools
    hinged: Bools  # does not inherit rotation
    unaligned: Bools  # its location is along its parent's axes


def read_mechanism(evaluated: Any, binding: Binding) -> Mechanism:
    """The constraints of an evaluated rig, whose drivers have set the influences."""
    posed = list(evaluated.pose.bones)
    constraints = [
        [found for each in live_constraints(bone) if (found := _read(each, evaluated, binding.rows))] for bone in posed
    ]
    flags = np.array(
        [[each.bone.use_deform, each.bone.use_inherit_rotation, each.bone.use_local_location] for each in posed]
    )
    deforms, inherits, aligned = np.concatenate([[[False, True, True]], flags]).T
    return Mechanism([[], *constraints], deforms, ~inherits, ~aligned)


def _read(constraint: Any, rig: Any, rows: Mapping[str, int]) -> Constraint | None:
    def row_of(holder: Any, prefix: str = "") -> int:
        target = getattr(holder, f"{prefix}target", None)
        mine = target is not None and target.name == rig.name
        return rows.get(getattr(holder, f"{prefix}subtarget", ""), 0) if mine else 0

    aim = max(getattr(constraint, "targets", ()), key=lambda each: each.weight, default=constraint)
    if constraint.influence < 1e-4 or getattr(aim, "weight", 1) <= 0 or not row_of(aim):
        return None
    axes = [getattr(constraint, f"use_{axis}", 1) and not getattr(constraint, f"invert_{axis}", 0) for axis in "xyz"]
    replaces = getattr(constraint, "mix_mode", "REPLACE") == "REPLACE" and not getattr(constraint, "use_offset", 0)
    track = getattr(constraint, "track_axis", "TRACK_Y")
    return Constraint(
        constraint.type,
        row_of(aim),
        constraint.influence,
        local=constraint.owner_space not in _GLOBAL or constraint.target_space not in _GLOBAL,
        whole=all(axes) and replaces,
        along=getattr(constraint, "head_tail", 0.0),
        axis=("XYZ".index(track[-1]), -1 if "NEGATIVE" in track else 1),
        chain=getattr(constraint, "chain_count", 0),
        use_tail=getattr(constraint, "use_tail", True),
        pole=row_of(constraint, "pole_"),
        pole_angle=getattr(constraint, "pole_angle", 0.0),
    )


class Machinery:
    """Where each bone ends up, `(F, 4, 4)` in the armature's space, once the bones in `placed` are where they say.

    Every other bone has its channels at rest.
    """

    def __init__(self, binding: Binding, mechanism: Mechanism, placed: Mapping[int, Floats], frames: int) -> None:
        self._binding, self._mechanism, self._placed = binding, mechanism, placed
        self._poses: dict[int, Floats] = {0: np.tile(np.eye(4), (frames, 1, 1))}

    def pose(self, row: int) -> Floats:
        if row not in self._poses:
            self._poses[row] = self._poses[0] @ self._binding.rests[row]  # what a cycle of constraints gets
            self._poses[row] = self._work_out(row)
        return self._poses[row]

    def _unposed(self, row: int) -> Floats:
        binding = self._binding
        carried = self.pose(binding.parents[row]) @ binding.rest_offsets[row]
        return moved_to(self._poses[0] @ binding.rests[row], head(carried)) if self._mechanism.hinged[row] else carried

    def _work_out(self, row: int) -> Floats:
        if row in self._placed:
            return self._placed[row]
        pose = unposed = self._unposed(row)
        constraints = self._mechanism.constraints[row]
        # Nothing before a full copy has any say.
        start = max((index for index, each in enumerate(constraints) if _is_full_copy(each)), default=0)
        for constraint in constraints[start:]:
            if (wanted := self._constrained(constraint, pose, unposed)) is not None:
                pose = blended(pose, wanted, constraint.influence)
        return moved_to(pose, head(unposed)) if self._binding.connected[row] and constraints else pose

    def _constrained(self, constraint: Constraint, pose: Floats, unposed: Floats) -> Floats | None:
        kind, row = constraint.kind, constraint.target
        if constraint.local:
            if kind not in COPIES or not constraint.whole or row not in self._placed:
                return None
            return copied(kind, pose, unposed @ undo_rigid(self._unposed(row)) @ self.pose(row))
        if kind == "ARMATURE":
            return self.pose(row) @ undo_rigid(self._binding.rests[row]) @ pose
        if kind in TRACKS and constraint.axis == (1, 1):
            target = self.pose(row)
            return aimed_at(pose, head(target) + target[:, :3, 1] * constraint.along * self._binding.lengths[row])
        return copied(kind, pose, self.pose(row)) if kind in COPIES and constraint.whole else None


def _is_full_copy(constraint: Constraint) -> bool:
    return constraint.kind == "COPY_TRANSFORMS" and constraint.influence > 0.9999 and is_plain_copy(constraint)


def is_plain_copy(constraint: Constraint) -> bool:
    return constraint.kind in COPIES and constraint.whole and not constraint.local and not constraint.along


def copied(kind: str, own: Floats, other: Floats) -> Floats:
    """`own`, with what a constraint of that kind copies taken from `other`."""
    if kind == "COPY_TRANSFORMS":
        return other
    return moved_to(other, head(own)) if kind == "COPY_ROTATION" else moved_to(own, head(other))
