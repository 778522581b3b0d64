"""Carries a clip between two files' copies of one skeleton, whose rest poses, bone axes and units may differ."""

from dataclasses import dataclass

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import angle_between, length
from ....runtime.model.body import Body
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.model.skeleton import OBJECT, Skeleton
from ....runtime.posing.kinematics import to_local, to_model
from ...offline.mapping.names import name_key
from ...offline.maths.rotations import from_matrix
from ..actions.names import without_number

_SAME_DEGREES = 8.0
_SAME_LENGTH = 0.01  # of a leg's length
_SLIDES = 0.002  # of a leg's length


def match_joints(source: Skeleton, source_name: str, target: Skeleton, target_name: str) -> dict[int, int]:
    """The source's joint for each of the target's. Importers make a file's top node the object, so that may match."""
    names = (without_number(source_name), *source.names[1:])
    exact = {name: joint for joint, name in enumerate(names)}
    plain = {name_key(name): joint for joint, name in enumerate(names)}
    found = {joint: exact.get(name, plain.get(name_key(name))) for joint, name in enumerate(target.names) if joint}
    top = exact.get(without_number(target_name))
    if top and top not in found.values():
        found = {OBJECT: top} | found
    return {joint: match for joint, match in found.items() if match is not None}


def has_same_names(body: Body, matches: dict[int, int], source: Skeleton) -> bool:
    """Whether the source has most of the rig's bones by name, and among them its hips or a limb."""
    limbs = [joint for role, joint in body.humanoid.joints.items() if role.endswith(("hips", "thigh", "upper_arm"))]
    enough = len(matches) >= min(len(source) - 1, len(body.skeleton) - 1) / 2
    return enough and (not limbs or any(joint in matches for joint in limbs))


def has_same_build(body: Body, matches: dict[int, int], source: Skeleton, scale: float) -> bool:
    """Whether the matched bones are as long as the rig's. Two Mixamo characters share their names and no more."""
    roles = {role: joint for role, joint in body.humanoid.joints.items() if role != "root"}
    known = {joint: matches[joint] for joint in (*roles.values(), *body.humanoid.spine) if joint in matches}
    links = _links(body.skeleton, known)
    ours, theirs = (to_model(each, each.rest).positions[:, :, 0] for each in (body.skeleton, source))
    gaps = [
        length(ours[:, a] - ours[:, b]) - scale * length(theirs[:, known[a]] - theirs[:, known[b]]) for a, b in links
    ]
    # A file that lacks a limb's bones under these names may have them under others.
    lacks_bones = not known.keys() >= set(roles.values()) and len(source) - 1 > len(matches)
    return not lacks_bones and bool(np.abs(gaps).max(initial=0) < _SAME_LENGTH * body.leg_length)


@dataclass(frozen=True, eq=False)
class Fit:
    """How a source skeleton, in its scene's space, lies against a target."""

    scale: float  # metres in a unit of the source
    turn: Floats | None  # from the source's rest to the target's, if they are the same pose
    axes: dict[int, Floats]  # for each matched joint, the target's axes in the source's frame


def fit(source: Skeleton, target: Skeleton, matches: dict[int, int]) -> Fit:
    theirs, ours = (to_model(each, each.rest) for each in (source, target))
    links = _links(target, matches)
    spans = np.array(
        [
            [theirs.positions[:, matches[b], 0] - theirs.positions[:, matches[a], 0] for a, b in links],
            [ours.positions[:, b, 0] - ours.positions[:, a, 0] for a, b in links],
        ],
        float,
    ).reshape(2, -1, 3)
    sizes = np.linalg.norm(spans, axis=2)
    real = (sizes > 0.02 * sizes.max(axis=1, keepdims=True, initial=0)).all(axis=0)
    if not real.any():
        raise AimstrideError("shares too few bones with the rig to tell its size. Export the whole skeleton.")
    starts, (old, new) = np.array(links)[real, 0], spans[:, real].transpose(0, 2, 1)
    whole = _best_turn(old, new)
    same_pose = np.percentile(angle_between(quaternions.rotate(whole, old), new), 90) < 2
    turns = _turns_between_rests(target, matches, starts, old, new, whole)
    rests = {joint: (theirs.rotations[:, matches[joint], 0], ours.rotations[:, joint, 0]) for joint in matches}
    if not same_pose and _axes_agree(rests, starts, old, new):
        axes = dict.fromkeys(matches, quaternions.identity(dtype=float))
    else:
        axes = {
            joint: quaternions.multiply(quaternions.inverse(quaternions.multiply(turns[joint], their)), our)
            for joint, (their, our) in rests.items()
        }
    return Fit(float(np.median(sizes[1, real] / sizes[0, real])), whole if same_pose else None, axes)


def _links(target: Skeleton, matches: dict[int, int]) -> list[tuple[int, int]]:
    """Each matched joint, after the nearest matched one above it."""
    above = {joint: next((each for each in target.ancestors(joint) if each in matches), None) for joint in matches}
    return [(start, joint) for joint, start in above.items() if start is not None]


def _best_turn(old: Floats, new: Floats) -> Floats:
    """The rotation that brings vectors `(3, N)` nearest to others (Kabsch)."""
    left, _, right = np.linalg.svd(new @ old.T)
    return from_matrix(left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right)


def _turns_between_rests(
    target: Skeleton, matches: dict[int, int], starts: Floats, old: Floats, new: Floats, whole: Floats
) -> list[Floats]:
    """Each joint's turn from the source's rest to the target's, such as from a T-pose to an A-pose."""
    turns: list[Floats] = []
    for joint in range(len(target)):
        turn = turns[target.parents[joint]] if joint else whole
        own = starts == joint
        if joint in matches and own.any():
            spread = np.linalg.svd(new[:, own], compute_uv=False)
            if len(spread) > 1 and spread[1] > 0.1 * spread[0]:
                turn = _best_turn(old[:, own], new[:, own])
            else:
                swing = quaternions.between(quaternions.rotate(turn, old[:, own][:, 0]), new[:, own][:, 0])
                turn = quaternions.multiply(swing, turn)
        turns.append(turn)
    return turns


def _axes_agree(rests: dict[int, tuple[Floats, Floats]], starts: Floats, old: Floats, new: Floats) -> bool:
    """Children lie the same way in their parents' frames. Only a fork shows a difference in roll."""
    theirs, ours = quaternions.inverse(np.array([rests[start] for start in starts.tolist()]).T).swapaxes(0, 1)
    agree = angle_between(quaternions.rotate(theirs, old), quaternions.rotate(ours, new)) < _SAME_DEGREES
    forks = np.bincount(starts.astype(int))[starts.astype(int)] > 1
    return bool(agree.mean() > 0.8 and (not forks.any() or agree[forks].mean() > 0.7))


def transfer(pose: Pose, source: Skeleton, body: Body, matches: dict[int, int], fitted: Fit) -> Pose:
    """`pose` is the source's, already in the target's character space. The target keeps its own bone lengths."""
    target, theirs = body.skeleton, to_model(source, pose)
    slid = length(pose.positions - source.rest.positions * fitted.scale).max(axis=1) > _SLIDES * body.leg_length
    hips = body.humanoid.joints.get("hips", OBJECT)
    placed = {hips, *target.ancestors(hips)} | (matches.keys() - {joint for _, joint in _links(target, matches)})
    rest = target.rest.repeated(pose.count)
    model = ModelPose(rest.rotations, rest.positions)
    for joint, parent in enumerate(target.parents.tolist()):
        if joint:
            above = model.rotations[:, parent]
            model.positions[:, joint] = model.positions[:, parent] + quaternions.rotate(above, rest.positions[:, joint])
            model.rotations[:, joint] = quaternions.multiply(above, rest.rotations[:, joint])
        if (match := matches.get(joint)) is not None:
            model.rotations[:, joint] = quaternions.multiply(theirs.rotations[:, match], fitted.axes[joint])
            if joint in placed or slid[match]:
                model.positions[:, joint] = theirs.positions[:, match]
        elif joint == OBJECT and OBJECT not in matches.values():
            _follow_object(model, theirs)
    return to_local(target, model)


def _follow_object(model: ModelPose, theirs: ModelPose) -> None:
    """Travel on the object stays there if it is a root's. If the object sways like hips, the bones take it."""
    turn = quaternions.multiply(theirs.rotations[:, OBJECT], quaternions.inverse(theirs.rotations[:, OBJECT, :1]))
    if abs(turn[1:3]).max() < 1e-3:
        model.rotations[:, OBJECT] = quaternions.multiply(turn, model.rotations[:, OBJECT])
        model.positions[:, OBJECT] += theirs.positions[:, OBJECT] - theirs.positions[:, OBJECT, :1]
