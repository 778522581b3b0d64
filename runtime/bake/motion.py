"""The few tracks of a clip that a bake looks at."""

from dataclasses import dataclass, replace

import numpy as np

from ..maths import quaternions
from ..maths.angles import UP, heading_of, unwrap
from ..maths.arrays import Floats
from ..maths.vectors import angle_between
from ..model.body import SIDES, Body
from ..model.clip import Clip, Foot
from ..model.pose import ModelPose, Pose
from ..model.skeleton import OBJECT, Skeleton
from ..posing.feet import foot_points

FEET: tuple[Foot, Foot] = ("L", "R")
HUMAN_LEG = 0.85  # metres: lengths and speeds in this package are given for such a leg, and scale with the body


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    """One joint over a clip."""

    positions: Floats  # (3, F)
    yaws: Floats  # (F,), unwrapped; 0 as the body stands
    tilts: Floats  # (F,), degrees from upright


@dataclass(frozen=True, eq=False)
class Motion:
    rate: float
    size: float  # the body's, where a person is 1
    object: Track
    root: Track | None
    hips: Track
    head: Track | None
    feet: Floats  # (3 components, 3 points, 2 sides, F): heel, ankle and ball. No sides on a rig without feet.
    standing_hips: Floats  # (3,)

    @property
    def frames(self) -> int:
        return self.hips.yaws.size

    @property
    def has_feet(self) -> bool:
        return self.feet.shape[2] > 0


def measure_motion(body: Body, clip: Clip) -> Motion:
    joints = body.humanoid.joints
    sides = SIDES if all(f"{side}_foot" in joints and side in body.soles for side in SIDES) else ()
    wanted = [joints[role] for role in ("root", "hips", "head", "left_foot", "right_foot") if role in joints]
    # The standing pose rides along as a last column, so one pass of kinematics serves both.
    model, row_of = _chains_to_model(body.skeleton, clip.pose, body.standing, wanted)
    compact = replace(
        body, humanoid=replace(body.humanoid, joints={r: row_of[j] for r, j in joints.items() if j in row_of})
    )
    feet = [foot_points(compact, model, side)[..., :-1] for side in sides]
    hips = row_of[joints.get("hips", joints.get("root", OBJECT))]
    return Motion(
        rate=clip.rate,
        size=body.leg_length / HUMAN_LEG,
        object=_track(model, OBJECT),
        root=_track(model, row_of[joints["root"]]) if "root" in joints else None,
        hips=_track(model, hips),
        head=_track(model, row_of[joints["head"]]) if "head" in joints else None,
        feet=np.stack(feet, axis=2) if feet else np.zeros((3, 3, 0, clip.frames)),
        standing_hips=model.positions[:, hips, -1],
    )


def _chains_to_model(skeleton: Skeleton, pose: Pose, extra: Pose, ends: list[int]) -> tuple[ModelPose, dict[int, int]]:
    """Kinematics for some joints and their ancestors only, in double precision, and each one's row in the result."""
    joints = sorted({OBJECT, *ends, *(above for end in ends for above in skeleton.ancestors(end))})
    row_of = {joint: row for row, joint in enumerate(joints)}
    rotations = np.concatenate([pose.rotations[:, joints], extra.rotations[:, joints]], axis=2, dtype=float)
    positions = np.concatenate([pose.positions[:, joints], extra.positions[:, joints]], axis=2, dtype=float)
    depths = skeleton.depths[joints]
    parents = np.searchsorted(joints, skeleton.parents[joints])
    for depth in range(1, depths[-1] + 1):
        level = slice(*np.searchsorted(depths, [depth, depth + 1]))
        above = rotations[:, parents[level]]
        positions[:, level] = positions[:, parents[level]] + quaternions.rotate(above, positions[:, level])
        rotations[:, level] = quaternions.multiply(above, rotations[:, level])
    return ModelPose(rotations, positions), row_of


def _track(model: ModelPose, row: int) -> Track:
    turn = quaternions.multiply(model.rotations[:, row, :-1], quaternions.inverse(model.rotations[:, row, -1:]))
    tilts = angle_between(quaternions.rotate(turn, UP), UP[:, None])
    return Track(model.positions[:, row, :-1], unwrap(heading_of(turn)), tilts)
