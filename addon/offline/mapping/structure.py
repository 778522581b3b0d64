"""Finds arms and legs where names say nothing: they are the pairs of like chains that leave one joint."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.model.body import SIDES
from .bones import Bones, Guesses
from .limbs import ARM, LEG, LimbKind, split_chain

Pair = tuple[list[int], list[int]]
SHORTEST_LIMB = 0.1  # of the longest chain in the skeleton
LIKENESS = 0.8  # the shorter of a pair, against the longer
MOST_BRANCHES = 24  # of one joint, longest first


def limbs_by_structure(bones: Bones, guesses: Guesses) -> None:
    """Guess arms and legs from the tree's shape, not from names. Left and right are settled later."""
    has_legs, has_arms = guesses.pair("foot"), guesses.pair("hand", "forearm")
    if has_legs and has_arms:
        return
    taken = set(guesses.joints.values())
    pairs = [pair for pair in _pairs(bones) if not any(_holds(bones, chain, taken) for chain in pair)]
    pairs = [pair for pair in pairs if taken.isdisjoint(bones.lineage(pair[0][0]))]  # not a known limb's digits
    if not has_legs and (legs := _legs(bones, pairs, may_be_arms=not has_arms)):
        _assign(bones, guesses, LEG, legs, "one of two like chains that reach down to the ground")
        pairs = [pair for pair in pairs if not any(_holds(bones, [legs[0][0], legs[1][0]], set(c)) for c in pair)]
    if not has_arms and (arms := _arms(bones, pairs, guesses.pair("thigh"))):
        _assign(bones, guesses, ARM, arms, "one of two like chains that leave the chest")


def _holds(bones: Bones, chain: list[int], joints: set[int]) -> bool:
    return any(joints.intersection(bones.skeleton.subtree(joint).tolist()) for joint in chain)


def _pairs(bones: Bones) -> Iterator[Pair]:
    reaches, skeleton = bones.reaches, bones.skeleton
    shortest = SHORTEST_LIMB * max((reaches[top] for top in skeleton.children(0)), default=0.0)
    for fork in np.flatnonzero(reaches > shortest).tolist():
        branches = sorted((j for j in skeleton.children(fork) if reaches[j] > shortest), key=lambda j: -reaches[j])
        for a, b in combinations(branches[:MOST_BRANCHES], 2):
            first, second = bones.chain(a), bones.chain(b)
            if min(len(first), len(second)) > 1 and _alike(bones, first, second):
                yield first, second


def _alike(bones: Bones, first: list[int], second: list[int]) -> bool:
    """Whether two chains could be a pair. Only their first bones count, since a weapon may lengthen one."""
    count = min(len(first), len(second), 4)
    a, b = (np.linalg.norm(np.diff(bones.heads[:, chain[:count]]), axis=0) for chain in (first, second))
    return abs(len(first) - len(second)) <= 3 and np.minimum(a, b).sum() > LIKENESS * np.maximum(a, b).sum()


def _heights(bones: Bones) -> Iterator[Floats]:
    """Ways to tell how high each joint is: at rest, in the clips, and at rest for a rig that lies down."""
    yield bones.heads[2]
    if bones.clips:
        yield np.median(bones.frames.positions[2], axis=1)
    yield from (sign * bones.heads[axis] for axis in (1, 0) for sign in (1, -1))


def _legs(bones: Bones, pairs: list[Pair], may_be_arms: bool) -> Pair | None:
    pairs = [(_with_loose_foot(bones, first), _with_loose_foot(bones, second)) for first, second in pairs]
    pairs = [pair for pair in pairs if min(map(len, pair)) >= 3]
    if not pairs or (may_be_arms and _only_arms(bones, pairs)):
        return None
    for heights in _heights(bones):
        hanging = [pair for pair in pairs if all(_hangs(bones, chain, heights) for chain in pair)]
        if hanging:
            legs = min(hanging, key=lambda pair: heights[pair[0]].min() + heights[pair[1]].min())
            lowest = min(heights[chain].min() for chain in legs)
            if lowest - heights[1:][bones.deforms[1:]].min() < 0.5 * bones.reaches[legs[0][0]]:
                return legs
    return None


def _with_loose_foot(bones: Bones, chain: list[int]) -> list[int]:
    foot = bones.at_tip_of(chain[-1]) if len(chain) == 2 else None
    return chain if foot is None else chain + bones.chain(foot)


def _hangs(bones: Bones, chain: list[int], heights: Floats) -> bool:
    return bool(heights[chain[0]] - heights[chain].min() > 0.5 * bones.reaches[chain[0]])


def _only_arms(bones: Bones, pairs: list[Pair]) -> bool:
    """Whether the rig is first-person arms: the longest pair has fingers, and no other pair is far from it."""
    longest = max(pairs, key=lambda pair: bones.reaches[pair[0][0]])
    fingers = any(len(bones.skeleton.children(joint)) >= 3 for joint in longest[0][2:])
    inside = {joint for chain in longest for joint in bones.skeleton.subtree(chain[0]).tolist()}
    return fingers and all(pair[0][0] in inside for pair in pairs)


def _arms(bones: Bones, pairs: list[Pair], thighs: tuple[int, int] | None) -> Pair | None:
    if thighs:  # arms leave the trunk some way above the legs, which rules out skirts and controls
        pelvis = bones.fork(thighs)
        size = bones.reaches[thighs[0]]
        pairs = [
            pair
            for pair in pairs
            if (chest := int(bones.skeleton.parents[pair[0][0]])) not in (0, *bones.lineage(pelvis))
            and bones.distance(chest, pelvis) > 0.15 * size
        ]

    def merit(pair: Pair) -> float:
        """Higher for a pair that is long and far apart, unlike plaits or the sides of a cape."""
        middle = min(map(len, pair)) // 2
        return min(bones.reaches[chain[0]] for chain in pair) + bones.distance(pair[0][middle], pair[1][middle])

    return max(pairs, key=merit, default=None)


def _assign(bones: Bones, guesses: Guesses, kind: LimbKind, pair: Pair, reason: str) -> None:
    if bones.heads[0, pair[0][-1]] < bones.heads[0, pair[1][-1]]:
        pair = pair[1], pair[0]
    if bones.names[pair[0][1]].side == "right" or bones.names[pair[1][1]].side == "left":
        pair = pair[1], pair[0]
    for side, chain, twin in zip(SIDES, pair, pair[::-1], strict=True):
        guesses.drop(f"{side}_{role}" for role in kind.roles)
        for role, place in zip(kind.roles, split_chain(bones, kind, chain, twin) or (0, 1), strict=False):
            guesses.offer(f"{side}_{role}", chain[place], reason)
