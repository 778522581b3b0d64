"""A body's poses with a gun: from the hip, down the sights, crouched and lowered."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ....runtime.compile.mirror import mirror_image
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length, unit
from ....runtime.model.body import Attachment, Body, Side
from ....runtime.model.pose import Pose
from ....runtime.posing.kinematics import ray_of
from ..blockout.settings import BlockoutSettings
from ..blockout.stance import CROUCH_LEAN, UpperBodyPose, ready_stance
from ..guns.gun import Gun
from .build import Build, Skin
from .eye import aiming_eye
from .fingers import Curls, grasp_grip, grasp_support
from .fitting import BARREL, MOST_DEPTH, ON_HANDGUARD, Goal, HoldFitter
from .hands import Placed
from .posture import LEVEL, HoldPosture, Row

PoseName = Literal["hip", "ads", "crouch", "lowered"]

# What a shooter does, before the body and the gun have their say.
_LONG = {
    Row.BLADE: 33.0, Row.LEAN: 4.0, Row.COLLAR_AHEAD: 4.0, Row.COLLAR_UP: -3.0, Row.FAR_COLLAR_AHEAD: 10.0,
    Row.NECK_AHEAD: 4.0, Row.HEAD_DOWN: 2.0, Row.OUT: 0.11, Row.AHEAD: 0.3, Row.UP: -0.16, Row.ELBOW: 30.0,
    Row.FAR_ELBOW: 22.0, Row.PALM_ROLL: 22.0, Row.PALM_SKEW: 48.0,
}  # fmt: skip
_PISTOL = {
    Row.BLADE: 6.0, Row.LEAN: 4.0, Row.COLLAR_AHEAD: 8.0, Row.COLLAR_UP: -3.0, Row.FAR_COLLAR_AHEAD: 10.0,
    Row.NECK_AHEAD: 4.0, Row.HEAD_DOWN: 2.0, Row.OUT: 0.05, Row.AHEAD: 0.44, Row.UP: -0.1, Row.ELBOW: 25.0,
    Row.FAR_ELBOW: 25.0,
}  # fmt: skip
_SHOULDERED = {
    Row.LEAN: 9.0, Row.COLLAR_UP: 6.0, Row.COLLAR_AHEAD: 10.0, Row.NECK_AHEAD: 14.0, Row.NECK_OUT: 8.0,
    Row.HEAD_DOWN: 7.0, Row.HEAD_OUT: 9.0, Row.UP: 0.0, Row.ELBOW: 38.0,
}  # fmt: skip
_HELD_OUT = {
    Row.LEAN: 8.0, Row.COLLAR_UP: 3.0, Row.NECK_AHEAD: 8.0, Row.HEAD_DOWN: 4.0, Row.HEAD_OUT: 2.0, Row.OUT: 0.04,
    Row.UP: 0.12,
}  # fmt: skip
_HEAD_UP = {Row.NECK_AHEAD: 6.0, Row.NECK_OUT: 0.0, Row.HEAD_DOWN: 4.0, Row.HEAD_OUT: 3.0, Row.UP: -0.02}
_LONG_LOWERED = {Row.BLADE: 12.0, Row.OUT: 0.06, Row.AHEAD: 0.25, Row.UP: -0.26, Row.YAW: -42.0, Row.PITCH: -30.0}
_PISTOL_LOWERED = {Row.BLADE: 2.0, Row.OUT: 0.02, Row.AHEAD: 0.33, Row.UP: -0.35, Row.YAW: -6.0, Row.PITCH: -45.0}
# Metres for the reference arm.
BUTT_AT_HIP, BUTT_SIGHTED = -0.085, 0.015  # above the shoulder's pocket
MOST_EYE_MISS, MOST_BUTT_GAP = 0.025, 0.12  # past these, a pose has failed
HOPELESS = 0.12  # from the eye to the sight line
MOST_BEND = 62.0  # degrees at a wrist
# A head may be too big or an arm too short for all of it. The weights of the butt's place and of the eye's, in turn.
CONCESSIONS = ((1.0, 1.0), (0.5, 0.15), (0.5, 0.05), (0.5, 0.012))


@dataclass(frozen=True, eq=False)
class Hold:
    poses: dict[PoseName, Pose]  # of the whole body, one column each
    mount: Attachment  # the gun's frame on the weapon hand, the same in every pose and move
    eye: Attachment | None  # the aiming eye, looking ahead; None with no head
    warnings: tuple[str, ...]
    # What moves are made from.
    fitter: HoldFitter
    hip: Goal  # whose `start` is the hip pose
    curls: list[Curls]  # the weapon hand's, and the support hand's


def pose_hold(
    body: Body,
    gun: Gun,
    side: Side = "right",
    skin: Skin | None = None,
    eye: Attachment | None = None,
    socket: Attachment | None = None,
) -> Hold:
    """`side` is the weapon hand's. With no `skin` the body has a person's build, and with no `eye` one is estimated.

    `socket` is the gun's frame on a bone that the weapon hand carries, where the rig already fixes that.
    """
    build = Build(body, skin)
    posture = HoldPosture(build, gun, side, socket)
    eye = eye or _aiming_eye(build, side)
    fitter = HoldFitter(posture, None if eye is None else ray_of(build.standing, eye)[0][:, 0])
    usual = Goal(_legs(build, side, 0.0), _LONG if gun.kind == "long" else _PISTOL, BARREL, BUTT_AT_HIP, 0.5)
    sighted = _down_the_sights(fitter, usual)

    hip = replace(usual.but({row: float(sighted[row, 0]) for row in ON_HANDGUARD}), fixed=BARREL + ON_HANDGUARD)
    stooped = hip.but({Row.LEAN: CROUCH_LEAN * build.anatomy.stoop, Row.NECK_AHEAD: -8.0})
    crouch = replace(stooped, legs=_legs(build, side, 1.0))
    lowered = replace(hip.but(_LONG_LOWERED if gun.kind == "long" else _PISTOL_LOWERED), fixed=ON_HANDGUARD, butt=None)
    at_hip = fitter.fit_clear(hip, sighted)
    fitted: dict[PoseName, tuple[Goal, Floats]] = {"hip": (hip, at_hip), "ads": (usual, sighted)}
    fitted["crouch"] = crouch, fitter.fit_clear(crouch, at_hip)
    fitted["lowered"] = lowered, fitter.fit_clear(lowered, at_hip)
    first = grasp_grip(build, posture.hands[0], posture.grip, gun)
    curls = [first.curls, grasp_support(build, posture.hands[1], posture.on_handguard(sighted), gun, first).curls]
    poses = {name: posture.finished(posture.pose(goal.legs, fit).model, curls) for name, (goal, fit) in fitted.items()}
    hip = replace(hip, start=at_hip)
    return Hold(poses, _mount(posture), eye, _warnings(fitter, fitted), fitter, hip, curls)


def _down_the_sights(fitter: HoldFitter, usual: Goal) -> Floats:
    gun, size = fitter.posture.gun, fitter.build.size
    goal = usual.but(_SHOULDERED if gun.stock is not None else _HELD_OUT)
    if gun.stock is None:
        goal = goal.but({Row.AHEAD: 0.54 if gun.kind == "pistol" else 0.36})
    for butt_weight, sighting in CONCESSIONS:
        values = fitter.fit(replace(goal, butt=BUTT_SIGHTED, butt_weight=butt_weight, sighting=sighting))
        posed = fitter.posture.pose(goal.legs, values)
        shouldered = gun.stock is None or length(fitter.butt_from_pocket(posed)) < MOST_BUTT_GAP * size
        easy = posed.spans.max() < 1 and fitter.wrist_bends(posed).max() < MOST_BEND
        if easy and shouldered and fitter.depths(posed).max() < MOST_DEPTH * size:
            break
    if length(fitter.eye_from_sight(posed)[::2]) > HOPELESS * size:  # then craning the neck only looks wrong
        return fitter.fit_clear(replace(goal.but(_HEAD_UP), butt=BUTT_SIGHTED), values)
    return values


def _legs(build: Build, side: Side, crouched: float) -> Pose:
    """The stance that Blockout's idles have, with the support hand's foot ahead."""
    if len(build.body.humanoid.legs()) < 2 or "hips" not in build.body.humanoid.joints:
        return build.body.standing
    upright = UpperBodyPose(build.standing, (), CROUCH_LEAN * build.anatomy.stoop * crouched)
    pose = ready_stance(build.anatomy, upright, BlockoutSettings().crouch_depth * crouched).pose
    return pose if side == "right" else mirror_image(build.body, pose, build.anatomy.model_of(pose))


def _aiming_eye(build: Build, side: Side) -> Attachment | None:
    if build.head is None:
        return None
    return _attached(build, build.head, Placed(LEVEL, aiming_eye(build, build.head, side)[:, None]))


def _mount(posture: HoldPosture) -> Attachment:
    build, arm = posture.build, posture.arms[0]
    gun = Placed(build.standing.rotations[:, arm.end], build.at([arm.end])).of(posture.mount)
    return _attached(build, arm.lower if posture.sides[0] in build.handless else arm.end, gun)


def _attached(build: Build, joint: int, standing: Placed) -> Attachment:
    local = Placed(build.standing.rotations[:, joint], build.at([joint])).inverse().of(standing)
    rotation = unit(local.rotation)
    return Attachment(joint, rotation[:, 0].astype(np.float32), local.position[:, 0].astype(np.float32))


def _warnings(fitter: HoldFitter, fitted: dict[PoseName, tuple[Goal, Floats]]) -> tuple[str, ...]:
    posture, size, found = fitter.posture, fitter.build.size, []
    posed = {name: posture.pose(goal.legs, values) for name, (goal, values) in fitted.items()}
    if (miss := float(length(fitter.eye_from_sight(posed["ads"])[::2])[0])) > MOST_EYE_MISS * size:
        found.append(
            f"the arms cannot bring the sights to the eye past this head: in ADS it is {miss * 100:.0f} cm from the "
            "sight line. Raise the sight point, or edit the pose."
        )
    if (gap := (max(each.spans[1, 0] for each in posed.values()) - 1) * min(fitter.build.arm_lengths.values())) > 0.02:
        found.append(f"the {posture.sides[1]} hand is {gap * 100:.0f} cm short of the gun. Try a smaller gun.")
    depths = {name: float(fitter.depths(each).max()) for name, each in posed.items()}
    if deep := [name for name, depth in depths.items() if depth > 2.5 * MOST_DEPTH * size]:
        found.append(
            f"the gun or an arm is up to {max(depths.values()) * 100:.0f} cm inside the body ({', '.join(deep)}). "
            "Try a smaller gun, or edit the poses."
        )
    return tuple(found)
