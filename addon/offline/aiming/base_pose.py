"""What a base pose shows: where the barrel is, which hand holds it, and what the other hand does."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ....runtime.compile.joints import leg_joints
from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, UP
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import angle_between, flattened, length
from ....runtime.model.body import ALONG, SIDES, Attachment, Body, Side, other
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.model.skeleton import OBJECT
from ....runtime.posing.kinematics import point_on, ray_of, to_model
from ..maths.rotations import heading_of
from ..posing.measures import arm_length, eye_point, from_standing, in_joint, waist_up
from .settings import AimSettings, Axis

SUPPORT_DISTANCE = 0.25  # metres between the hands
# These are in arm lengths.
TOUCHING = 0.12  # from the hand to the weapon's mesh
PALM = 0.15  # past the wrist
SIGHTED = 0.24  # from the eye to the barrel's line
CARRIED = 0.6  # from the hand to a weapon bone that does not hang from it
STRETCH = 0.05  # past a straight arm, that the shoulder can make up

CROOKED = 50.0  # degrees off straight ahead, past which the muzzle's axis is in doubt
BACKWARD = 125.0  # and past which no arm could bring it round
SIDEWAYS = 80.0  # degrees of the hips, past which a stance is more than bladed
AXES: dict[Axis, tuple[int, int, int]] = {
    "+Y": (0, 1, 0), "-Y": (0, -1, 0), "+X": (1, 0, 0), "-X": (-1, 0, 0), "+Z": (0, 0, 1), "-Z": (0, 0, -1),
}  # fmt: skip
_SIGHTS = re.compile(r"(?<![A-Z])ADS(?![A-Z][A-Z])|(?<![A-Za-z])[aA]ds(?![a-z])|Ads(?![a-z])|(?i:sight|scope)")


@dataclass(frozen=True, eq=False)
class BaseAim:
    muzzle: Attachment
    side: Side | None  # None where a chain aims, not a hand
    chain: tuple[int, ...] = ()
    grip: Attachment | None = None
    ads: bool = False
    weapon: Floats | None = None  # points on its mesh, (3, V), in the frame of the muzzle's joint
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    has_muzzle: bool = False


def find_base_aim(
    body: Body,
    base: Pose,
    settings: AimSettings,
    muzzle: Attachment | None = None,
    weapon: Floats | None = None,
    socket: Attachment | None = None,
) -> BaseAim:
    """How the base pose holds and aims its weapon.

    `muzzle` is as the rig has it, before `muzzle_axis`. `weapon` is points on its mesh, in character space.
    `socket` is what `settings.grip` names.
    """
    model = to_model(body.skeleton, base)
    has_muzzle = muzzle is not None
    warnings = () if muzzle is None else _doubts(model, muzzle, settings)
    muzzle = muzzle and _along(muzzle, settings.muzzle_axis)
    side = None if settings.chain else weapon_side(body, model, settings, muzzle)
    if side is None:
        chain = _named_chain(body, settings, muzzle) if settings.chain else _mount_chain(body, settings, muzzle)
        bones = ", ".join(body.skeleton.names[joint] for joint in chain)
        muzzle = muzzle or _ahead_from(model, chain[-1])
        return BaseAim(muzzle, None, chain, notes=(f"by {bones}",), warnings=warnings, has_muzzle=has_muzzle)

    if muzzle and off_ahead(model, muzzle) > BACKWARD:
        raise AimstrideError(warnings[0])
    warnings = warnings or _turned_away(body, model)
    muzzle = muzzle or _ahead_from(model, _arm_end(body, side))
    grip, why = _grip(body, model, settings, side, muzzle, weapon, socket)
    ads = False
    if "head" in body.humanoid.joints:
        gap = _eye_from_barrel(body, model, side, muzzle)
        sighted = gap < SIGHTED * arm_length(body, model, side)
        ads = settings.stance == "ads" or (
            settings.stance == "auto" and bool(sighted or _SIGHTS.search(settings.action))
        )
        if ads and has_muzzle and not sighted:
            warnings += (
                f"it aims down the sights, but in the base pose the eye is about {gap * 100:.0f} cm from the barrel's "
                'line, and every pose keeps that gap. Bring the weapon to the eye, or set stance to "hip".',
            )
    notes = (f"{'down the sights' if ads else 'from the hip'} with the {side} hand", why)
    points = None if weapon is None else in_joint(model, muzzle.joint, weapon)
    return BaseAim(muzzle, side, (), grip, ads, points, notes, warnings, has_muzzle)


def weapon_side(body: Body, model: ModelPose, settings: AimSettings, muzzle: Attachment | None) -> Side | None:
    """The side whose arm carries the muzzle, or None."""
    joints, skeleton = body.humanoid.joints, body.skeleton
    armed = [side for side in SIDES[::-1] if f"{side}_upper_arm" in joints]
    if not armed or not body.humanoid.upright:
        return None
    if settings.hand != "auto":
        if settings.hand not in armed:
            raise AimstrideError(f"the rig has no {settings.hand} arm. Name its bones under Rig, or use the other.")
        armed = [settings.hand]
    if muzzle is None:
        return armed[0]
    line = {muzzle.joint, *skeleton.ancestors(muzzle.joint)}
    for side in SIDES:
        if not line.isdisjoint(joints.get(f"{side}_{part}") for part in ("upper_arm", "hand")):
            if side not in armed:
                raise AimstrideError(
                    f'the muzzle "{settings.muzzle}" follows the {side} arm, but hand is "{settings.hand}". '
                    'Set hand to "auto", or parent the weapon to the other hand.'
                )
            return side
    # A weapon bone may hang from the root or the chest, and be animated to stay in the hand.
    trunk = {each for joint in joints.values() for each in (joint, *skeleton.ancestors(joint))}
    if line <= trunk or not line.isdisjoint([*leg_joints(body), joints.get("head")]):
        return None
    branch = model.positions[:, sorted(line - trunk), 0]
    for side in armed:
        arm = body.humanoid.arm(side)
        if arm and length(branch - model.positions[:, arm.end]).min() < CARRIED * arm_length(body, model, side):
            return side
    return None


def _along(muzzle: Attachment, axis: Axis) -> Attachment:
    turn = quaternions.between(ALONG, np.array(AXES[axis], float))
    return Attachment(muzzle.joint, quaternions.multiply(muzzle.rotation, turn), muzzle.position)


def _doubts(model: ModelPose, muzzle: Attachment, settings: AimSettings) -> tuple[str, ...]:
    off = {axis: off_ahead(model, _along(muzzle, axis)) for axis in AXES}
    if off[settings.muzzle_axis] < CROOKED:
        return ()
    best = min(off, key=lambda axis: off[axis])
    return (
        f"in the base pose the muzzle's {settings.muzzle_axis} axis points {off[settings.muzzle_axis]:.0f}° away from "
        f'straight ahead. If the barrel runs along its {best} axis ({off[best]:.0f}°), set muzzle_axis to "{best}" '
        f"(--muzzle-axis={best}); if not, pick a base pose that aims ahead.",
    )


def off_ahead(model: ModelPose, muzzle: Attachment) -> float:
    """Degrees between the barrel and straight ahead, in the first column."""
    return float(angle_between(ray_of(model, muzzle)[1][:, 0], FORWARD))


def _turned_away(body: Body, model: ModelPose) -> tuple[str, ...]:
    hips = body.humanoid.joints.get("hips")
    heading = 0 if hips is None else abs(float(heading_of(from_standing(body, model, hips))[0]))
    if heading < SIDEWAYS:
        return ()
    return (
        f"in the base pose the hips face {heading:.0f}° away from the rig's facing, which the angles count from. "
        "Pick a base pose that faces ahead, or set the facing under Rig.",
    )


def _ahead_from(model: ModelPose, joint: int) -> Attachment:
    ahead = quaternions.about(UP, 180.0)
    rotation = quaternions.multiply(quaternions.inverse(model.rotations[:, joint, 0]), ahead)
    return Attachment(joint, rotation, np.zeros(3, np.float32))


def _arm_end(body: Body, side: Side) -> int:
    joints = body.humanoid.joints
    return next(joints[role] for part in ("hand", "forearm", "upper_arm") if (role := f"{side}_{part}") in joints)


def _named_chain(body: Body, settings: AimSettings, muzzle: Attachment | None) -> tuple[int, ...]:
    skeleton = body.skeleton
    chain = sorted({skeleton.index(name) for name in settings.chain} - {OBJECT})
    if not chain:
        raise AimstrideError("the chain names no bone. Pick its bones, or remove its empty rows.")
    if strays := [joint for joint in chain[:-1] if joint not in skeleton.ancestors(chain[-1])]:
        raise AimstrideError(
            f'"{skeleton.names[chain[-1]]}" does not hang from "{skeleton.names[strays[0]]}", so they are not a '
            "chain. Name bones that lead from the base out to the barrel."
        )
    if muzzle and muzzle.joint not in skeleton.subtree(chain[-1]):
        raise AimstrideError(
            f'the muzzle "{settings.muzzle}" does not follow "{skeleton.names[chain[-1]]}", the end of the chain. '
            "Parent it to that bone, or end the chain at a bone that carries it."
        )
    return tuple(chain)


def _mount_chain(body: Body, settings: AimSettings, muzzle: Attachment | None) -> tuple[int, ...]:
    """For a weapon that is mounted on the back, the chest or the head: the bones from the waist up to it."""
    skeleton = body.skeleton
    if muzzle is None:
        raise AimstrideError(
            "the rig has no arm like a person's to aim with. Name its arm bones under Rig, or for a turret or mech "
            "name the bones that aim as the aim set's chain (--chain)."
        )
    line = skeleton.line_to(muzzle.joint)
    waist = next((place for place, joint in enumerate(line) if joint in waist_up(body)), None)
    if waist is None or not body.humanoid.upright:
        above = f" The bones down to it: {', '.join(skeleton.names[joint] for joint in line[1:])}." if line[2:] else ""
        raise AimstrideError(
            f'the muzzle "{settings.muzzle}" does not follow a person\'s arm or back. Parent it to the weapon '
            f"hand, or for a turret or mech name the bones that aim as the aim set's chain (--chain).{above}"
        )
    return tuple(line[waist:])


def _grip(
    body: Body,
    model: ModelPose,
    settings: AimSettings,
    side: Side,
    muzzle: Attachment,
    weapon: Floats | None,
    socket: Attachment | None,
) -> tuple[Attachment | None, str]:
    arm, support = body.humanoid.arm(side), body.humanoid.arm(other(side))
    name = f"the {other(side)} hand"
    if arm is None or support is None or muzzle.joint in (arm.upper, *_between(body, arm.upper, arm.end)):
        if settings.hands == "two" or (socket and settings.hands == "auto"):
            raise AimstrideError('two hands need two whole arms, and a weapon in the hand. Set hands to "one".')
        return None, "the other arm is free"
    wrist = model.positions[:, support.end]
    apart = float(length(wrist - model.positions[:, arm.end])[0])
    touching = socket is not None or (weapon is not None and _touches(body, model, other(side), weapon))
    if settings.hands == "one" or (settings.hands == "auto" and apart > SUPPORT_DISTANCE and not touching):
        return None, f"{name} is free ({apart * 100:.0f} cm away)"
    if socket is not None:
        wrist, reach = ray_of(model, socket)[0], arm_length(body, model, other(side))
        if (lacking := float(length(wrist - model.positions[:, support.upper])[0]) - reach) > STRETCH * reach:
            raise AimstrideError(
                f'the grip "{settings.grip}" is {lacking * 100:.0f} cm out of {name}\'s reach. '
                "Move it back along the weapon, or bring the weapon nearer in the base pose."
            )
    return replace(posed_grip(body, model, side), position=in_joint(model, arm.end, wrist)[:, 0]), f"{name} supports"


def posed_grip(body: Body, model: ModelPose, side: Side) -> Attachment:
    """The other hand, in the frame of the weapon hand on `side`, in the first column."""
    hand, support = (body.humanoid.joints[f"{each}_hand"] for each in (side, other(side)))
    rotation = quaternions.multiply(quaternions.inverse(model.rotations[:, hand, 0]), model.rotations[:, support, 0])
    return Attachment(hand, rotation, in_joint(model, hand, model.positions[:, support, 0]))


def _between(body: Body, upper: int, hand: int) -> list[int]:
    """The arm's joints that the hand does not carry."""
    return np.setdiff1d(body.skeleton.subtree(upper), body.skeleton.subtree(hand)).tolist()


def _touches(body: Body, model: ModelPose, side: Side, weapon: Floats) -> bool:
    hand, reach = body.humanoid.joints[f"{side}_hand"], arm_length(body, model, side)
    tail = body.skeleton.tails[:, hand]
    palm = point_on(model, hand, tail * (PALM * reach / max(float(length(tail)), 1e-6)))
    points = np.concatenate([model.positions[:, body.skeleton.subtree(hand), 0], palm], axis=1)
    return bool(weapon.size and length(points[:, :, None] - weapon[:, None]).min() < TOUCHING * reach)


def _eye_from_barrel(body: Body, model: ModelPose, side: Side, muzzle: Attachment) -> float:
    """Metres from the barrel's line to an eye that is placed by proportion."""
    origin, barrel = ray_of(model, muzzle)
    return float(length(flattened(eye_point(body, model, side) - origin, barrel))[0])
