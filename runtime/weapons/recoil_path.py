"""Where recoil has taken the camera and the bullets at any moment, in closed form.

`who` lists some characters, and `time` has one value for each. The functions that begin a phase write into `state`, so
they are only for the copy that a step makes.
"""

import numpy as np

from ..maths.arrays import Floats, Ints, anyone
from ..maths.random import uniform
from .arsenal import Arsenal
from .state import WeaponState

CAMERA, BULLET = 0, 1
YAW, PITCH, ROLL = 0, 1, 2
HOLD_DRAW, SPEED_DRAW = 2, 3  # purposes of random numbers; spread has the others
INSTANT = 1e-9  # seconds: times closer than this are one time that was rounded in two ways
SWAY_PAUSE = 0.3  # of a shot interval: a sway goes on after a recovery no longer than this


def offsets_at(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> Floats:
    """`(2, 3, M)`: the camera's and the bullets' offsets, without the shake of each shot."""
    start, end = state.carry_start[who], state.carry_end[who]
    left = np.where(end - time > INSTANT, (end - time) / np.maximum(end - start, INSTANT), 0.0)
    return _path_at(state, arsenal, who, time) * state.gain[who] + state.carry.take(who, axis=2) * left


def shake_at(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> Floats:
    """`(3, M)`: the stability curve. Once firing stops, it is part of the carry."""
    weapon = state.weapon[who]
    phase = np.maximum(time - state.last_shot[who], 0.0) * state.tempo[who] / arsenal.interval[weapon]
    return arsenal.stability.at(weapon, phase) * (state.shot_gain[who] * state.firing[who])


def progress_at(state: WeaponState, who: Ints, time: Floats) -> Floats:
    return np.maximum(state.progress[who] + state.progress_rate[who] * (time - state.phase_start[who]), 0.0)


def heat_at(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> Floats:
    heat = state.heat[who] + state.heat_rate[who] * (time - state.phase_start[who])
    return np.minimum(np.maximum(heat, 0.0), arsenal.recovery_time[state.weapon[who]])


def begin_spray(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> None:
    """Start a spray at the curve time that recovery has wound back to, and from the camera's present offset."""
    offsets, weapon, heat = offsets_at(state, arsenal, who, time), state.weapon[who], state.heat[who]
    swaying = (state.side[who] != 0) & (time - state.phase_start[who] < SWAY_PAUSE * arsenal.interval[weapon] + INSTANT)
    _close_phase(state, arsenal, who, time)
    state.gain[who] = arsenal.recoil_scale[state.stance[who], weapon]
    state.side[who[~swaying]] = 0.0
    _play_curves(state, arsenal, who[~swaying], time[~swaying])
    _resume_swing(heat[swaying], state, arsenal, who[swaying], time[swaying])
    _carry_on_from(offsets, state, arsenal, who, time)


def begin_recovery(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> None:
    offsets = offsets_at(state, arsenal, who, time)
    offsets[CAMERA] += shake_at(state, arsenal, who, time)
    state.swing_from[:, who] = _path_at(state, arsenal, who, time)[:, YAW]
    state.swing_time[who] = np.maximum(state.swing_time[who] - (time - state.phase_start[who]), 0.0)
    state.swing_left[who] = np.maximum(state.phase_end[who] - time, 0.0)
    _close_phase(state, arsenal, who, time)
    state.gain[who] = 0.0
    state.progress_rate[who] = -state.progress[who] / arsenal.recovery_time[state.weapon[who]]
    state.heat_rate[who] = -1.0
    _carry_on_from(offsets, state, arsenal, who, time)


def change_gain(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> None:
    """Take up a new stance's multiplier in mid-spray, with no jump."""
    offsets = offsets_at(state, arsenal, who, time)
    state.gain[who] = arsenal.recoil_scale[state.stance[who], state.weapon[who]]
    _carry_on_from(offsets, state, arsenal, who, time)


def change_tempo(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats, tempo: Floats) -> None:
    """Play the curves as much faster or slower as the shots come, so that each shot keeps its place."""
    ratio, state.tempo[who] = tempo / state.tempo[who], tempo
    changed = (ratio != 1) & (state.progress_rate[who] > 0)
    who, time, ratio = who[changed], time[changed], ratio[changed]
    left = state.phase_end[who] - time
    _close_phase(state, arsenal, who, time)
    state.progress_rate[who] *= ratio
    state.phase_end[who] = time + left / ratio


def begin_next_phase(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> None:
    weapon = state.weapon[who]
    yaws = _path_at(state, arsenal, who, time)[:, YAW]
    _close_phase(state, arsenal, who, time)
    ended = state.progress[who] >= arsenal.duration[weapon] - INSTANT
    sways, loops = ended & arsenal.sways[weapon], ended & arsenal.loops[weapon]
    state.progress_rate[who] = 0.0  # and so it stays, for a design that does nothing after its curves
    if anyone(sways):
        _swing(yaws[:, sways], state, arsenal, who[sways], time[sways])
    if anyone(loops):
        _loop(state, arsenal, who[loops], time[loops])
    if not ended.all():
        _play_curves(state, arsenal, who[~ended], time[~ended])


def _path_at(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> Floats:
    weapon, side = state.weapon[who], state.side[who]
    path = arsenal.path.at(weapon, progress_at(state, who, time)).reshape(2, 3, -1)
    if anyone(side):
        goal = arsenal.sway_yaws.take(weapon, axis=1) * side
        swung = np.minimum(time - state.phase_start[who], state.swing_time[who])  # the bullets stand still in the hold
        gap = _gap_after(goal - state.swing_from.take(who, axis=1), swung * arsenal.sway_speed[weapon])
        path[:, YAW] = np.where(side != 0, goal - gap, path[:, YAW])
    return path


def _gap_after(gap: Floats, effort: Floats) -> Floats:
    """Closing at `speed * max(|gap|, 1)` is an exponential down to 1°, then a line. Effort is speed times time."""
    to_go = np.maximum(_effort_to_close(gap) - effort, 0.0)
    return np.sign(gap) * np.where(to_go > 1, np.exp(to_go - 1), to_go)


def _effort_to_close(gap: Floats) -> Floats:
    return np.log(np.maximum(abs(gap), 1.0)) + np.minimum(abs(gap), 1.0)


def _close_phase(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> None:
    state.progress[who], state.heat[who] = progress_at(state, who, time), heat_at(state, arsenal, who, time)
    state.phase_start[who], state.phase_end[who] = time, np.inf
    state.phases[who] = state.phases[who] + 1


def _play_curves(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> None:
    """Begin a phase that plays the curves up to the next cut, or to their end."""
    weapon, progress = state.weapon[who], state.progress[who]
    slowest, fastest = arsenal.speeds[:, weapon]
    speed = slowest + (fastest - slowest) * uniform(state.keys[who], state.phases[who], SPEED_DRAW)
    speed *= state.tempo[who]
    state.progress_rate[who], state.heat_rate[who] = speed, 1.0
    state.phase_end[who] = time + np.maximum(arsenal.cuts.next_time(weapon, progress + INSTANT) - progress, 0.0) / speed


def _loop(state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> None:
    """A loop whose ends differ does not jump: the difference joins the carry."""
    offsets = offsets_at(state, arsenal, who, time)
    state.progress[who] = arsenal.loop_from[state.weapon[who]]
    _play_curves(state, arsenal, who, time)
    _carry_on_from(offsets, state, arsenal, who, time)


def _swing(yaws: Floats, state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> None:
    weapon = state.weapon[who]
    side = np.where(state.side[who] > 0, -1.0, 1.0)
    goal = arsenal.sway_yaws[:, weapon] * side
    efforts = _effort_to_close(goal - yaws)
    # A camera that does not sway would always have arrived, and the bullets would never move.
    swing_time = np.where(goal[CAMERA] != 0, efforts[CAMERA], efforts.max(axis=0)) / arsenal.sway_speed[weapon]
    shortest, longest = arsenal.sway_times[:, weapon]
    hold = shortest + (longest - shortest) * uniform(state.keys[who], state.phases[who], HOLD_DRAW)
    state.side[who], state.swing_from[:, who], state.swing_time[who] = side, yaws, swing_time
    state.heat_rate[who] = 0.0
    state.phase_end[who] = time + swing_time + hold


def _resume_swing(heat: Floats, state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> None:
    """Continue an interrupted swing. If each tap began the sway again, tapping would keep the aim at one side."""
    state.progress[who], state.heat[who] = arsenal.duration[state.weapon[who]], heat
    state.progress_rate[who] = state.heat_rate[who] = 0.0
    state.phase_end[who] = time + state.swing_left[who]


def _carry_on_from(offsets: Floats, state: WeaponState, arsenal: Arsenal, who: Ints, time: Floats) -> None:
    """Set the carry so that the new phase starts at `offsets`."""
    state.carry[:, :, who] = offsets - _path_at(state, arsenal, who, time) * state.gain[who]
    state.carry_start[who], state.carry_end[who] = time, time + arsenal.recovery_time[state.weapon[who]]
