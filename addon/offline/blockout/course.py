"""The root's path through a start, a stop or a pivot, and where and when the feet land along it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ....runtime.maths.arrays import Floats, Number
from ....runtime.model.body import Side
from ..movement_profiles import Profile
from .footwork import Footprint
from .stride import Stride

Prints = dict[Side, list[Footprint]]
FOREVER = 1e6  # seconds
LEAST_LEAVING = 0.2  # the share of its roll with which even a foot under the body leaves
TIME_SAMPLES = 200


@dataclass(frozen=True, eq=False)
class Course:
    """The root's path: in along one stride's way, and out along another's. It is at rest on the origin."""

    profile: Profile
    before: Stride | None
    after: Stride | None

    def distance(self, times: Number) -> Floats:
        return self.profile.distance(np.asarray(times, float))

    def ground(self, times: Number) -> Floats:
        distance = self.distance(times)
        way_in, way_out = (stride.way if stride else np.zeros(2) for stride in (self.before, self.after))
        return np.multiply.outer(way_in, np.minimum(distance, 0)) + np.multiply.outer(way_out, np.maximum(distance, 0))

    def time_at(self, distance: float) -> float:
        profile = self.profile
        if distance < -profile.rest_distance:
            return (distance + profile.rest_distance) / profile.speed_in if profile.speed_in else 0.0
        times = np.linspace(0, profile.duration, TIME_SAMPLES)
        distances = profile.distance(times)
        beyond = max(distance - distances[-1], 0) / profile.speed_out if profile.speed_out else 0.0
        return float(np.interp(distance, distances, times)) + beyond

    def footprint(self, stride: Stride, side: Side, down: float) -> Footprint:
        """The stride's step, as short and as flat as the speed at that time calls for."""
        pace = float(self.profile.speed(np.array(down))) / stride.speed
        step = stride.footprint(side, down, self.ground(down), min(pace, 1.0))
        behind = float((self.ground(step.up) - step.flat[:2]) @ stride.way)
        return replace(step, leaving=float(np.clip(behind / max(stride.trail(side), 1e-3), LEAST_LEAVING, 1)))


@dataclass(frozen=True, eq=False)
class StepPlan:
    """Times are the course's. A stride's own time is that plus its clock, which is a whole number of frames."""

    prints: Prints
    first: float
    last: float
    clock_in: float = 0.0
    clock_out: float = 0.0
    lag: float = 0.0  # by which the body is late in leaving its stride


class StartSteps(NamedTuple):
    wait: float = 0.2  # beats before the first foot lifts
    leaving: float = 0.12  # the share of its roll with which it does
    spent: tuple[float, float] = (0.1, 0.88)  # shares of the stride's trail: the root's least travel, and a push's end
    landing: tuple[float, float] = (0.25, 0.5)  # periods after setting off: the first step's earliest and latest
    square_push: float = 0.65  # of that, for a foot that does not point along the stride's
    soonest: float = 0.8  # beats; nor does it land sooner than this
    push_roll: float = 0.3  # the least share of its roll with which the pushing foot leaves
    lane: float = 0.6  # the share of a change of lane that is made early, to clear the other leg
    steady: float = 2.8  # beats at full speed before the clip may end


class StopSteps(NamedTuple):
    reach: float = 0.22  # leg lengths beyond its place in the stance that a foot braces
    paces: tuple[float, float] = (0.6, 1.3)  # between which that grows from nothing
    sideways: float = 0.8  # the least share of it in a strafe, whose steps are wide at any speed
    beyond: float = 0.7  # the share of it for a leading foot that lands second
    stagger: float = 0.2  # leg lengths that a stance has the left foot ahead, if it is to cross and land first
    least_reach: float = 0.05  # leg lengths. Under it, the foot lands in the stance and stays.
    brace_turn: float = 0.5  # the share of the way from the stride's yaw to the stance's
    brace_roll: float = 0.7
    soonest: float = 0.3  # beats from the first frame to the brace
    swing_left: float = 0.1  # leg lengths that the bracing foot still has to go on the first frame, at least
    hurry: float = 0.36  # the share of the stride's flight that is cut before the brace
    close: float = 0.8  # beats for the other foot to come up
    close_lift: float = 0.4  # of the stride's
    pause: float = 0.15  # beats with both feet down
    back: float = 0.75  # beats for the bracing foot to step into the stance
    uncross: float = 0.6  # beats for which the hips then stay turned, until the legs have uncrossed
    quick_back: float = 0.6  # for each, where both do
    settle: float = 1.2  # beats after the last step
    still: float = 4.2  # beats after the root has stopped


class PivotSteps(NamedTuple):
    early: float = 0.12  # beats before the turning point at which the outer foot braces
    lead_in: float = 0.45  # periods of the cycle before that
    reach: float = 0.3  # leg lengths beyond the turning point, at most
    lead: float = 0.85  # and at most this share of the stride's lead
    brace_turn: float = 0.35  # the share of the way from the old stride's yaw to the new one's
    brace_roll: float = 0.6
    held: float = 0.45  # beats for which the brace is down, at least
    longest: float = 0.6  # leg lengths from the hips at which it lifts in any case
    same_yaw: float = 45.0  # degrees within which the inner foot can stay down
    rock: float = 0.6  # the share of its roll that it then makes, and takes back
    gather: float = 0.72  # beats for it to come under the body otherwise
    turn_round: float = 1.0  # the same where it turns to the new way, and the outer foot is to cross it
    gather_lift: float = 0.07  # leg lengths
    under: float = 0.26  # leg lengths from the root, along the new way, at which it lands
    under_turn: float = 0.9  # as `brace_turn`
    swing: float = 0.72  # the share of the stride's swing that the first step takes
    longest_swing: float = 1.7  # beats
    first_ramps: tuple[float, float] = (0.16, 0.3)  # it gains speed early, to pass the other leg while that is down
    first_lift: float = 0.62  # the share of its lift
    latest: float = 0.9  # periods after the turning point by which it lands


START, STOP, PIVOT = StartSteps(), StopSteps(), PivotSteps()
