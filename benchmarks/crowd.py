"""The runtime's speed against upc-pymotion, and its scaling."""

from collections.abc import Callable
from itertools import islice

import numpy as np
from pymotion.ops import skeleton as pymotion_skeleton
from pymotion.rotations import quat

from aimstride.addon.offline.maths.rotations import from_rotation_vector
from aimstride.runtime import Pose, Simulation
from aimstride.runtime.maths import quaternions
from aimstride.runtime.model.skeleton import Skeleton, depth_order
from aimstride.runtime.play.frames import Frames
from aimstride.runtime.posing.kinematics import to_model
from tests.runtime.packs import mannequin_pack, random_inputs

from .figure import Figure, best_times

CHARACTERS, FRAMES = 1000, 30
WARM_TICKS, TIMED_TICKS = 90, 10


def humanoid() -> Skeleton:
    """65 joints, branched as a Mixamo rig is."""
    parents = [-1]

    def chain(parent: int, joints: int) -> int:
        for _ in range(joints):
            parents.append(parent)
            parent = len(parents) - 1
        return parent

    chest = chain(0, 3)
    chain(chest, 3)
    for _ in range(2):
        chain(0, 5)
        hand = chain(chest, 4)
        for _ in range(5):
            chain(hand, 4)
    order = depth_order(parents)
    offsets = np.random.default_rng(1).normal(0, 0.1, (3, len(order), 1)).astype(np.float32)
    hung = np.array([-1, *(order.index(parents[joint]) for joint in order[1:])])
    return Skeleton(tuple(map(str, order)), hung, Pose(quaternions.identity(len(order), 1), offsets), offsets[..., 0])


def kernels() -> tuple[Callable[[], object], Callable[[], object]]:
    """Ours and pymotion's: sample two clips at each character's own times, blend them, and run kinematics."""
    skeleton, random = humanoid(), np.random.default_rng(2)
    clips = []
    for _ in range(2):
        turns = random.normal(0, 8, (3, len(skeleton), 1)) + random.normal(0, 1, (3, len(skeleton), FRAMES)).cumsum(2)
        clip = Pose(from_rotation_vector(turns).astype(np.float32), skeleton.rest.positions.repeat(FRAMES, 2))
        clip.positions[:, 0] += random.normal(0, 0.02, (3, FRAMES))
        clips.append(clip)
    times = random.uniform(0, FRAMES - 1, (2, CHARACTERS))
    weight = random.random(CHARACTERS).astype(np.float32)

    both, upright = Pose.joined(clips), quaternions.identity(2, 2 * FRAMES)
    channels = {
        "rotations": both.rotations,
        "positions": both.positions[:, :1],
        "chest": upright[:, 0],
        "tilt": upright,
    }
    channels |= dict.fromkeys(("base", "lean", "upper_lean", "sway"), np.zeros((2, 2 * FRAMES), np.float32))
    rows = {name: np.moveaxis(channel, -1, 0) for name, channel in channels.items()}
    frames = Frames(rows, np.array([0]), skeleton.rest.positions, np.array([FRAMES - 1, 2 * FRAMES - 1]))

    def ours() -> Pose:
        rows = frames.rows(times[0]) * (1 - weight[:, None])
        rows += frames.rows(times[1] + FRAMES) * weight[:, None]
        return to_model(skeleton, frames.sampled(np.ascontiguousarray(rows.T)).pose)

    tracks = [(np.ascontiguousarray(clip.rotations.T), np.ascontiguousarray(clip.positions[:, 0].T)) for clip in clips]
    offsets, parents = np.ascontiguousarray(skeleton.rest.positions[..., 0].T), np.maximum(skeleton.parents, 0)

    def sampled(number: int) -> tuple[np.ndarray, np.ndarray]:
        (rotations, hips), before = tracks[number], times[number].astype(int)
        share = (times[number] - before).astype(np.float32)[:, None]
        between = quat.slerp(rotations[before], rotations[before + 1], share[:, None])
        return between, hips[before] + (hips[before + 1] - hips[before]) * share

    def theirs() -> np.ndarray:
        (first, first_hips), (second, second_hips) = sampled(0), sampled(1)
        hips = first_hips + (second_hips - first_hips) * weight[:, None]
        return pymotion_skeleton.fk(quat.slerp(first, second, weight[:, None, None]), hips, offsets, parents)[0]

    assert np.abs(theirs().T - ours().positions).max() < 0.005, "the two kernels disagree"
    return ours, theirs


def ticks(count: int, posed: bool) -> Callable[[], None]:
    """Of a crowd in every state at once. Each call replays the same ticks."""
    simulation, inputs = Simulation(mannequin_pack(), count, seed=1), random_inputs(count, seed=1)
    for each in islice(inputs, WARM_TICKS):
        simulation.step(each)
    saved, timed = simulation.save(), list(islice(inputs, TIMED_TICKS))

    def run() -> None:
        simulation.restore(saved)
        for each in timed:
            simulation.advance(1 / 60, each)
            if posed:
                simulation.pose()

    return run


def tick_after_tick(work: Callable[[], object]) -> Callable[[], None]:
    def run() -> None:
        for _ in range(TIMED_TICKS):
            work()

    return run


def measure() -> list[Figure]:
    crowds = ticks(CHARACTERS, posed=True), ticks(10 * CHARACTERS, posed=False), ticks(10 * CHARACTERS, posed=True)
    works = [*map(tick_after_tick, kernels()), *crowds]
    kernel, baseline, whole, logic, large = np.array(best_times(works, 7)) / TIMED_TICKS
    growth, share = large / whole, whole / baseline

    def ms(seconds: float) -> str:
        return f"{seconds * 1000:.1f} ms"

    against = f"pymotion's kernel, {ms(baseline)}"
    return [
        Figure(
            f"Sample two clips, blend, kinematics: 65 joints, 1,000 characters, numpy {np.__version__}",
            f"{ms(kernel)}, {baseline / kernel:.1f}× faster",
            against,
            "8× faster",
            baseline / kernel >= 8,
        ),
        Figure("A whole tick of 1,000 mannequins", f"{ms(whole)}, {share:.2f}×", against, "0.5×", share <= 0.5),
        Figure("Logic only, 10,000 characters", ms(logic), against, "no slower", logic <= baseline),
        Figure("A whole tick of 10,000", f"{growth:.1f}× the time", "1,000", "about 10×", growth <= 12),
    ]
