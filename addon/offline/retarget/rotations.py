"""The first step of a retarget: every bone that has a role turns as the source's does."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import TINY, length
from ....runtime.model.body import Body
from ....runtime.model.pose import ModelPose
from ....runtime.model.skeleton import Skeleton
from ....runtime.posing.followers import rehung
from ....runtime.posing.kinematics import to_local, to_model
from ....runtime.posing.proportions import standing_model
from ..maths.rotations import slerp
from ..posing.measures import from_standing, neck_up, waist_up
from .anatomy import bone_axes, trunk_frames

_ALONG = np.array([1.0, 0.0, 0.0])


@lru_cache(maxsize=4)
def jointed(body: Body) -> Skeleton:
    """The skeleton with the spine under the hips and each hand and foot under its limb, wherever the rig hangs them."""
    skeleton, hips = rehung(body).skeleton, body.humanoid.joints["hips"]
    rest = to_model(skeleton, skeleton.rest.astype(float))
    for joint in body.humanoid.spine[:1]:
        if hips not in skeleton.ancestors(joint):
            skeleton = replace(skeleton, parents=np.where(np.arange(len(skeleton)) == joint, hips, skeleton.parents))
    return replace(skeleton, rest=to_local(skeleton, rest))


def pelvis_of(body: Body) -> int:
    """The lowest joint that carries both legs."""
    left, right = (body.skeleton.ancestors(leg.upper) for leg in body.humanoid.legs())
    return max(max(set(left) & set(right)), body.humanoid.joints["hips"])


def chest_of(body: Body) -> int:
    return waist_up(body)[-1] if waist_up(body) else body.humanoid.joints["hips"]


def copied_rotations(source: Body, theirs: ModelPose, target: Body) -> dict[int, Floats]:
    """The model-space rotation `(4, F)` of each of the target's joints whose role the source has too."""
    standing = standing_model(target).rotations
    turns = _trunk_turns(source, theirs, target)
    rotations = {joint: quaternions.multiply(turn, standing[:, joint]) for joint, turn in turns.items()}
    source_axes = bone_axes(source)
    for role, ours in bone_axes(target).items():
        if (their := source_axes.get(role)) is not None:
            frame = quaternions.multiply(theirs.rotations[:, their.joint], their.axes[:, None])
            if their.end is not None:  # the source may bend or stretch between its two joints
                line = theirs.positions[:, their.end] - theirs.positions[:, their.joint]
                frame = quaternions.multiply(quaternions.between(quaternions.rotate(frame, _ALONG), line), frame)
            rotations[ours.joint] = quaternions.multiply(frame, quaternions.inverse(ours.axes)[:, None])
    return rotations


def posed(skeleton: Skeleton, rotations: dict[int, Floats], count: int) -> ModelPose:
    """With these model-space rotations, and every other joint at rest on its parent."""
    pose = skeleton.rest.repeated(count)
    model = pose.rotations.copy()
    for joint in np.argsort(skeleton.depths)[1:].tolist():
        above = model[:, skeleton.parents[joint]]
        if joint in rotations:
            model[:, joint] = rotations[joint]
            pose.rotations[:, joint] = quaternions.multiply(quaternions.inverse(above), rotations[joint])
        else:
            model[:, joint] = quaternions.multiply(above, pose.rotations[:, joint])
    return to_model(skeleton, pose)


def _trunk_turns(source: Body, theirs: ModelPose, target: Body) -> dict[int, Floats]:
    """From standing. Pelvis, chest and head turn as the source's; the bones between share the bend by length."""
    turns: dict[int, Floats] = {}
    for (their_chain, their_ends), (our_chain, our_ends) in zip(_chains(source), _chains(target), strict=True):
        known = _places(source, their_chain)
        frames = quaternions.multiply(
            from_standing(source, theirs, their_chain), _between(their_ends, known)[..., None]
        )
        places = _places(target, our_chain)
        for joint, place, undo in zip(
            our_chain, places, quaternions.inverse(_between(our_ends, places)).T, strict=True
        ):
            position = float(np.interp(place, known, np.arange(len(known))))
            before = int(position)
            frame = slerp(frames[:, before], frames[:, min(before + 1, len(known) - 1)], position - before)
            turns.setdefault(joint, quaternions.multiply(frame, undo[:, None]))
    return turns | {target.humanoid.joints["hips"]: turns[pelvis_of(target)]}


def _between(ends: Floats, places: Floats) -> Floats:
    return quaternions.nlerp(ends[0, :, None], ends[1, :, None], places)


def _chains(body: Body) -> list[tuple[list[int], Floats]]:
    """From the pelvis to the chest, and from the chest to the head. Each has the frames of its ends when standing."""
    chest, joints, (pelvis_frame, chest_frame) = chest_of(body), body.humanoid.joints, trunk_frames(body)
    neck = neck_up(body, chest, joints.get("head", joints.get("neck")))
    return [
        ([pelvis_of(body), *waist_up(body)], np.array([pelvis_frame, chest_frame])),
        ([chest, *neck], np.array([chest_frame, quaternions.identity()])),
    ]


def _places(body: Body, chain: list[int]) -> Floats:
    """From 0 for a chain's first bone to 1 for its last. Those between count at their middles."""
    if len(chain) < 3:
        return np.arange(len(chain), dtype=float)
    sizes = length(np.diff(standing_model(body).positions[:, chain[1:], 0])) + TINY
    beyond = sizes.mean() / 2  # from the first and the last joint to the middle of the bone outside them
    return np.array([0.0, *((beyond + sizes.cumsum() - sizes / 2) / (sizes.sum() + 2 * beyond)), 1.0])
