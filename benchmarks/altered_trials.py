"""Copies of a force-plate trial, altered as another laboratory or a poorer capture might have given it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from aimstride.addon.offline.blockout.anatomy import Anatomy
from aimstride.addon.offline.blockout.mirror import mirrored
from aimstride.addon.offline.maths.rotations import from_rotation_vector
from aimstride.addon.offline.posing.travel import travelling
from aimstride.runtime.maths import quaternions
from aimstride.runtime.model.body import Body
from aimstride.runtime.model.clip import Clip, RootTrack
from aimstride.runtime.model.pose import Pose
from aimstride.runtime.posing.sample import sample

TRIMMED_FRAMES = 3


@dataclass(frozen=True)
class Trial:
    body: Body
    clip: Clip  # baked
    labels: list[dict[str, Any]]

    def altered(self, pose: Pose, relabel: Callable[[dict[str, Any]], dict[str, Any]] = dict) -> "Trial":
        """The copy has no name to go by."""
        return Trial(self.body, Clip("Take", pose, self.clip.rate), [each | relabel(each) for each in self.labels])


def mirror(trial: Trial) -> Trial:
    pose = mirrored(Anatomy(trial.body), trial.clip).pose
    return trial.altered(pose, lambda event: {"side": "L" if event["side"] == "R" else "R"})


def turn_and_lower(trial: Trial) -> Trial:
    frames = np.ones(trial.clip.frames)
    elsewhere = RootTrack(np.outer([3.0, -2.0, -0.05], frames), 130.0 * frames)
    return trial.altered(travelling(trial.body, trial.clip.pose, elsewhere))


def trim(trial: Trial) -> Trial:
    pose = trial.clip.pose.take(slice(TRIMMED_FRAMES, -TRIMMED_FRAMES))
    return trial.altered(pose, lambda event: {"time": event["time"] - TRIMMED_FRAMES / trial.clip.rate})


def swap_treadmill(trial: Trial) -> Trial:
    """A treadmill trial travels at the treadmill's speed, and any other is held back by its mean speed."""
    bake, frames = trial.clip.baked, trial.clip.frames
    whole_way = (bake.path[:, -1] - bake.path[:, 0]) * [1, 1, 0] * (-1 if bake.treadmill is None else 1)
    carried = RootTrack(np.outer(whole_way, np.linspace(0, 1, frames)), np.zeros(frames))
    return trial.altered(travelling(trial.body, trial.clip.pose, carried))


def reverse(trial: Trial) -> Trial:
    def relabel(event: dict[str, Any]) -> dict[str, Any]:
        return {"time": trial.clip.duration - event["time"], "kind": "off" if event["kind"] == "strike" else "strike"}

    return trial.altered(trial.clip.pose.take(slice(None, None, -1)), relabel)


def halve_speed(trial: Trial) -> Trial:
    pose = sample(trial.clip, np.arange(2 * trial.clip.frames - 1) / 2 / trial.clip.rate)
    return trial.altered(pose, lambda event: {"time": 2 * event["time"]})


def add_noise(trial: Trial, degrees: float, metres: float) -> Trial:
    """White noise, on each axis of every joint's rotation and of the hips' position."""
    random, pose, hips = np.random.default_rng(0), trial.clip.pose, trial.body.humanoid.joints["hips"]
    jitter = random.normal(0, degrees, pose.positions.shape)
    jitter[:, trial.body.skeleton.ancestors(hips)] = 0
    noisy = replace(pose.copy(), rotations=quaternions.multiply(pose.rotations, from_rotation_vector(jitter)))
    noisy.positions[:, hips] += random.normal(0, metres, (3, pose.count))
    return trial.altered(noisy)


ALTERATIONS: dict[str, Callable[[Trial], Trial]] = {
    "Mirrored": mirror,
    "Turned, moved and lowered": turn_and_lower,
    "Trimmed": trim,
    "Put on or taken off a treadmill": swap_treadmill,
    "In reverse": reverse,
    "At half speed": halve_speed,
    "Noise of 0.25° and 1.5 mm": partial(add_noise, degrees=0.25, metres=0.0015),
    "Twice that noise": partial(add_noise, degrees=0.5, metres=0.003),
}
