"""Retargets one clip."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.maths.angles import UP, turned, yaw_rotation
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length, unit
from ....runtime.model.body import SIDES, Body
from ....runtime.model.clip import Clip
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.model.skeleton import OBJECT
from ....runtime.posing.kinematics import to_local, to_model
from ....runtime.posing.proportions import standing_model
from ..bake.clip import bake_clip
from ..bake.lead_in import opens_with_a_stray_frame, without_stray_frame
from ..bake.motion import measure_motion
from ..maths.rotations import heading_of
from ..maths.signals import ramp
from ..posing.followers import follow
from ..posing.measures import from_standing
from .anatomy import bone_axes
from .arms import fit_arms, spread_arms
from .feet import plant_feet
from .footsteps import find_footsteps
from .rotations import copied_rotations, jointed, pelvis_of, posed
from .settings import RetargetSettings
from .shape import BodyShape
from .twist import spread_twist

UNCORRECTED = RetargetSettings()
UP_ON_FEET = (0.0, 0.6)  # of a leg's length, from the ankles' standing height up to the hips
SAME_BUILD = 0.002  # of a leg's length


def missing_roles(body: Body) -> list[str]:
    """Of those that both bodies of a retarget must have. Arms and all else are carried where both have them."""
    needed = ("hips", *(f"{side}_{part}" for side in SIDES for part in ("thigh", "shin", "foot")))
    return [role for role in needed if role not in body.humanoid.joints]


def retarget_clip(
    source: Body, clip: Clip, target: Body, shape: BodyShape | None = None, settings: RetargetSettings = UNCORRECTED
) -> Clip:
    """The clip on the target's skeleton, with the same frames. Each body's clip is in its own character space."""
    if not np.isfinite(clip.pose.positions).all() or min(source.leg_length, target.leg_length) <= 0:
        raise AimstrideError(f'clip "{clip.name}" cannot be retargeted: the legs have no length. Check the bones.')
    offsets = settings.arm_spread or settings.stance_width or settings.hips_height
    if _same_build(source, target) and not offsets:
        return replace(clip, pose=copy_pose(source, clip.pose, target), bake=None)
    if opens_with_a_stray_frame(measure_motion(source, clip)):
        clip = without_stray_frame(clip)
    bake = bake_clip(source, clip).baked
    theirs = to_model(source.skeleton, clip.pose.astype(float))
    treadmill = np.zeros((2, clip.frames)) if bake.treadmill is None else bake.treadmill
    # A loop is worked on as three laps, so that the middle one has no ends.
    lap = clip.frames - 1 if bake.loop else 0
    if lap:
        theirs, treadmill = _three_laps(source, theirs, treadmill)
    whole = Clip(clip.name, to_local(source.skeleton, theirs), clip.rate) if lap else clip
    steps = find_footsteps(source, whole, theirs, treadmill)

    scale = target.leg_length / source.leg_length
    model = _copied(source, theirs, target)
    model.positions[2, jointed(target).subtree(target.humanoid.joints["hips"])] -= steps.drifts.mean(axis=0) * scale
    plant_feet(source, target, model, steps, clip.rate, lap, settings)
    spread_arms(target, model, settings.arm_spread)
    fit_arms(source, theirs, target, model, shape or BodyShape(), clip.rate)
    spread_twist(source, target, model)
    return Clip(clip.name, _to_rig(target, model.take(slice(lap, lap + clip.frames))), clip.rate)


def copy_pose(source: Body, pose: Pose, target: Body) -> Pose:
    """Rotations and scaled travel alone, with no regard for contacts."""
    model = _copied(source, to_model(source.skeleton, pose.astype(float)), target)
    spread_twist(source, target, model)
    return _to_rig(target, model)


def with_other_bones(body: Body, pose: Pose, other: Pose, joints: Collection[int]) -> Pose:
    """The pose with those of `joints` that carry no role, such as a weapon's or a tail's, as `other` has them."""
    roles = {*body.humanoid.joints.values(), *body.humanoid.spine, *(each.joint for each in bone_axes(body).values())}
    posed_here = {above for joint in roles for above in body.skeleton.line_to(joint)}
    posed_here |= {each.joint for each in body.followers}
    in_limbs = {joint for role, joint in body.humanoid.joints.items() if role.endswith(("arm", "thigh", "shin"))}

    def is_free(joint: int) -> bool:
        """What hangs from the root goes where the source's body put it, and a limb's twist bones are done."""
        carrier = next(above for above in body.skeleton.line_to(joint)[::-1] if above in posed_here)
        on_body = body.humanoid.joints["hips"] in body.skeleton.line_to(carrier)
        return carrier != joint and on_body and carrier not in in_limbs

    free, result = list(filter(is_free, joints)), pose.copy()
    result.rotations[:, free], result.positions[:, free] = other.rotations[:, free], other.positions[:, free]
    return result


def _same_build(source: Body, target: Body) -> bool:
    """One body under other names or axes. Its clips are right as they are."""
    theirs, ours = bone_axes(source), bone_axes(target)
    if theirs.keys() != ours.keys() or len(source.humanoid.spine) != len(target.humanoid.spine):
        return False

    def measures(body: Body) -> Floats:
        joints = [bone_axes(body)[role].joint for role in ours]
        at = standing_model(body).positions[:, :, 0]
        sizes = length(at[:, joints] - at[:, jointed(body).parents[joints]])
        return np.array([*sizes, *at[2, [*body.humanoid.either("foot"), *body.humanoid.spine]]]) / body.leg_length

    return bool(abs(measures(source) - measures(target)).max() < SAME_BUILD)


def _copied(source: Body, theirs: ModelPose, target: Body) -> ModelPose:
    """The hip joints are as far above the ankles' standing height as the source's, in leg lengths."""
    skeleton, scale = jointed(target), target.leg_length / source.leg_length
    rotations = copied_rotations(source, theirs, target)
    root, their_root = target.humanoid.joints.get("root"), source.humanoid.joints.get("root", OBJECT)
    turn = from_standing(source, theirs, their_root)
    has_travel = root is not None and abs(turn[1:3]).max() < 0.05  # a root that tumbles is the pelvis by another name
    if root is not None and has_travel:
        rotations[root] = quaternions.multiply(turn, standing_model(target).rotations[:, root])
    model = posed(skeleton, rotations, theirs.count)
    if root is not None and has_travel:
        travel = (theirs.positions[:, their_root] - standing_model(source).positions[:, their_root]) * scale
        model.positions[:, skeleton.subtree(root)] += travel[:, None]

    def middle(body: Body, pose: ModelPose, part: str) -> Floats:
        return pose.positions[:, body.humanoid.either(part)].mean(axis=1)

    hips, ankles = middle(source, theirs, "thigh"), middle(source, standing_model(source), "foot")
    higher = middle(target, standing_model(target), "foot") - ankles * scale
    # A source's high ankles do not count once it lies down, or the hips would go under the floor.
    higher = higher * np.where(higher < 0, ramp((hips[2] - ankles[2]) / source.leg_length, UP_ON_FEET), 1.0)
    shift = hips * scale + higher * UP[:, None] - middle(target, model, "thigh")
    model.positions[:, skeleton.subtree(target.humanoid.joints["hips"])] += shift[:, None]
    return model


def _to_rig(body: Body, model: ModelPose) -> Pose:
    pose = follow(body, to_local(body.skeleton, model))
    return Pose(quaternions.continuous(unit(pose.rotations)), pose.positions).astype(np.float32)


def _three_laps(body: Body, model: ModelPose, treadmill: Floats) -> tuple[ModelPose, Floats]:
    """The clip, with a lap before and after it. A loop that turns or climbs goes on doing so."""
    pelvis = pelvis_of(body)
    start, end = model.positions[:, pelvis, :1], model.positions[:, pelvis, -1:]
    first, last = heading_of(from_standing(body, model.take([0, -1]), pelvis))

    def carried(part: ModelPose, origin: Floats, goal: Floats, yaw: float) -> ModelPose:
        positions = part.positions - origin[:, None]
        positions[:2] = turned(positions[:2], yaw)
        return ModelPose(quaternions.multiply(yaw_rotation(yaw), part.rotations), positions + goal[:, None])

    before = carried(model.take(slice(-1)), end, start, first - last)
    after = carried(model.take(slice(1, None)), start, end, last - first)
    lap = treadmill[:, -1:] - treadmill[:, :1]
    return ModelPose.joined([before, model, after]), np.hstack(
        [treadmill[:, :-1] - lap, treadmill, treadmill[:, 1:] + lap]
    )
