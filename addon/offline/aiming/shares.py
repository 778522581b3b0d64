"""Which bones turn, each one's part of the turn, and how far it may go."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ....runtime.compile.joints import leg_joints
from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.maths.angles import aim_rotation, yaw_rotation
from ....runtime.maths.arrays import Floats
from ....runtime.model.body import Body
from ....runtime.model.skeleton import OBJECT
from ..posing.measures import waist_up
from .settings import AimSettings

# Parts of the (yaw, pitch). Shoulders and arms take what is left.
SPINE = (0.8, 0.47)
PELVIS = (0.28, 0.12)
SPINE_OVER_PELVIS = (0.55, 0.38)
STOOP = 1.2  # a back bends this much further forward than backward
WIDE = 100.0  # degrees of yaw that a spine manages alone


@dataclass(frozen=True, eq=False)
class Trunk:
    """The bones that turn before the arms do, from the lowest up."""

    joints: tuple[int, ...]
    shares: Floats  # (2, joints): of the yaw, and of the pitch
    pelvis: int | None = None  # set if it turns, and so the legs must keep the feet in place
    stoop: float = 1.0  # multiplies the shares of a downward pitch


def find_trunk(body: Body, settings: AimSettings, widest_yaw: float) -> Trunk:
    skeleton, humanoid, legs = body.skeleton, body.humanoid, leg_joints(body)
    arms, spine = humanoid.either("upper_arm"), list(waist_up(body))
    if not legs and "left_foot" not in humanoid.joints:  # first-person arms turn as one piece with the view
        collars = set(humanoid.either("shoulder"))
        common = set.intersection(*(set(skeleton.ancestors(joint)) for joint in arms)) - {OBJECT} - collars
        joints = spine or sorted(common)
        return Trunk(tuple(joints), shares_of(body, settings, joints, _spread(len(joints), (1.0, 1.0))))

    hips = humanoid.joints.get("hips")
    named = hips is not None and skeleton.names[hips] in {*settings.yaw_shares, *settings.pitch_shares}
    free = settings.pelvis == "free" or (settings.pelvis == "auto" and (widest_yaw > WIDE or not spine or named))
    stoop = 1.0 if settings.pitch_shares else STOOP
    if hips is None or not free or not legs:
        return Trunk(tuple(spine), shares_of(body, settings, spine, _spread(len(spine), SPINE)), None, stoop)
    defaults = np.column_stack([PELVIS, _spread(len(spine), SPINE_OVER_PELVIS)])
    return Trunk((hips, *spine), shares_of(body, settings, [hips, *spine], defaults), hips, stoop)


def named_shares(body: Body, settings: AimSettings, joints: Sequence[int]) -> Floats:
    """`(2, joints)`, NaN where the user gave none."""
    names = [body.skeleton.names[joint] for joint in joints]
    tables = settings.yaw_shares, settings.pitch_shares
    return np.array([[table.get(name, np.nan) for name in names] for table in tables])


def shares_of(body: Body, settings: AimSettings, joints: Sequence[int], defaults: Floats) -> Floats:
    """The user's shares, with defaults for the rest, which shrink to keep the sum within 1."""
    named = named_shares(body, settings, joints)
    given, others = np.nan_to_num(named), np.where(np.isnan(named), defaults, 0)
    taken = given.sum(axis=1, keepdims=True)
    room = np.clip((1 - taken) / np.maximum(others.sum(axis=1, keepdims=True), 1e-9), 0, 1)
    return given / np.maximum(taken, 1) + others * room


def joint_limits(body: Body, settings: AimSettings, chain: Sequence[int] = ()) -> Floats:
    """Degrees from the base pose, `(J,)`. A named chain is machinery, which has only the limits that it is given."""
    humanoid = body.humanoid
    limits = np.full(len(body.skeleton), settings.joint_limit)
    if leg_joints(body):
        limits[list(humanoid.spine)] = min(settings.spine_limit, settings.joint_limit)
    for collar in humanoid.either("shoulder"):
        if body.skeleton.parents[collar] in humanoid.spine:
            limits[collar] = min(settings.shoulder_limit, settings.joint_limit)
    limits[list(chain)] = 180.0
    for name, limit in settings.limits.items():
        limits[body.skeleton.index(name)] = limit
    return limits


def check_bones(body: Body, settings: AimSettings, sharing: Sequence[int]) -> None:
    """Refuse a share for a bone that is missing, or that could not take one."""
    names = body.skeleton.names
    tables: tuple[Mapping[str, float], ...] = settings.yaw_shares, settings.pitch_shares
    for name, share in (item for table in tables for item in table.items()):
        if body.skeleton.index(name) not in sharing and share > 0:
            listed = ", ".join(names[joint] for joint in sharing)
            raise AimstrideError(f'"{name}" cannot take a share of the aim. The bones that can are: {listed}.')


def within(steps: Floats, limits: Floats) -> Floats:
    """Shorten each joint's yaw and pitch, `(2, joints, N)`, to its limit."""
    return steps * np.minimum(1, limits[:, None] / np.maximum(np.hypot(*steps), 1e-9))


def turn_by(angles: Floats, facing: float) -> Floats:
    """Pitch about the right-hand axis of something whose yaw is `facing`, and then yaw."""
    return quaternions.multiply(aim_rotation(facing + angles[0], angles[1]), yaw_rotation(-facing))


def _spread(count: int, totals: tuple[float, float]) -> Floats:
    """A back twists most in the chest, and bends evenly."""
    weights = np.array([np.linspace(0.8, 1.2, count), np.ones(count)])
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9) * np.array(totals)[:, None]
