"""Finds the time at which to enter a clip, so that its feet match those of the clip before."""

import numpy as np

from ..maths.arrays import Bools, Floats, Ints
from .clip_table import FASTEST_WALK, ClipFeet, ClipTable

CANDIDATES = np.arange(24)[:, None] / 24
LIFT_SEEN = 0.04  # metres: higher than this, a foot is simply "up"
LIFT_WEIGHT, FLIGHT_WEIGHT = 8.0, 100.0
DELAYS, DELAY_WEIGHT = np.arange(9)[:, None] * 0.05, 0.2  # seconds, and their cost
Feet = tuple[Floats, Floats]  # places and lifts
Entry = tuple[Ints, Floats]  # clips and times


def synced_time(clip_table: ClipTable, leader: Ints, leader_time: Floats, follower: Ints) -> Floats:
    """The time at which `follower` is as far between the same two markers as `leader` is."""
    phase, first = clip_table.phase.value(leader, leader_time), clip_table.phase.low[follower]
    return clip_table.phase.time(follower, first + (phase - first) % 1.0)


def matched_time(clip_table: ClipTable, clip: Ints, feet: Feet, grounded: Bools) -> Floats:
    """With no markers to go by: the time at which the clip's feet are most like these.

    The `grounded` get a time with a foot down, and staying down, since nobody sets off or turns in mid-air.
    """
    times = CANDIDATES * clip_table.duration[clip]
    own = clip_table.feet_at(clip, times)
    clearance = np.minimum(*own.lift)
    in_flight = (clearance + np.roll(clearance, -1, axis=0)) * grounded * FLIGHT_WEIGHT
    return times[np.argmin(_cost(own, feet) + in_flight, axis=0), np.arange(len(clip))]


def matched_entry(table: ClipTable, clip: Ints, time: Floats, feet: Feet, speed: Floats, locking: bool) -> Entry:
    """For a stop or pivot: the clip or its mirror image, at `time` or a little later, whichever is most on these feet.

    Entered later, it waits on locked feet for the body to brake. A run does so only for want of a mirror.
    """
    clips = np.repeat([clip, table.mirror[clip]], len(DELAYS), axis=0)
    waits = locking & ((speed < FASTEST_WALK * table.leg_length**0.5) | (clips[-1] == clip))
    delays = np.tile(DELAYS, (2, 1)) * waits
    times = np.clip(time + delays + (table.zero[clips] - table.zero[clip]), 0.0, table.exit[clips])
    cost = _cost(table.feet_at(clips, times), feet) + (delays * speed**2) ** 2 * DELAY_WEIGHT
    best = np.argmin(cost, axis=0), np.arange(len(clip))
    return clips[best], times[best]


def _cost(candidates: ClipFeet, feet: Feet) -> Floats:
    place, lift = feet
    apart = ((candidates.place - place[:, :, None]) ** 2).sum(axis=0)
    raised = (np.minimum(candidates.lift, LIFT_SEEN) - np.minimum(lift, LIFT_SEEN)[:, None]) * LIFT_WEIGHT
    return (apart + raised**2).sum(axis=0)
