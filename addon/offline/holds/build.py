"""A body's build, as far as a hold depends on it: the room that its trunk, head and arms take."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, UP
from ....runtime.maths.arrays import Floats, Ints
from ....runtime.maths.vectors import flattened, length, unit
from ....runtime.model.body import SIDES, Body, Limb, Side
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.model.skeleton import Skeleton
from ....runtime.posing.followers import rehung
from ..blockout.anatomy import Anatomy
from ..maths.rotations import to_matrix
from ..posing.measures import arm_length, neck_up, waist_up

REFERENCE_ARM = 0.55  # metres from shoulder to wrist. Lengths in this package are for such an arm, and scale with it
FEWEST_POINTS = 8  # of skin, that show a part's shape
STRAY = 0.005  # the share of a part's points that may stand out of it, as an aerial or a strand of hair does
# Half sizes across, fore and aft, and up, where there is no skin.
TRUNK, HEAD = np.array([0.15, 0.11, 0.17]), np.array([0.075, 0.095, 0.115])
CHEEK = 0.004  # by which a stock may press into the face and the neck
ARM_RADII = (0.02, 0.04, 0.05)  # the least, the usual and the most


def _sphere(count: int) -> Floats:
    """Evenly spread directions, `(3, count)`."""
    height, turn = 1 - (2 * np.arange(count) + 1) / count, np.arange(count) * np.pi * (3 - np.sqrt(5))
    ring = np.sqrt(1 - height * height)
    return np.array([ring * np.cos(turn), ring * np.sin(turn), height])


_NORMALS = np.hstack([np.eye(3), -np.eye(3), _sphere(58)])


@dataclass(frozen=True, eq=False)
class Skin:
    points: Floats  # (3, V) in character space, on the standing body, without anything that it holds
    joints: Ints  # (V,) the joint that moves each point most


@dataclass(frozen=True, eq=False)
class Solid:
    """A convex part of the body, which one joint carries."""

    joint: int
    extents: Floats  # from that joint along each of `_NORMALS`, standing

    def depths(self, offsets: Floats) -> Floats:
        """How far inside it points are, `(3, ...)` from its joint along the standing axes. Negative outside."""
        flat = offsets.reshape(3, -1)
        return (self.extents[:, None] - _NORMALS.T @ flat).min(axis=0).reshape(offsets.shape[1:])


class Build:
    """Points are in character space, standing. An arm that ends at its forearm is given a hand at its tip."""

    def __init__(self, body: Body, skin: Skin | None) -> None:
        self.rig, self.skin = body, skin
        for side in SIDES:
            if not {f"{side}_upper_arm", f"{side}_forearm"} <= body.humanoid.joints.keys():
                raise AimstrideError(f"a hold needs two arms, and no {side} arm was found. Name its bones under Rig.")
        self.anatomy = Anatomy(rehung(body))
        self.handless = [side for side in SIDES if body.humanoid.arm(side) is None]
        for side in self.handless:
            self.anatomy = Anatomy(self._with_hand(side))
        self.body, self.standing = self.anatomy.body, self.anatomy.standing
        self.arms: dict[Side, Limb] = {side: arm for side in SIDES if (arm := self.body.humanoid.arm(side))}
        self.arm_lengths = {side: arm_length(self.body, self.standing, side) for side in self.arms}
        self.size = min(self.arm_lengths.values()) / REFERENCE_ARM
        left, right = (self.body.skeleton.ancestors(arm.upper) for arm in self.arms.values())
        shared = [joint for joint in left if joint in right]
        self.chest = next((joint for joint in shared if joint in self.body.humanoid.spine), shared[0])
        self.head = self.body.humanoid.joints.get("head")
        self.neck_up = neck_up(self.body, self.chest, self.head)

    def at(self, joints: int | list[int]) -> Floats:
        return self.standing.positions[:, joints, 0]

    def skin_of(self, joints: Ints | list[int]) -> Floats | None:
        """The points that these joints move, if there are enough to show a shape."""
        if self.skin is None:
            return None
        points = self.skin.points[:, np.isin(self.skin.joints, joints)]
        return points if points.shape[1] >= FEWEST_POINTS else None

    def carried(self, model: ModelPose, joint: int, point: Floats) -> Floats:
        """Where a point of the standing body goes with a joint, `(3, N)`."""
        return model.positions[:, joint] + quaternions.rotate(
            self.anatomy.turn_of(model, joint), point - self.at(joint)
        )

    def depths(self, model: ModelPose, solid: Solid, points: Floats) -> Floats:
        """How far inside a solid of the posed body the points `(3, P, N)` are."""
        undo = to_matrix(self.anatomy.turn_of(model, solid.joint))
        return solid.depths(np.einsum("ijn,ipn->jpn", undo, points - model.positions[:, solid.joint, None]))

    def front(self, x: float, z: float) -> Floats:
        """The point of the trunk that is seen from straight ahead at this place."""
        depths = np.linspace(-1.0, 0.2, 480) * self.size + self.at(self.chest)[1]
        line = np.array([np.full_like(depths, x), depths, np.full_like(depths, z)])
        inside = np.max([solid.depths(line - self.at(solid.joint)[:, None]) for solid in self.trunk], axis=0)
        return line[:, np.argmax(inside >= min(0.0, inside.max() - 0.01 * self.size))]

    @cached_property
    def shoulders(self) -> Floats:
        """The point midway between them."""
        return self.at([arm.upper for arm in self.arms.values()]).mean(axis=1)

    @cached_property
    def waist(self) -> tuple[int, Floats]:
        """The joint that carries the belt, and the belt's middle."""
        hips = self.body.humanoid.joints.get("hips", self.chest)
        legs = [leg.upper for leg in self.body.humanoid.legs()]
        seat = self.at(legs).mean(axis=1) if legs else self.shoulders - UP * 0.5 * self.size
        return hips, seat + 0.2 * (self.shoulders - seat)

    @cached_property
    def trunk(self) -> list[Solid]:
        """The chest, the belly and the pelvis. They overlap, so that a bent trunk has no gaps."""
        humanoid, (hips, belt) = self.body.humanoid, self.waist
        limbs = [limb.upper for limb in (*self.arms.values(), *humanoid.legs())]
        apart = self.anatomy.below(*limbs, *self.neck_up[:1])
        collars = [joint for joint in humanoid.either("shoulder") if joint in apart]  # that hang from the neck
        points = self.skin_of([*np.setdiff1d(np.arange(len(self.body.skeleton)), apart), *collars])
        rise, solids = self.shoulders - belt, []
        middle = spine[(len(spine) - 1) // 2] if (spine := waist_up(self.body)) else self.chest
        for joint, low, high in ((self.chest, 0.45, 1.15), (middle, 0.1, 0.65), (hips, -0.35, 0.25)):
            part = (belt + rise * (low + high) / 2)[:, None] + _NORMALS * TRUNK[:, None] * self.size
            if points is not None:
                share = (points[2] - belt[2]) / max(rise[2], 1e-3)
                within = (low <= share) & (share <= high)
                part = points[:, within] if within.sum() >= FEWEST_POINTS else part
            solids.append(self._solid(joint, part))
        return solids

    @cached_property
    def solids(self) -> list[Solid]:
        """The trunk, the neck and the head."""
        if self.head is None:
            return self.trunk
        points = self.skin_of(self.body.skeleton.subtree(self.head))
        if points is None:
            middle = self.at(self.head) + (0.07 * UP + 0.005 * FORWARD) * self.size
            points = middle[:, None] + _NORMALS * HEAD[:, None] * self.size
        head, neck = self._solid(self.head, points), self.skin_of(self.neck_up[:-1])
        necks = [] if neck is None else [self._solid(self.neck_up[0], neck)]
        return [*self.trunk, *(replace(each, extents=each.extents - CHEEK * self.size) for each in (*necks, head))]

    @cached_property
    def arm_radius(self) -> float:
        arm, (least, usual, most) = self.arms["right"], np.array(ARM_RADII) * self.size
        points = self.skin_of(np.setdiff1d(self.anatomy.below(arm.lower), self.anatomy.below(arm.end)))
        if points is None:
            return float(usual)
        across = flattened(points - self.at([arm.lower]), unit(self.at(arm.end) - self.at(arm.lower)))
        return float(np.clip(np.median(length(across)), least, most))

    def _solid(self, joint: int, points: Floats) -> Solid:
        return Solid(joint, np.quantile(_NORMALS.T @ (points - self.at([joint])), 1 - STRAY, axis=1))

    def _with_hand(self, side: Side) -> Body:
        body, model = self.anatomy.body, self.anatomy.standing
        skeleton, roles = body.skeleton, body.humanoid.joints
        forearm = roles[f"{side}_forearm"]
        elbow, undo = model.positions[:, forearm], quaternions.inverse(model.rotations[:, forearm])
        tip: Floats = unit(skeleton.tails[:, [forearm]]) * length(
            elbow - model.positions[:, roles[f"{side}_upper_arm"]]
        )
        if (points := self.skin_of(skeleton.subtree(forearm))) is not None:
            far = length(points - elbow) > 0.7 * length(points - elbow).max()
            tip = quaternions.rotate(undo, points[:, far].mean(axis=1, keepdims=True) - elbow)

        def extended(pose: Pose) -> Pose:
            return Pose(
                np.hstack([pose.rotations, quaternions.identity(1, 1)]), np.hstack([pose.positions, tip[:, None]])
            )

        names, parents = (*skeleton.names, f"{side} hand"), np.append(skeleton.parents, forearm)
        longer = Skeleton(names, parents, extended(skeleton.rest), np.hstack([skeleton.tails, 0.1 * tip]))
        humanoid = replace(body.humanoid, joints={**roles, f"{side}_hand": len(skeleton)})
        return replace(body, skeleton=longer, humanoid=humanoid, standing=extended(body.standing))
