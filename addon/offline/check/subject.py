"""One clip under audit, with what several rules measure on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ....runtime.maths.angles import ground_direction, turned, yaw_of
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length
from ....runtime.model.body import Body
from ....runtime.model.clip import Clip, Marker
from ..bake.motion import FEET, Motion, measure_motion
from ..bake.slide import Step, step_slides
from ..maths.signals import summed
from .findings import ClipSummary, Series
from .planted import planted_contacts

POINTS_KEPT = 400  # of each series, for drawing
PINNED, PINNED_SECONDS = 0.0005, 0.15  # a step that slides less, for this long, was not captured
EDGE_SECONDS = 1 / 30
# A step may drift by one share of the allowed slide, and by another of what the clip's other steps do: some captures
# drift in every step. The second counts up to a multiple of the allowed slide, so that faults cannot hide each other.
DRIFT_SHARE, USUAL_DRIFT_SHARE, MOST_USUAL_DRIFT = 0.55, 0.55, 1.2
ODD_SHARE = 0.7  # of the allowed slide, by which a step may drift unlike every other
PIVOT_DRIFT = 0.0003  # metres for each degree that the foot turns, since it turns on neither heel nor ball
_COMPASS = ground_direction(np.arange(0.0, 180.0, 5.0)).T


@dataclass(frozen=True, eq=False)
class Subject:
    body: Body
    clip: Clip  # freshly baked
    first_frame: float = 0.0
    slots: tuple[str, ...] = ()  # those that it fills
    imported_rate: float | None = None  # of the file that it was resampled from
    stale: bool = False  # its keys or settings have changed since it was baked
    stored_curves: Mapping[str, Floats] = field(default_factory=dict)  # as they are on the action now
    stored_markers: tuple[Marker, ...] | None = None  # likewise; None if it was never baked

    @cached_property
    def motion(self) -> Motion:
        return measure_motion(self.body, self.clip)

    @cached_property
    def steps(self) -> list[Step]:
        """Each step's slide. In a captured take a raised point may be the stillest, since a foot turns on any point."""
        return self._strict_steps if self._keyed else step_slides(self.body, self._planted, within_contacts=True)

    @cached_property
    def _planted(self) -> Clip:
        contacts = tuple(planted_contacts(self.clip, self.motion))
        return replace(self.clip, bake=replace(self.clip.baked, contacts=contacts))

    @cached_property
    def _strict_steps(self) -> list[Step]:
        return step_slides(self.body, self._planted, within_contacts=True, strict=True)

    @cached_property
    def _keyed(self) -> bool:
        least = PINNED_SECONDS * self.clip.rate
        return any(step.slide < PINNED and np.ptp(step.frames) >= least for step in self._strict_steps)

    @property
    def markers(self) -> list[Marker]:
        """The foot markers that an export would carry."""
        markers = self.clip.baked.markers if self.stored_markers is None else self.stored_markers
        return sorted((marker for marker in markers if marker.name in FEET), key=lambda marker: marker.time)

    @property
    def treadmill(self) -> Floats:
        treadmill = self.clip.baked.treadmill
        return np.zeros((2, self.clip.frames)) if treadmill is None else treadmill

    def frames(self, first: float = 0, last: float | None = None) -> tuple[int, int]:
        """From frames counted from 0 to those of the timeline. By default, the whole clip."""
        last = self.clip.frames - 1 if last is None else last
        return round(self.first_frame + first), round(self.first_frame + last)

    def slips(self, step: Step, allowed: float) -> bool:
        """Whether the foot drifts too far. A capture's jitter adds up to slide, but goes nowhere.

        It may drift further where the clip's other steps do too, and as it turns. A keyed clip has no jitter, so there
        the slide itself counts.
        """
        drift = self.drifts[step]
        if step.slide > allowed and drift > allowed / 2 and self._keyed:
            return True
        others = max((self.drifts[other] for other in self._worst_two if other != step), default=0.0)
        pivot = PIVOT_DRIFT * float(np.ptp(np.unwrap(yaw_of(self._sole(step)), period=360)))
        if drift - pivot > DRIFT_SHARE * allowed + USUAL_DRIFT_SHARE * min(others, MOST_USUAL_DRIFT * allowed):
            return True
        return drift > allowed / 2 and self._oddness(step) - pivot > ODD_SHARE * allowed

    @cached_property
    def drifts(self) -> dict[Step, float]:
        """Metres between the two places furthest apart that the stiller of heel and ball reaches in each step."""
        return {step: float(np.ptp(_COMPASS @ path, axis=1).max()) for step, path in self._paths.items()}

    @cached_property
    def _worst_two(self) -> list[Step]:
        return sorted(self.drifts, key=self.drifts.__getitem__)[-2:]

    @cached_property
    def _paths(self) -> dict[Step, Floats]:
        edge = max(round(EDGE_SECONDS * self.clip.rate), 1)  # the clip may cut a contact just as it lands or leaves
        points, paths = self.motion.feet[:2, ::2] + self.treadmill[:, None, None], {}
        for step in self.steps:
            frames = slice(step.frames[0] + edge, max(step.frames[1] + 1 - edge, 0))
            moves = np.diff(points[:, :, FEET.index(step.foot), frames])
            paths[step] = summed(moves[:, length(moves).argmin(axis=0), np.arange(moves.shape[-1])])
        return paths

    @cached_property
    def _ends(self) -> dict[Step, complex]:
        """Where each step's path ends, as seen by a left foot."""
        ends = {step: turned(path[:, -1], -yaw_of(self._sole(step).mean(axis=1))) for step, path in self._paths.items()}
        return {step: complex(x if step.foot == "L" else -x, y) for step, (x, y) in ends.items()}

    def _oddness(self, step: Step) -> float:
        """Metres from where it drifts to where the most similar step does. A capture errs alike in every step."""
        return min((abs(end - self._ends[step]) for other, end in self._ends.items() if other != step), default=0.0)

    def _sole(self, step: Step) -> Floats:
        """From heel to ball, on each of its frames."""
        points = self.motion.feet[:2, :, FEET.index(step.foot), step.frames[0] : step.frames[1] + 1]
        return points[:, 2] - points[:, 0]

    def summary(self, allowed_slide: float) -> ClipSummary:
        clip, bake = self.clip, self.clip.baked
        kept = np.unique(np.linspace(0, clip.frames - 1, POINTS_KEPT).round().astype(int))

        def series(values: Floats) -> Series:
            return tuple(np.round(values[kept].astype(float), 4).tolist())

        x, y, _ = bake.path
        return ClipSummary(
            name=clip.name,
            kind=bake.kind,
            first_frame=float(self.first_frame),
            rate=float(clip.rate),
            source_rate=round(float(self.imported_rate or clip.rate), 2),
            duration=clip.duration,
            speed=float(bake.speed),
            loop=bool(bake.loop),
            in_place=bake.treadmill is not None,
            size=self._size(),
            slots=self.slots,
            contacts=bake.contacts,
            markers=tuple(Marker(marker.name, float(marker.time)) for marker in self.markers),
            steps=tuple(self.steps),
            slipping=tuple(self.slips(step, allowed_slide) for step in self.steps),
            times=series(clip.times),
            curves={name: series(values) for name, values in bake.curves.items()},
            path=(series(x), series(y)),
            treadmill=(series(self.treadmill[0]), series(self.treadmill[1])),
        )

    def _size(self) -> float:
        """The clip's legs against the rig's. A clip in other units has longer or shorter bones."""
        joints = [joint for role, joint in self.body.humanoid.joints.items() if role not in ("root", "hips")]
        at_rest = length(self.body.skeleton.rest.positions[:, joints])
        real = at_rest[:, 0] > 0.01 * self.body.leg_length
        return (
            float(np.median(length(self.clip.pose.positions[:, joints])[real] / at_rest[real])) if real.any() else 1.0
        )
