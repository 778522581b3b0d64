"""A joint hierarchy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import AimstrideError, did_you_mean
from ..maths.arrays import Floats, Ints
from .pose import Pose

OBJECT = 0  # the joint that stands for the armature object, so that travel on it is no special case
OBJECT_NAME = ""  # no bone can have this name


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Rigid joints, with any scale folded into their positions.

    Joint 0 is the only one with no parent. A rig's joints are sorted by depth, so parents come first. Those of
    `Body.leader_hierarchy` keep the rig's numbers, and are not.
    """

    names: tuple[str, ...]
    parents: Ints  # (J,), -1 for joint 0
    rest: Pose  # one column
    tails: Floats  # (3, J): where each bone ends, in its own frame

    def __post_init__(self) -> None:
        count = len(self.names)
        if self.parents.shape != (count,) or self.rest.positions.shape != (3, count, 1):
            raise ValueError("names, parents and rest pose must agree on the number of joints")
        have_parents = np.all((self.parents[1:] >= 0) & (self.parents[1:] < count))
        if count == 0 or self.parents[0] != -1 or not have_parents or self.depths.max() >= count:
            raise ValueError("joints must hang from joint 0")

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def depths(self) -> Ints:
        return _depths(self.parents)

    @cached_property
    def levels(self) -> tuple[slice | Ints, ...]:
        """The joints at each depth below joint 0, for kinematics to run a level at a time. A slice is faster."""
        levels = (np.flatnonzero(self.depths == depth) for depth in range(1, self.depths.max() + 1))
        return tuple(slice(each[0], each[-1] + 1) if each[-1] - each[0] < len(each) else each for each in levels)

    @cached_property
    def _subtrees(self) -> tuple[Ints, ...]:
        members: list[list[int]] = [[joint] for joint in range(len(self))]
        for joint in np.argsort(-self.depths)[:-1]:
            members[self.parents[joint]] += members[joint]
        return tuple(np.array([top, *sorted(below)]) for top, *below in members)

    def subtree(self, joint: int) -> Ints:
        """The joint, then everything below it."""
        return self._subtrees[joint]

    def children(self, joint: int) -> list[int]:
        return np.flatnonzero(self.parents == joint).tolist()

    def ancestors(self, joint: int) -> list[int]:
        """From the parent up to joint 0."""
        found = []
        while (joint := int(self.parents[joint])) >= 0:
            found.append(joint)
        return found

    def line_to(self, joint: int) -> list[int]:
        """From joint 0 down to this one."""
        return [*self.ancestors(joint)[::-1], joint]

    def index(self, name: str) -> int:
        if name not in self.names:
            raise AimstrideError(f'the rig has no bone "{name}".{did_you_mean(name, self.names)}')
        return self.names.index(name)


def depth_order(parents: list[int]) -> list[int]:
    """The order that sorts joints by depth, given each one's parent (-1 for joint 0) in any order."""
    return np.argsort(_depths(np.array(parents)), kind="stable").tolist()


def _depths(parents: Ints) -> Ints:
    """Each round doubles how far up a joint has counted. In a circle of parents, it passes the number of joints."""
    depths, above = (parents >= 0).astype(int), np.maximum(parents, OBJECT)
    for _ in range(len(parents).bit_length()):
        depths, above = depths + depths[above], above[above]
    return depths
