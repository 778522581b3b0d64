"""Capsules round a skin: one for the head and for each piece of a limb, and a stack of them for the trunk."""

from collections.abc import Mapping

import numpy as np

from ....runtime.compile.hitboxes import Hitbox, bone_capsules, on_joints
from ....runtime.errors import AimstrideError, did_you_mean
from ....runtime.maths.arrays import Floats, Ints
from ....runtime.maths.vectors import TINY, length, perpendicular, unit
from ....runtime.model.body import Body
from ....runtime.model.hitboxes import PARTS, Hitboxes
from ..holds.build import Skin
from ..maths.segments import segment_distance
from .settings import HitboxSettings

FEWEST_POINTS = 6  # a part with fewer keeps the capsule of its bone
STRAY = 1.0  # percent of the points, at each end of an axis, that may stick out
TRUNK_STEP = 0.8  # radii from one of the trunk's capsules up to the next
MOST_TRUNK_CAPSULES = 6
HAND_REACH = 1.5  # forearms from the wrist: what is further off is something that the hand holds
RIGHT_AHEAD_UP = np.array([-1.0, -1.0, 1.0])


def fit_hitboxes(body: Body, skin: Skin | None, corrections: Mapping[str, HitboxSettings]) -> Hitboxes:
    for name in corrections.keys() - set(PARTS):
        hint = did_you_mean(name, PARTS) or f" The parts are: {', '.join(PARTS)}."
        raise AimstrideError(f'hitboxes: there is no part "{name}".{hint}')
    fitted = _fitted(body, skin.points, skin.joints) if skin else bone_capsules(body)
    if not (capsules := [each for capsule in fitted if (each := _corrected(capsule, corrections))]):
        raise AimstrideError("hitboxes: every part is switched off. Leave at least one enabled.")
    return on_joints(body, capsules)


def _fitted(body: Body, points: Floats, joints: Ints) -> list[Hitbox]:
    bones = bone_capsules(body)
    owners = _owners(body, bones, points, joints)
    capsules: list[Hitbox] = []
    trunk = {number: (joint, start[2]) for number, (part, joint, start, _, _) in enumerate(bones) if part == "trunk"}
    stacked = np.isin(owners, list(trunk))
    stacks = body.humanoid.upright and "hips" in body.humanoid.joints and stacked.sum() >= FEWEST_POINTS
    roles = body.humanoid.joints
    neck = stacked & np.isin(joints, body.skeleton.subtree(roles["neck"]) if "neck" in roles else [])
    if stacks and min(neck.sum(), (stacked & ~neck).sum()) >= FEWEST_POINTS:
        capsules.append(("trunk", roles["neck"], *_around(points[:, neck], np.eye(3))))
        stacked &= ~neck
    if stacks:
        capsules += _trunk(points[:, stacked], list(trunk.values()))
    for number, (part, joint, start, end, radius) in enumerate(bones):
        own = points[:, owners == number]
        if part.endswith("hand") and (arm := body.humanoid.arm("left" if part.startswith("left") else "right")):
            forearm = next(float(length(b - a)) for _, carrier, a, b, _ in bones if carrier == arm.lower)
            own = own[:, length(own - start[:, None]) < max(HAND_REACH * forearm, 4 * radius)]
        if stacks and part == "trunk":
            continue
        if own.shape[1] < FEWEST_POINTS:
            capsules.append((part, joint, start, end, radius))
        elif part.endswith(("head", "hand", "foot")):
            capsules.append((part, joint, *_around(own, np.eye(3) if part == "head" else _axes(end - start))))
        else:
            capsules.append((part, joint, *_along(own, start, end)))
    return capsules


def _owners(body: Body, bones: list[Hitbox], points: Floats, joints: Ints) -> Ints:
    """For each point, the bone capsule of its joint or of that one's nearest ancestor; with none, the nearest."""
    numbers = {joint: number for number, (_, joint, _, _, _) in enumerate(bones)}
    skeleton = body.leader_hierarchy
    lines = (skeleton.line_to(joint)[::-1] for joint in range(len(skeleton)))
    owners = np.array([next((numbers[each] for each in line if each in numbers), -1) for line in lines])[joints]
    gaps = [segment_distance(points - a[:, None], (b - a)[:, None]) - radius for _, _, a, b, radius in bones]
    return np.where(owners < 0, np.argmin(gaps, axis=0), owners)


def _axes(along: Floats) -> Floats:
    """Three rows at right angles: `along`, then a level one where that can be."""
    first = unit(along) if length(along) > TINY else np.array([0.0, 0.0, 1.0])
    level = np.cross(first, [0, 0, 1])
    second = unit(level if length(level) > 0.1 else perpendicular(first))
    return np.array([first, second, np.cross(first, second)])


def _box(points: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """Its centre and its half sizes, along the rows of `axes`. Extents do not depend on where a mesh is dense."""
    low, high = np.percentile(axes @ points, [STRAY, 100 - STRAY], axis=1)
    return (low + high) / 2, (high - low) / 2


def _around(points: Floats, axes: Floats) -> tuple[Floats, Floats, float]:
    """The capsule that lies along the longest side of the points' box."""
    centre, halves = _box(points, axes)
    radius = float(np.sort(halves)[:2].mean())
    half = axes[halves.argmax()] * (halves.max() - radius)
    return centre @ axes - half, centre @ axes + half, radius


def _along(points: Floats, start: Floats, end: Floats) -> tuple[Floats, Floats, float]:
    """From joint to joint, so that a bent limb has no gap. Each end is centred on its half of the skin."""
    axes = _axes(end - start)
    heights = axes[0] @ points
    middle, ends, radii = (heights.min() + heights.max()) / 2, [], []
    for joint, half in ((start, heights <= middle), (end, heights >= middle)):
        centre, halves = _box(points[:, half] if half.sum() >= FEWEST_POINTS else points, axes)
        ends.append(np.append(axes[0] @ joint, centre[1:]) @ axes)
        radii.append(halves[1:].mean())
    radius = float(np.mean(radii))
    if (beyond := axes[0] @ end - heights.max()) > radius:  # a last bone's tail may be anywhere
        ends[1] -= axes[0] * min(beyond + radius, length(end - start))
    return ends[0], ends[1], radius


def _trunk(points: Floats, spine: list[tuple[int, float]]) -> list[Hitbox]:
    """A trunk is wider than it is deep, so its capsules lie across it.

    `spine` has each joint and its height. A capsule rides the one that is below it.
    """
    centre, halves = _box(points, np.eye(3))
    radius = max(float(halves.min()), 0.2 * halves[2])
    rise = max(halves[2] - 0.8 * radius, 0.0)
    count = min(int(np.ceil(2 * rise / (TRUNK_STEP * radius + TINY))) + 1, MOST_TRUNK_CAPSULES)
    capsules: list[Hitbox] = []
    for height in centre[2] + np.linspace(-rise, rise, count):
        gaps = abs(points[2] - height)
        band = points[:, gaps <= max(0.6 * radius, np.percentile(gaps, 20))]
        middle, (width, depth, _) = _box(band, np.eye(3))
        middle[2], half = height, np.array([max(width - depth, 0.0), max(depth - width, 0.0), 0.0])
        joint = next((joint for joint, level in reversed(spine) if level <= height), spine[0][0])
        capsules.append(("trunk", joint, middle - half, middle + half, float(min(width, depth))))
    return capsules


def _corrected(capsule: Hitbox, corrections: Mapping[str, HitboxSettings]) -> Hitbox | None:
    part, joint, start, end, radius = capsule
    settings = corrections.get(part, HitboxSettings())
    middle, half = (start + end) / 2 + RIGHT_AHEAD_UP * settings.offset, (end - start) / 2 * settings.length
    return (part, joint, middle - half, middle + half, radius * settings.thickness) if settings.enabled else None
