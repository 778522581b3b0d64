"""The few tracks of a clip that a bake looks at."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import unwrap
from ....runtime.maths.arrays import Floats, Ints
from ....runtime.model.body import REFERENCE_LEG, SIDES, Body
from ....runtime.model.clip import Clip, Foot
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.model.skeleton import OBJECT, Skeleton
from ....runtime.posing.kinematics import to_model
from ..maths.rotations import heading_of, tilt_of
from ..posing.feet import BALL, HEEL, foot_points

_FEW_ROLES = 8  # with no more limb joints than this, the limbs are not known
FEET: tuple[Foot, Foot] = ("L", "R")
_TRACKED = ("root", "hips", "head", "left_foot", "right_foot", "left_toe", "right_toe")


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    """One joint over a clip, as a change from the standing pose."""

    positions: Floats  # (3, F)
    yaws: Floats  # (F,), unwrapped
    tilts: Floats  # (F,), degrees from upright


@dataclass(frozen=True, eq=False)
class Motion:
    rate: float
    size: float  # the body's, where a person is 1
    hips_height: float  # standing
    object: Track
    root: Track | None
    hips: Track
    head: Track  # the hips' own on a rig with no head
    feet: Floats  # (3 components, 3 points, 2 sides, F): heel, ankle and ball. No sides on a rig without feet.
    limbs: Floats  # (4, K, F): the local rotations of the spine, arms and legs

    @property
    def frames(self) -> int:
        return self.hips.yaws.size

    @property
    def has_feet(self) -> bool:
        return self.feet.shape[2] > 0

    @property
    def soles(self) -> Floats:
        """A view of heel and ball, `(3, 2, sides, F)`."""
        return self.feet[:, HEEL :: BALL - HEEL]

    @cached_property
    def limb_steps(self) -> Floats:
        """Degrees that each of `limbs` turns in each interval between frames."""
        return limb_turns(self.limbs[..., 1:], self.limbs[..., :-1])

    @property
    def sole_heights(self) -> Floats:
        """The height of the lower end of each foot, `(sides, F)`."""
        return np.minimum(self.feet[2, HEEL], self.feet[2, BALL])


def measure_motion(body: Body, clip: Clip) -> Motion:
    part = _tracked_part(body)
    joints = part.body.humanoid.joints
    # Double precision, since a long take is far from the origin and speeds are small differences.
    model = to_model(part.body.skeleton, _cut(clip.pose, part.joints).astype(float))
    has_feet = all(f"{side}_foot" in joints and side in body.soles for side in SIDES)
    feet = [foot_points(part.body, model, side) for side in SIDES if has_feet]
    top, root, hips, *head = _tracks(model, part)
    return Motion(
        rate=clip.rate,
        size=body.leg_length / REFERENCE_LEG,
        hips_height=max(float(part.standing[2, 2, 0]), body.leg_length / 2),
        object=top,
        root=root if "root" in joints else None,
        hips=hips,
        head=head[0] if "head" in joints else hips,
        feet=np.array(feet).transpose(1, 2, 0, 3).copy() if feet else np.zeros((3, 3, 0, clip.frames)),
        limbs=clip.pose.rotations.take(part.limbs, axis=1),
    )


def limb_turns(a: Floats, b: Floats) -> Floats:
    """Degrees between rotations. Coarser near 0 than `quaternions.angle_between`, and much cheaper."""
    return np.degrees(2 * np.arccos(np.minimum(abs(np.add.reduce(a * b)), 1)))


def measured_joints(body: Body) -> list[int]:
    """All that a bake depends on."""
    part = _tracked_part(body)
    return sorted({*part.joints.tolist(), *part.limbs.tolist(), *body.skeleton.parents[part.limbs].tolist()} - {-1})


@dataclass(frozen=True, eq=False)
class _Part:
    """A body cut down to the tracked joints and their ancestors, so that kinematics skips arms, fingers and faces."""

    body: Body
    tracked: Ints  # in that body: the object, root, hips and head
    upright: Floats  # undoes their standing rotations
    standing: Floats  # their positions
    joints: Ints  # in the whole skeleton
    limbs: Ints  # in the whole skeleton


@lru_cache(maxsize=4)
def _tracked_part(body: Body) -> _Part:
    whole, roles = body.skeleton, body.humanoid.joints
    ends = [roles[role] for role in _TRACKED if role in roles]
    kept = np.array(sorted({OBJECT, *ends, *(above for end in ends for above in whole.ancestors(end))}))

    parents = np.where(kept == OBJECT, -1, np.searchsorted(kept, whole.parents[kept]))
    skeleton = Skeleton(
        tuple(whole.names[joint] for joint in kept), parents, _cut(whole.rest, kept), whole.tails[:, kept]
    )
    rows = {role: int(np.searchsorted(kept, roles[role])) for role in _TRACKED if role in roles}
    part = replace(body, skeleton=skeleton, humanoid=replace(body.humanoid, joints=rows, spine=()))
    part = replace(part, standing=_cut(body.standing, kept))
    limbs = {*body.humanoid.spine, *(joint for role, joint in roles.items() if role not in ("root", "hips"))}
    # With few roles known, as on a quadruped, any bone may be the one that moves.
    limbs = limbs if len(limbs) > _FEW_ROLES else set(np.flatnonzero(whole.depths > 2).tolist())
    root = rows.get("root", OBJECT)
    hips = rows.get("hips", root)
    tracked, standing = np.array([OBJECT, root, hips, rows.get("head", hips)]), to_model(skeleton, part.standing)
    upright = quaternions.inverse(standing.rotations[:, tracked])
    return _Part(part, tracked, upright, standing.positions[:, tracked], kept, np.array(sorted(limbs), int))


def _cut(pose: Pose, joints: Ints) -> Pose:
    return Pose(pose.rotations.take(joints, axis=1), pose.positions.take(joints, axis=1))


def _tracks(model: ModelPose, part: _Part) -> list[Track]:
    turns = quaternions.multiply(model.rotations.take(part.tracked, axis=1), part.upright)
    positions = model.positions.take(part.tracked, axis=1) - part.standing
    yaws, tilts = unwrap(heading_of(turns)), tilt_of(turns)
    return [Track(positions[:, row], yaws[row], tilts[row]) for row in range(len(part.tracked))]
