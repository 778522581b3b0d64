"""Finds the joints of one arm or leg, from names or from the lengths of its bones."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ....runtime.maths.vectors import TINY, length, unit
from ....runtime.model.body import Side
from .bones import Bones, Guesses

BY_NAME = "by its name"
LONGEST_CHAIN = 14  # joints; the rest are fingers or toes


@dataclass(frozen=True)
class LimbKind:
    noun: str
    roles: tuple[str, str, str]  # the first two are also parts that a name can state outright
    vague: tuple[str, ...]  # parts that may mean either of the two long bones
    joint: str  # what rigs that name joints, not bones, call the end
    apart: float  # this far beyond that joint, in lower bones, a "foot" or "hand" is the toes or knuckles
    width: float  # the least distance between the left and right limb, in limb lengths


LEG = LimbKind("leg", ("thigh", "shin", "foot"), ("leg", "hip"), "ankle", 0.15, 0.05)
ARM = LimbKind("arm", ("upper_arm", "forearm", "hand"), ("arm", "shoulder"), "wrist", 0.3, 0.3)


def limb_by_name(bones: Bones, guesses: Guesses, kind: LimbKind, side: Side) -> None:
    end = _named_end(bones, kind, side)
    if end is not None:
        guesses.offer(f"{side}_{kind.roles[2]}", end, BY_NAME)
        limb_from_end(bones, guesses, kind, side)
        return
    upper, lower = _named_long_bones(bones, kind, bones.named((*kind.roles[:2], *kind.vague), side))
    if upper is not None and lower is not None:
        guesses.offer(f"{side}_{kind.roles[0]}", upper, BY_NAME)
        guesses.offer(f"{side}_{kind.roles[1]}", lower, BY_NAME)
        guesses.offer(f"{side}_{kind.roles[2]}", _end_after(bones, kind, upper, lower), f"it ends the {kind.noun}")


def limb_from_end(bones: Bones, guesses: Guesses, kind: LimbKind, side: Side) -> None:
    """Fill in the long bones, given the foot or hand."""
    end = guesses.joints.get(f"{side}_{kind.roles[2]}")
    if end is None:
        return
    named = bones.named((*kind.roles[:2], *kind.vague), bones.names[end].side or side)
    above = bones.lineage(end)[:-1]
    own = [joint for joint in named if joint in above]
    upper, lower = _named_long_bones(bones, kind, own or named)
    reason = BY_NAME
    if upper is None or lower is None:
        upper, lower = _long_bones_to(bones, kind, end)
        reason = f"it leads to the {kind.roles[2]}"
    guesses.offer(f"{side}_{kind.roles[0]}", upper, reason)
    guesses.offer(f"{side}_{kind.roles[1]}", lower, reason)


def split_chain(
    bones: Bones, kind: LimbKind, chain: list[int], twin: list[int] | None = None, to_end: bool = False
) -> tuple[int, ...]:
    """The three places in a chain that bound two long bones of like length. `twin` is the other side's chain."""
    chain = chain[:LONGEST_CHAIN]
    if len(chain) > 3 and bones.names[chain[-1]].tip and not to_end:
        chain = chain[:-1]
    along = np.concatenate([[0], np.cumsum(length(np.diff(bones.heads[:, chain])))])
    total = max(float(along[-1]), TINY)

    def merit(places: tuple[int, ...]) -> float:
        first, middle, last = places
        upper, lower = (bones.distance(chain[a], chain[b]) + TINY for a, b in ((first, middle), (middle, last)))
        cost = 0.35 * abs(math.log(upper / lower))
        cost += _cost_of_skipping(bones, chain[first : middle + 1]) + _cost_of_skipping(bones, chain[middle : last + 1])
        if kind is LEG:
            cost += 0.5 * along[first] / total
        if twin and first < len(twin) and bones.distance(chain[first], twin[first]) < kind.width * (upper + lower):
            cost += 0.5  # still on the centre line: a collar bone, or part of the pelvis
        return (upper + lower) / total - cost

    choices = [places for places in combinations(range(len(chain)), 3) if not to_end or places[2] == len(chain) - 1]
    return max(choices, key=merit, default=())


def add_toe(bones: Bones, guesses: Guesses, side: Side) -> None:
    foot = guesses.joints.get(f"{side}_foot")
    if foot is None:
        return
    below = bones.skeleton.subtree(foot)[1:].tolist()
    named = [joint for joint in bones.named(("toe", "foot"), bones.names[foot].side) if joint in below]
    near = 0.05 * bones.distance(foot, guesses.joints.get(f"{side}_shin", foot))
    following = [joint for joint in bones.chain(foot)[1:] if not _is_sideways_tip(bones, guesses, foot, joint)]
    for candidates, reason in ((named, BY_NAME), (following, "it follows the foot")):
        guesses.offer(f"{side}_toe", next((j for j in candidates if bones.distance(j, foot) > near), None), reason)


def _is_sideways_tip(bones: Bones, guesses: Guesses, foot: int, joint: int) -> bool:
    """Whether this is an exporter's tip along the foot bone's own axis, and not where the foot points."""
    thighs = guesses.pair("thigh")
    if not thighs or not bones.names[joint].tip:
        return False
    across = unit(bones.heads[:, thighs[0]] - bones.heads[:, thighs[1]])
    return bool(abs(across @ unit(bones.heads[:, joint] - bones.heads[:, foot])) > 0.8)


def add_shoulder(bones: Bones, guesses: Guesses, side: Side) -> None:
    arms = guesses.pair("upper_arm")
    upper = guesses.joints.get(f"{side}_upper_arm")
    if upper is None:
        return
    fork = bones.fork(arms) if arms else 0
    own = [joint for joint in bones.lineage(upper)[:-1] if joint > fork]
    named = [joint for joint in own if bones.names[joint].part in ("clavicle", "shoulder")]
    guesses.offer(f"{side}_shoulder", next(iter(named), None), BY_NAME)
    if arms and own:
        guesses.offer(f"{side}_shoulder", own[0], "it joins the arm to the chest")


def _named_end(bones: Bones, kind: LimbKind, side: Side) -> int | None:
    long_bones = set(bones.named((*kind.roles[:2], *kind.vague), side))
    ends = [joint for joint in bones.named((kind.roles[2], kind.joint), side) if not bones.names[joint].animal]
    attached = [joint for joint in ends if long_bones.intersection(bones.lineage(joint))]
    if not ends:
        return None
    end = (attached or ends)[0]
    for joint in bones.skeleton.subtree(end)[1:].tolist():
        if bones.names[end].part == kind.joint and joint in ends and bones.names[joint].part != kind.joint:
            lower_length = bones.distance(end, int(bones.skeleton.parents[end]))
            return joint if bones.distance(joint, end) < kind.apart * lower_length else end
    return end


def _named_long_bones(bones: Bones, kind: LimbKind, pool: list[int]) -> tuple[int | None, int | None]:
    def called(*parts: str) -> list[int]:
        return [joint for joint in pool if bones.names[joint].part in parts]

    def carries(upper: int, lower: int) -> bool:
        return upper in bones.skeleton.ancestors(lower)

    def is_segment(joint: int) -> bool:
        return bones.skeleton.names[joint].startswith(f"{bones.skeleton.names[bones.skeleton.parents[joint]]}.")

    uppers, vague = called(kind.roles[0]), [joint for joint in called(*kind.vague) if not is_segment(joint)]
    for lower in called(kind.roles[1]):
        above = [joint for joint in uppers if carries(joint, lower)] or sorted(vague, reverse=True)
        if upper := next((joint for joint in above if carries(joint, lower)), None):
            return upper, lower
    for upper in uppers:
        if below := [joint for joint in vague if carries(upper, joint)]:
            return upper, min(below)
    last = sorted(vague)[-2:]
    return (last[0], last[1]) if len(last) == 2 and carries(*last) else (None, None)


def _end_after(bones: Bones, kind: LimbKind, upper: int, lower: int) -> int | None:
    """The joint about one long bone beyond `lower`, or else a foot that hangs from the root."""
    size = bones.distance(upper, lower)
    below = [joint for joint in bones.chain(lower)[1:] if bones.distance(joint, lower) > 0.4 * size]
    if below:
        return min(below, key=lambda joint: abs(bones.distance(joint, lower) - size))
    return bones.at_tip_of(lower) if kind is LEG else None


def _long_bones_to(bones: Bones, kind: LimbKind, end: int) -> tuple[int | None, int | None]:
    chain = bones.lineage(end)
    if len(chain) < 4:  # too near the top to have a limb and hips above it: look for a limb whose tip it sits at
        gaps = length(bones.tails - bones.heads[:, end, None])
        gaps[[0, *chain, *bones.skeleton.subtree(end)]] = np.inf
        tip = int(np.argmin(gaps))
        if gaps[tip] < 0.25 * length(bones.skeleton.tails[:, tip]):
            chain = [*bones.lineage(tip), end]
    chain = _below_fork(bones, chain[-LONGEST_CHAIN:])
    places = split_chain(bones, kind, chain, to_end=True)
    return (chain[places[0]], chain[places[1]]) if places else (None, None)


def _below_fork(bones: Bones, chain: list[int]) -> list[int]:
    """The chain without the trunk, which begins where a branch as long as this limb leaves it."""
    for place in range(len(chain) - 2, 0, -1):
        others = [joint for joint in bones.skeleton.children(chain[place - 1]) if joint != chain[place]]
        as_long = (joint for joint in others if bones.reaches[joint] > 0.8 * bones.reaches[chain[place]])
        if any(len(bones.chain(joint)) >= 3 for joint in as_long):
            return chain[place:]
    return chain


def _cost_of_skipping(bones: Bones, run: list[int]) -> float:
    """How unlike twist bones the inner joints of a run are. Those split a long bone evenly, in a straight line."""
    span = bones.distance(run[0], run[-1]) + TINY
    cost = 0.0
    for place, joint in enumerate(run[1:-1], 1):
        before, after = bones.distance(run[0], joint) / span, bones.distance(joint, run[-1]) / span
        even = abs(before - place / (len(run) - 1)) < 0.1 or min(before, after) < 0.01
        cost += (0.08 if even else 0.3) + 10 * (before + after - 1)
    return cost
