"""The weapons' step: trigger, shots, ammunition and changes of weapon, each at its exact time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import AimstrideError
from ..maths.arrays import Bools, Floats, Ints, Number, anyone, picked, which
from . import recoil_path
from .arsenal import ADS, AIR, CROUCH, UNARMED, Arsenal
from .events import NO_EVENTS, Notice, Notices, Shots, WeaponEvents
from .recoil_path import INSTANT, PITCH, ROLL, YAW
from .spread import scatter, sights_at, spread_at
from .state import ARRAYS, WeaponInputs, WeaponState
from .view import kick_at

EARLY_CLICK = 0.2  # seconds: a click that has no longer than this to wait is always queued


def step_weapon(
    state: WeaponState, arsenal: Arsenal, inputs: WeaponInputs, until: Number
) -> tuple[WeaponState, WeaponEvents]:
    """Apply the inputs at `state.time`, and run the clock to `until`. What is due exactly then is left for next time.

    The state that was given is not changed. How the time is cut into steps has no effect on the results.
    """
    stance = np.full(len(state.weapon), ADS * inputs.ads + CROUCH * inputs.crouch + AIR * inputs.air, np.int64)
    changed = (state.weapon != inputs.weapon) | (state.trigger != inputs.fire) | (state.reload_button != inputs.reload)
    changed |= (state.stance != stance) & (state.firing | (arsenal.ads_time[state.weapon] > 0))
    due = np.minimum(np.minimum(state.next_shot, state.phase_end), state.reload_end) < until - INSTANT
    busy = which(changed | due)
    if not len(busy):
        return replace(state, time=until, stance=stance), NO_EVENTS

    copies: dict[str, Any] = {name: getattr(state, name).copy() for name in ARRAYS} | {"stance": stance}
    step = _Step(WeaponState(time=until, **copies), arsenal, inputs)
    if anyone(changed):
        step.take_inputs(which(changed), state)
    step.run(busy)
    return step.state, step.events()


class _Step:
    """Works on a fresh copy of the state. `who` lists some characters, and `time` has one value for each."""

    def __init__(self, state: WeaponState, arsenal: Arsenal, inputs: WeaponInputs) -> None:
        self.state, self.arsenal, self.inputs = state, arsenal, inputs
        self._shots: list[Shots] = []
        self._notices: list[Notices] = []

    def events(self) -> WeaponEvents:
        shots = Shots.joined(self._shots) if self._shots else NO_EVENTS.shots
        return WeaponEvents(shots, Notices.joined(self._notices) if self._notices else NO_EVENTS.notices)

    def take_inputs(self, who: Ints, before: WeaponState) -> None:
        state, arsenal, inputs = self.state, self.arsenal, self.inputs
        time = _each(before.time, who)
        fire, reload = _each(inputs.fire, who).astype(bool), _each(inputs.reload, who).astype(bool)
        pressed = fire & ~state.trigger[who]
        state.pulled[who] = pressed | (fire & state.pulled[who]) | state.queued[who]
        state.trigger[who] = fire
        _apply(self._switch, _each(inputs.weapon, who) != state.weapon[who], who, time)
        _apply(partial(self._move_sights, before), arsenal.ads_time[state.weapon[who]] > 0, who, time)
        _apply(self._press, pressed, who, time)
        _apply(self._release, ~fire & state.firing[who] & arsenal.automatic[state.weapon[who]], who, time)
        _apply(self._reload, reload & ~state.reload_button[who], who, time)
        rescaled = arsenal.recoil_scale[state.stance[who], state.weapon[who]] != state.gain[who]
        _apply(partial(recoil_path.change_gain, state, arsenal), state.firing[who] & rescaled, who, time)
        state.reload_button[who] = reload
        self._schedule(who, time)

    def run(self, who: Ints) -> None:
        """Each round handles every character's earliest event."""
        state = self.state
        while True:
            reload_end, phase_end, next_shot = state.reload_end[who], state.phase_end[who], state.next_shot[who]
            time = np.minimum(np.minimum(reload_end, phase_end), next_shot)
            due = time < picked(state.time, who) - INSTANT
            if not anyone(due):
                return
            reloaded = due & (reload_end == time)
            turned = due & ~reloaded & (phase_end < next_shot - INSTANT)
            shooting = due & ~reloaded & ~turned
            _apply(self._finish_reload, reloaded, who, time)
            _apply(partial(recoil_path.begin_next_phase, state, self.arsenal), turned, who, time)
            _apply(self._cycle, shooting, who, next_shot)
            who = who[due]

    def _move_sights(self, before: WeaponState, who: Ints, time: Floats) -> None:
        """They turn back from wherever they are, and a weapon that has just been drawn starts at the hip."""
        state, same = self.state, self.state.weapon[who] == before.weapon[who]
        sights, raising = sights_at(before, self.arsenal, who, time) * same, state.stance[who] & ADS
        end = time + np.where(raising, 1 - sights, sights) * self.arsenal.ads_time[state.weapon[who]]
        state.sights_end[who] = np.where(same & (raising == before.stance[who] & ADS), state.sights_end[who], end)

    def _press(self, who: Ints, time: Floats) -> None:
        """Queue a click that comes between shots, unless at this pace another will come in time.

        So clicking faster never fires slower, and a double click does not fire a slow weapon a second later.
        """
        state, arsenal = self.state, self.arsenal
        weapon, ready = state.weapon[who], state.ready[who]
        interval = arsenal.interval[weapon] / state.tempo[who]
        cycled = state.last_shot[who] + interval + arsenal.pause[weapon]
        cycling = (weapon == state.kick_weapon[who]) & (ready < cycled + INSTANT) & np.isinf(state.reload_end[who])
        in_burst = state.firing[who] & ~arsenal.automatic[weapon]
        shots_left = in_burst * (arsenal.shots_a_pull[weapon] - state.spray_shots[who])
        wait = ready - time + shots_left * interval
        state.queued[who] |= cycling & (wait < time - state.last_pull[who] + EARLY_CLICK + INSTANT)
        state.last_pull[who] = time
        stops = who[arsenal.by_round[weapon] & np.isfinite(state.reload_end[who]) & (state.rounds[weapon, who] > 0)]
        state.reload_end[stops], state.queued[stops] = np.inf, True  # the round on its way in is not loaded

    def _release(self, who: Ints, time: Floats) -> None:
        """Held fire recovers at once. A tap's last shot plays out first, or tapping would have no recoil."""
        state, weapon = self.state, self.state.weapon[who]
        brief = time - state.first_shot[who] < self.arsenal.recovery_time[weapon] - INSTANT
        end = state.last_shot[who] + self.arsenal.follow_through[weapon] / state.tempo[who]
        tapped = (brief | state.released[who] | (state.spray_shots[who] == 1)) & (end > time + INSTANT)
        state.released[who], state.next_shot[who] = tapped, end
        _apply(self._stop, ~tapped, who, time)

    def _drop_click(self, who: Ints) -> None:
        """Forget a queued click, unless the trigger is still held."""
        self.state.queued[who] = False
        self.state.pulled[who] &= self.state.trigger[who]

    def _schedule(self, who: Ints, time: Floats) -> None:
        """Set the time of a pull's first shot, which is no sooner than the weapon is ready."""
        state = self.state
        waiting = state.pulled[who] & (state.weapon[who] != UNARMED) & np.isinf(state.reload_end[who])
        start = np.where(waiting, np.maximum(time, state.ready[who]), np.inf)
        state.next_shot[who] = np.where(state.firing[who], state.next_shot[who], start)

    def _cycle(self, who: Ints, time: Floats) -> None:
        """A shot is due: fire it, or end the spray."""
        state = self.state
        weapon, firing = state.weapon[who], state.firing[who]
        done, empty = firing & self._spent(who), state.rounds[weapon, who] == 0
        dry = empty & (~done | self.arsenal.auto_reload[weapon])
        _apply(self._stop, firing & (done | empty), who, time)
        _apply(self._run_dry, dry, who, time)
        _apply(self._start, ~firing & ~empty, who, time)
        _apply(self._shoot, ~done & ~empty, who, time)
        _apply(self._schedule, done & ~dry, who, time)

    def _spent(self, who: Ints) -> Bools:
        """Whether the spray has fired its last shot."""
        state = self.state
        return state.released[who] | (state.spray_shots[who] >= self.arsenal.shots_a_pull[state.weapon[who]])

    def _start(self, who: Ints, time: Floats) -> None:
        state = self.state
        recoil_path.begin_spray(state, self.arsenal, who, time)
        state.firing[who], state.first_shot[who], state.spray_shots[who] = True, time, 0
        self._drop_click(who)
        state.released[who] = self.arsenal.automatic[state.weapon[who]] & ~state.trigger[who]
        state.pulled[who] &= self.arsenal.automatic[state.weapon[who]]

    def _shoot(self, who: Ints, time: Floats) -> None:
        state, arsenal, inputs = self.state, self.arsenal, self.inputs
        weapon, number = state.weapon[who], state.spray_shots[who] + 1
        view = recoil_path.offsets_at(state, arsenal, who, time).sum(axis=0)
        view[YAW] += _each(inputs.yaw, who)
        view[PITCH] += _each(inputs.pitch, who)
        spread, scale = spread_at(state, arsenal, who, time, _each(inputs.pace, who))
        row, pellet = np.nonzero(np.arange(arsenal.pellets.max()) < arsenal.pellets[weapon, None])
        yaw, pitch = scatter(state, arsenal, who[row], pellet, view[:, row], spread[row], scale[row])
        ray = yaw, pitch, view[ROLL, row], spread[row], arsenal.reach[weapon[row]], pellet
        self._shots.append(Shots(who[row], time[row], weapon[row], number[row], *ray))

        state.kick_from[:, who] = kick_at(state, arsenal, who, time)
        state.kick_weapon[who], state.shot_gain[who], state.last_shot[who] = weapon, state.gain[who], time
        state.spray_shots[who] = number
        state.shots[who] = state.shots[who] + 1
        state.rounds[weapon, who] -= ~arsenal.infinite[weapon]
        tempo = np.where(state.stance[who] & ADS, arsenal.ads_rate[weapon], 1.0)
        if anyone(tempo != state.tempo[who]):
            recoil_path.change_tempo(state, arsenal, who, time, tempo)
        due = state.first_shot[who] + number * arsenal.interval[weapon]
        due = np.where(arsenal.ads_rate[weapon] == 1, due, time + arsenal.interval[weapon] / tempo)
        state.next_shot[who] = np.where(self._spent(who), time + arsenal.follow_through[weapon] / tempo, due)
        state.ready[who] = due + arsenal.pause[weapon]

    def _stop(self, who: Ints, time: Floats) -> None:
        state = self.state
        recoil_path.begin_recovery(state, self.arsenal, who, time)
        state.firing[who], state.next_shot[who] = False, np.inf
        self._notice(Notice.STOP, who, time, self.arsenal.recovery_time[state.weapon[who]])

    def _run_dry(self, who: Ints, time: Floats) -> None:
        state = self.state
        state.next_shot[who] = np.inf
        self._drop_click(who)
        state.pulled[who] &= self.arsenal.automatic[state.weapon[who]]
        self._notice(Notice.EMPTY, who, time)
        _apply(self._reload, self.arsenal.auto_reload[state.weapon[who]], who, time)

    def _reload(self, who: Ints, time: Floats) -> None:
        state, arsenal = self.state, self.arsenal
        weapon = state.weapon[who]
        useful = (state.rounds[weapon, who] < arsenal.magazine[weapon]) & (state.reserve[weapon, who] > 0)
        useful &= np.isinf(state.reload_end[who])
        who, time, seconds = who[useful], time[useful], arsenal.reload_time[weapon[useful]]
        _apply(self._stop, state.firing[who], who, time)
        self._drop_click(who)
        state.reload_end[who] = time + seconds
        self._notice(Notice.RELOAD, who, time, seconds)

    def _finish_reload(self, who: Ints, time: Floats) -> None:
        state = self.state
        weapon = state.weapon[who]
        by_round = self.arsenal.by_round[weapon]
        room = self.arsenal.magazine[weapon] - state.rounds[weapon, who]
        loaded = np.minimum(np.where(by_round, np.minimum(room, 1), room), state.reserve[weapon, who])
        state.rounds[weapon, who] += loaded
        state.reserve[weapon, who] -= loaded
        state.reload_end[who] = np.inf
        self._notice(Notice.RELOADED, who, time)
        _apply(self._reload, by_round & ~state.pulled[who], who, time)
        self._schedule(who, time)

    def _switch(self, who: Ints, time: Floats) -> None:
        """Change weapon. The spray and any reload end, but the camera's recovery goes on."""
        state, weapon = self.state, _each(self.inputs.weapon, who)
        count = len(self.arsenal.weapons)
        if len(unknown := weapon[(weapon < UNARMED) | (weapon >= count)]):
            raise AimstrideError(f"there is no weapon number {unknown[0]}. Use -1 for none, or one below {count}.")
        _apply(self._stop, state.firing[who], who, time)
        was_armed, armed = state.weapon[who] != UNARMED, weapon != UNARMED
        self._notice(Notice.UNEQUIP, who[was_armed], time[was_armed])
        self._drop_click(who)
        state.stowed_ready[state.weapon[who], who] = state.ready[who]
        state.weapon[who], state.reload_end[who] = weapon, np.inf
        state.heat[who] = state.progress[who] = state.side[who] = 0.0
        state.ready[who] = np.maximum(state.stowed_ready[weapon, who], time + self.arsenal.equip_time[weapon])
        self._notice(Notice.EQUIP, who[armed], time[armed], self.arsenal.equip_time[weapon[armed]])

    def _notice(self, kind: Notice, who: Ints, time: Floats, seconds: Number = 0.0) -> None:
        kinds = np.full(len(who), int(kind))
        self._notices.append(Notices(who, time, self.state.weapon[who], kinds, np.full(len(who), seconds)))


def _apply(handler: Callable[[Ints, Floats], None], chosen: Bools, who: Ints, time: Floats) -> None:
    if anyone(chosen):
        handler(who[chosen], time[chosen])


def _each(value: Any, who: Ints) -> NDArray[Any]:
    value = np.asarray(value)
    return value[who] if value.size > 1 else np.full(len(who), value)
