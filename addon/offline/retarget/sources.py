"""Turns the skeleton and takes of clip files into source bodies, and their clips in character space."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths.arrays import Bools
from ....runtime.maths.vectors import length
from ....runtime.model.body import Body
from ....runtime.model.clip import Clip
from ....runtime.model.skeleton import OBJECT, Skeleton
from ....runtime.posing.kinematics import to_local, to_model
from ..mapping.detect import MADE_STANDING, detect_body
from ..placement import Placement
from ..wording import listed
from .clip import missing_roles
from .settings import RetargetSettings, skeleton_name

STILL = 1e-4  # of a quaternion's components, and of the skeleton's size
FAR_START = 1.0  # leg lengths: a take that starts further from the origin was captured there, and is moved to it
MOST_TAKES = 24  # from which one standing pose is made


@dataclass(frozen=True, eq=False)
class SourceTakes:
    """What one file holds, in its scene's space."""

    skeleton: Skeleton
    deforms: Bools
    clips: Sequence[Clip]


@dataclass(frozen=True, eq=False)
class SourceClips:
    body: Body
    clips: list[Clip]  # in character space
    posture: str = ""  # names the takes that its standing pose was made from, if its rest pose does not stand


Choices = Callable[[SourceTakes], Iterable[tuple[str, Sequence[SourceTakes]]]]


class SourceOpener:
    """Opens the files that are imported together.

    Where a rest pose does not stand, a standing pose is made from takes: the first of the named `choices` that has the
    same bones. One run shows no flat foot, and clips must agree on a posture to blend.
    """

    def __init__(self, choices: Choices = lambda _: ()) -> None:
        self._choices = choices
        self._shared: list[tuple[Body, str]] = []

    def open(self, takes: SourceTakes, settings: RetargetSettings) -> SourceClips:
        if not any(_moves(takes.skeleton, clip) for clip in takes.clips):
            raise AimstrideError("has no motion: no bone moves in any take. Export it again with its animation.")
        body, placement = find_source_body(takes, settings)
        if missing := missing_roles(body):
            cause = f"no bone was found for {listed(missing)}" if body.humanoid.upright else "it is not on two legs"
            raise AimstrideError(
                f"holds another skeleton, which is no humanoid: {cause}. If it is one, name its hips and feet under "
                f"[retarget.{skeleton_name(takes.skeleton)}.roles] in a recipe."
            )
        posture = ""
        if any(reason.startswith(MADE_STANDING) for reason in placement.reasons):
            body, posture = self._shared_body(takes, settings, body)
        clips = [replace(clip, pose=placement.to_character(clip.pose)) for clip in takes.clips]
        return SourceClips(body, [near_origin(body, clip) for clip in clips], posture)

    def _shared_body(self, takes: SourceTakes, settings: RetargetSettings, own: Body) -> tuple[Body, str]:
        for body, posture in self._shared:
            if body.humanoid.joints == own.humanoid.joints and _same_bones(own.skeleton, body.skeleton, own):
                return body, posture
        for posture, files in self._choices(takes):
            alike = [file for file in files if _same_bones(takes.skeleton, file.skeleton, own)]
            if clips := [clip for file in alike for clip in file.clips]:
                body, _ = find_source_body(replace(alike[0], clips=clips[:: -(-len(clips) // MOST_TAKES)]), settings)
                self._shared.append((body if body.humanoid.joints == own.humanoid.joints else own, posture))
                return self._shared[-1]
        return own, ""


def find_source_body(takes: SourceTakes, settings: RetargetSettings) -> tuple[Body, Placement]:
    try:
        return detect_body(
            takes.skeleton, settings.rig, lambda: [clip.pose for clip in takes.clips], 1.0, takes.deforms
        )
    except AimstrideError as error:
        section = f"retarget.{skeleton_name(takes.skeleton)}."
        raise AimstrideError(str(error).replace("rig.", section).replace("the rig has", "the file has")) from None


def _moves(skeleton: Skeleton, clip: Clip) -> bool:
    size = length(skeleton.rest.positions[:, 1:]).max()
    return bool(
        np.ptp(clip.pose.rotations, axis=2).max() > STILL or np.ptp(clip.pose.positions, 2).max() > STILL * size
    )


def _same_bones(ours: Skeleton, theirs: Skeleton, body: Body) -> bool:
    """With the same lengths and axes, so that the poses of one are poses of the other."""
    if ours.names != theirs.names or not np.array_equal(ours.parents, theirs.parents):
        return False
    below = ours.subtree(body.humanoid.joints["hips"])[1:]
    offsets = ours.rest.positions[:, below]
    return bool(length(offsets - theirs.rest.positions[:, below]).max() < 0.01 * length(offsets).max())


def near_origin(body: Body, clip: Clip) -> Clip:
    """The clip, moved to start over the origin if it was captured far from there."""
    hips, first = body.humanoid.joints.get("hips", OBJECT), to_model(body.skeleton, clip.pose.take(0))
    start = first.positions[:, hips, 0] * [1, 1, 0]
    if length(start) < FAR_START * body.leg_length:
        return clip
    model = to_model(body.skeleton, clip.pose)
    line = body.skeleton.line_to(hips)
    top = next(joint for joint in line if length(first.positions[:2, joint, 0]) > length(start) / 2)
    model.positions[:, body.skeleton.subtree(top)] -= start[:, None, None]
    return replace(clip, pose=to_local(body.skeleton, model))
