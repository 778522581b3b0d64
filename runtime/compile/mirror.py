"""Left for right, so that a stop or a pivot can begin on either foot."""

from dataclasses import replace

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Floats, Ints, smoothstep
from ..maths.vectors import length
from ..model.body import LIMB_PARTS, SIDES, Body
from ..model.pose import ModelPose, Pose
from ..posing.kinematics import to_local, to_model
from ..posing.proportions import raised_and_hanging
from ..posing.sample import blend
from ..sim.clip_table import FREE_HEIGHT
from .clips import PlayClip
from .foot_tracks import FootTracks
from .rig import upper_joints

POINTS = np.array([-1, 1, 1], np.float32)[:, None, None]
TURNS = np.array([1, 1, -1, -1], np.float32)[:, None, None]
FEET_APART = 0.15  # leg lengths, across the body


def on_other_foot(body: Body, clip: PlayClip, source: PlayClip) -> PlayClip:
    """The mirror image of `source`, to play for `clip`, whose grip on a weapon and last stance it keeps."""
    frames = np.round(np.arange(source.pose.count) * clip.rate / source.rate).astype(int)
    kept, feet, own = clip.pose.take(np.minimum(frames, clip.pose.count - 1)), source.feet, clip.feet
    model, pose = to_model(body.skeleton, kept), mirror_image(body, source.pose, to_model(body.skeleton, source.pose))
    if body.humanoid.spine and any(raised_and_hanging(body, model, side)[0].all() for side in SIDES):
        upper, waist = upper_joints(body), body.humanoid.spine[0]
        pose.rotations[:, upper], pose.positions[:, upper] = kept.rotations[:, upper], kept.positions[:, upper]
        below = to_model(body.skeleton, pose).rotations[:, body.skeleton.parents[waist]]
        pose.rotations[:, waist] = quaternions.multiply(quaternions.inverse(below), model.rotations[:, waist])
    place, yaw, lift = feet.place[:, ::-1] * POINTS[:2], -feet.yaw[::-1], feet.lift[::-1]
    tilt = feet.tilt[:, ::-1] * TURNS
    if clip.kind == "stop":
        times = np.arange(pose.count) / source.rate
        settled = np.tile(smoothstep(times / source.exit), (len(body.skeleton), 1))
        for leg in body.humanoid.legs():
            settled[body.skeleton.subtree(leg.upper)] = 0
        # Feet that have crossed keep their lanes until they are apart again.
        apart = (source is clip) | (place[0, 0] - place[0, 1] > FEET_APART * body.leg_length)
        pose, moved = blend(pose, kept, settled), _share_of_flight(lift * apart)
        place = place + (own.place[..., -1:] - place[..., -1:]) * moved
        yaw = yaw + (own.yaw[..., -1:] - yaw[..., -1:]) * moved
        rest = quaternions.multiply(quaternions.inverse(tilt[..., -1:]), own.tilt[..., -1:])
        tilt = quaternions.multiply(tilt, quaternions.partial(rest, moved))
    return replace(
        source,
        name=clip.name,
        pose=pose,
        feet=FootTracks(place, yaw, lift, tilt, feet.base[::-1]),
        phase=None if source.phase is None else source.phase + 0.5,
        direction=-source.direction,
    )


def _share_of_flight(lift: Floats) -> Floats:
    """How much of each foot's time in the air has passed by each frame."""
    flown = np.cumsum(np.minimum(lift, np.roll(lift, 1, axis=1)) > FREE_HEIGHT, axis=1)
    return flown / np.maximum(flown[:, -1:], 1)


def mirror_image(body: Body, pose: Pose, model: ModelPose) -> Pose:
    """An in-place pose, left for right. `model` is that pose in model space."""
    skeleton, standing, hips = body.skeleton, to_model(body.skeleton, body.standing), body.humanoid.joints["hips"]
    twins = _twins(body, standing)
    turns = quaternions.multiply(model.rotations, quaternions.inverse(standing.rotations))[:, twins] * TURNS
    moves = (model.positions - standing.positions)[:, twins] * POINTS
    image = ModelPose(quaternions.multiply(turns, standing.rotations), standing.positions + moves)
    above = skeleton.ancestors(hips)
    image.rotations[:, above], image.positions[:, above] = model.rotations[:, above], model.positions[:, above]
    result = to_local(skeleton, image)
    # No rig is quite symmetric, so a bone that only turns keeps its own length.
    own = body.standing.positions
    rigid = (length(pose.positions - own).max(axis=1) < 1e-4 * body.leg_length)[twins]
    rigid[hips] = False
    result.positions[:, rigid] = own[:, rigid]
    return result


def _twins(body: Body, standing: ModelPose) -> Ints:
    """Each joint's opposite number: by role, or else the child of its parent's twin that is nearest its image."""
    skeleton, roles = body.skeleton, body.humanoid.joints
    known = {joint: joint for joint in (roles["hips"], *body.humanoid.spine)}
    for part in LIMB_PARTS:
        if f"left_{part}" in roles and f"right_{part}" in roles:
            left, right = roles[f"left_{part}"], roles[f"right_{part}"]
            known |= {left: right, right: left}
    heads = standing.positions[..., 0]
    tails = heads + quaternions.rotate(standing.rotations[..., 0], skeleton.tails)
    twins = np.arange(len(skeleton))
    for joint in range(1, len(skeleton)):
        parent = skeleton.parents[joint]
        candidates = skeleton.children(twins[parent]) or [joint]
        misses = sum(
            weight * length(ends[:, candidates] - ends[:, [joint]] * POINTS[:, 0])
            for weight, ends in ((1.0, heads), (0.1, tails))
        )
        twins[joint] = known.get(joint, candidates[int(np.argmin(misses + 1e-6 * (np.array(candidates) != joint)))])
    return twins
