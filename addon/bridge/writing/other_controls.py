"""Where the controls of any other rig must be for its deforming bones to take a pose.

Here every bone is a joint. Each is keyed where the pose has it, except those that a constraint makes another bone obey:
IK targets, poles, look-at targets and copied bones go to where they ask for that pose.
"""

import numpy as np

from ....runtime.maths.arrays import Floats
from ..actions.matrices import directions, head, moved_to, undo_rigid
from ..rig.binding import Binding
from .mechanism import TRACKS, Constraint, Mechanism, copied, is_plain_copy


class OtherControls:
    def __init__(self, binding: Binding, mechanism: Mechanism, mapped: set[int]) -> None:
        """`mapped` holds the rows that play a part of the body, which never give way."""
        self._binding, self._mechanism = binding, mechanism
        self._named = {binding.rows[control]: binding.rows[bone] for control, bone in binding.controls.items()}
        self._fixed = (mapped | set(self._named.values())) - self._named.keys()
        self._children: list[list[int]] = [[] for _ in binding.names]
        for row in binding.order:
            self._children[binding.parents[row]].append(row)

    def solve(self, goals: Floats) -> tuple[list[int], Floats]:
        """From the joints' matrices, `(rows, F, 4, 4)`, to the bones to set, and theirs."""
        binding, poses = self._binding, goals.copy()
        settled = set(self._fixed)
        for row in binding.order:
            if row in self._named:
                self._move(row, goals[self._named[row]] @ binding.following(self._named[row], row), poses, settled)
                settled.add(row)
        for row in binding.order:
            if row in self._fixed or self._shapes_the_skin(row):
                self._satisfy(row, poses, settled, {row})
        return binding.order, poses

    def _shapes_the_skin(self, row: int) -> bool:
        return bool(self._mechanism.deforms[row]) or any(map(self._shapes_the_skin, self._children[row]))

    def _satisfy(self, row: int, poses: Floats, settled: set[int], visited: set[int]) -> None:
        """Move the targets of this bone's constraints, then theirs."""
        for constraint in self._mechanism.constraints[row]:
            for target, wanted in self._wishes(row, constraint, poses):
                leads_itself = self._mechanism.deforms[target] and self._mechanism.constraints[target]
                if target not in settled and target not in visited and not leads_itself:
                    self._move(target, wanted, poses, settled)
                    self._satisfy(target, poses, settled, visited | {target})

    def _move(self, row: int, wanted: Floats, poses: Floats, settled: set[int]) -> None:
        """With the machinery that hangs from it. Deforming bones stay where the pose has them."""
        move = wanted @ undo_rigid(poses[row])
        waiting = [row]
        while waiting:
            each = waiting.pop()
            poses[each] = move @ poses[each]
            waiting += [
                child for child in self._children[each] if not (self._mechanism.deforms[child] or child in settled)
            ]

    def _wishes(self, row: int, constraint: Constraint, poses: Floats) -> list[tuple[int, Floats]]:
        own, target = poses[row], poses[constraint.target]
        if is_plain_copy(constraint):
            return [(constraint.target, copied(constraint.kind, target, own))]
        chain = self._chain(row, constraint) if constraint.kind == "IK" else []
        if len(chain) > 1:
            tip = head(own) + own[:, :3, 1] * self._binding.lengths[row] * constraint.use_tail
            poles = [(constraint.pole, _pole(poses[chain[-1]], tip, poses[constraint.pole], constraint.pole_angle))]
            return [(constraint.target, moved_to(target, tip)), *(poles if constraint.pole else ())]
        if (chain or constraint.kind in TRACKS) and not constraint.along and constraint.use_tail:
            axis, sign = constraint.axis
            distance = np.linalg.norm(head(target) - head(own), axis=1, keepdims=True)
            return [(constraint.target, moved_to(target, head(own) + own[:, :3, axis] * sign * distance))]
        return []

    def _chain(self, row: int, constraint: Constraint) -> list[int]:
        """The rows of an IK constraint's chain, from the tip up."""
        chain = [row if constraint.use_tail else int(self._binding.parents[row])]
        while len(chain) != constraint.chain and self._binding.parents[chain[-1]] > 0:
            chain.append(int(self._binding.parents[chain[-1]]))
        return chain


def _pole(base: Floats, tip: Floats, pole: Floats, angle: float) -> Floats:
    """Blender turns a chain about the line to its tip until this axis of its first bone faces the pole."""
    line = directions(tip - head(base))
    facing = base[:, :3, 0] * np.cos(angle) + base[:, :3, 2] * np.sin(angle)
    facing = directions(facing - line * (facing * line).sum(axis=1, keepdims=True))
    offset = head(pole) - head(base)
    along = (offset * line).sum(axis=1, keepdims=True)
    reach = np.linalg.norm(tip - head(base), axis=1, keepdims=True)
    out = np.maximum(np.linalg.norm(offset - line * along, axis=1, keepdims=True), reach / 4)
    return moved_to(pole, head(base) + line * along + facing * out)
