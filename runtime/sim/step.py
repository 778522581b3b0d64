"""One tick's decisions, in order. A pure function of the state and a snapshot of the inputs."""

from dataclasses import dataclass, replace

import numpy as np

from ..maths.angles import pitch_of, turned, wrap, yaw_of
from ..maths.arrays import Bools, Floats, Ints, Number, anyone, clamp
from ..maths.vectors import length
from ..model.level import Level
from ..model.slots import GAITS
from ..weapons.arsenal import Arsenal
from ..weapons.events import WeaponEvents
from ..weapons.state import WeaponInputs, WeaponState
from ..weapons.step import step_weapon
from ..weapons.view import camera_offset
from .clip_mix import mixed_rows
from .clip_table import ClipFeet, ClipLegs, ClipTable
from .flight import Flight, from_stride, step_flight
from .foot_locking import YAW, FeetState, carried, spun, step_feet
from .gait import CROUCH, SPRINT, choose_gait
from .ground.body import GroundState, settle_feet, step_ground
from .handling import Handling, MoveTable, step_handling
from .legs.ankles import rolled
from .legs.crossing import uncrossed
from .legs.limits import LegsState, step_legs
from .locomotion import LocomotionState, TickContext
from .montage import Montage, unfinished
from .movement.capsule import MoveState, Wish, follow_game, make_wish, step_movement
from .movement.collision import must_crouch, over_ground, standing_on, step_in_level
from .movement.probe import Capsule, Probe
from .movement.settings import Movement
from .playback import step_locomotion
from .rounding import rounded
from .states import IDLE, YAW_MODES
from .techniques import PlaySettings
from .tick_inputs import TickInputs
from .turn.clips import turn_by_clip, turn_rate
from .turn.yaw_offset import TurnSettings, TurnState, corrected_turn, step_turn
from .upper_body import Landing, UpperBodyState, change_time, step_landing, step_upper_body
from .warping import WarpState, jumped, step_warp, unlocked_feet, warped_feet

# A game's position has jumped if it is further from where its velocity leads than these two together.
LEAST_JUMP = 0.15  # of the leg
POSITION_LAG = 0.06  # seconds of travel: positions may come less often than ticks


@dataclass(frozen=True, slots=True, eq=False)
class Rules:
    """All that a tick depends on and never changes."""

    clip_table: ClipTable
    move_table: MoveTable
    arsenal: Arsenal
    weapon_sets: Ints  # the set that each weapon links, and last, that of empty hands
    movement: Movement
    turn: TurnSettings
    techniques: PlaySettings
    tick_rate: float
    capsule: Capsule
    level: Level | None = None


@dataclass(frozen=True, slots=True, eq=False)
class State:
    """All history. No array in it is ever changed, so keeping a state is saving it."""

    tick: int
    ahead: Ints  # ticks by which each one's own clock leads `tick`: 0, unless it came from a snapshot
    present: Bools  # false for an empty place
    yaw: Floats
    pitch: Floats
    target: Floats | None
    push: Floats  # (2, N): `Inputs.move`
    gait: Ints
    linked: Ints
    upper_body: UpperBodyState
    move: MoveState
    turn: TurnState
    locomotion: LocomotionState
    warp: WarpState
    feet: FeetState
    legs: LegsState
    flight: Flight
    landing: Landing
    weapons: WeaponState
    handling: Handling
    montages: tuple[Montage, ...] = ()
    told_recoil: Floats | None = None  # (2, N): a server's, shown instead of the weapons' own
    ground: GroundState | None = None  # None on the endless flat floor

    @property
    def body_yaw(self) -> Floats:
        return self.yaw - self.turn.offset

    @property
    def now(self) -> Number:
        """Seconds on the characters' own clocks, which all times in the state go by."""
        return self.weapons.time


def clock(tick: int, ahead: Ints, rules: Rules) -> Number:
    return (tick + ahead) / rules.tick_rate if anyone(ahead) else tick / rules.tick_rate


def camera_recoil(state: State, rules: Rules) -> Floats:
    """`(2, N)`: the yaw and pitch that recoil adds to the aim."""
    return camera_offset(state.weapons, rules.arsenal)[:2] if state.told_recoil is None else state.told_recoil.copy()


def placed(
    rules: Rules,
    inputs: TickInputs,
    tick: int,
    linked: Ints,
    position: Floats,
    weapons: WeaponState,
    idle_phase: Floats,
    facing: Floats | None = None,
) -> State:
    """Standing at rest, already aiming and holding as the inputs say. The legs face the aim, unless told otherwise."""
    clip_table, count = rules.clip_table, len(linked)
    move = replace(MoveState.at_rest(count), position=position if inputs.position is None else inputs.position)
    if probe := _probe(rules, inputs):
        move = standing_on(move, probe, settles=inputs.position is None)
        inputs = replace(inputs, crouch=inputs.crouch | must_crouch(move, probe))
    linked = _linked(rules, inputs, linked, weapons)
    weapons = weapons if inputs.weapon is None else replace(weapons, weapon=inputs.weapon)
    (yaw, pitch), gait = _aim(rules, inputs, move), choose_gait(inputs, weapons, weapons.time)
    clip = clip_table.clips[linked, IDLE, gait, 0]
    time = clip_table.idle_time(clip, idle_phase, weapons.time)
    loco = replace(LocomotionState.idling(clip, idle_phase), time=time, heading=yaw)
    own = clip_table.feet_at(clip, loco.time)
    facing = yaw if facing is None else facing
    place = move.position[:2, None] + turned(own.place, facing)
    feet = FeetState.on(ClipFeet(place, own.yaw + facing, own.lift, own.disable_ik))
    upper_body = UpperBodyState.showing(_upper_body_layer(clip_table, inputs, linked, gait, move.airborne))
    warp = replace(WarpState.upright(count), squat=(inputs.crouch & ~clip_table.is_crouched[clip]) * 1.0)
    turn, landing = replace(TurnState.at_rest(count), held=wrap(yaw - facing)), Landing.none(count)
    clips = ClipLegs.of(clip_table.leg_rows(clip_table.frame(clip, time)))
    legs = LegsState.standing(clips, feet, warp, move.position[:2], facing, clip_table.leg_length)
    recoil = inputs.authority.recoil if inputs.authority else None
    parts = move, turn, loco, warp, feet, legs, Flight.none(count), landing, weapons, Handling.at_rest(linked)
    ground = GroundState.at_rest(move, feet, clips.ankles, probe, clip_table.leg_length) if probe else None
    asked = yaw, pitch, inputs.target, inputs.move, gait, linked, upper_body
    return State(tick, np.zeros(count, int), np.ones(count, bool), *(asked + parts), (), recoil, ground)


def step(state: State, inputs: TickInputs, rules: Rules) -> tuple[State, WeaponEvents]:
    clip_table, dt, end = rules.clip_table, 1 / rules.tick_rate, clock(state.tick + 1, state.ahead, rules)
    state, told = _teleported(state, inputs, rules), inputs.authority
    if probe := _probe(rules, inputs):
        inputs = replace(inputs, crouch=inputs.crouch | must_crouch(state.move, probe))
    yaw, pitch = _aim(rules, inputs, state.move)
    yaw_change, gait = wrap(yaw - state.yaw), choose_gait(inputs, state.weapons, end)
    linked = _linked(rules, inputs, state.linked, state.weapons)

    held = state.weapons.weapon if inputs.weapon is None else inputs.weapon
    move, wish = _moved(state.move, inputs, rules, yaw, gait, held, probe)
    turn, turn_begins = _turned(state, rules, yaw_change, linked, gait)
    if told and told.turn:
        turn = corrected_turn(turn, wrap(yaw - told.turn[0]), told.turn[1])
    pushing_leg = clip_table.leg_length * rules.techniques.push_off * clip_table.pushes[linked]
    flight = step_flight(state.flight, move, wish, rules.movement, probe, pushing_leg, dt)
    now = TickContext(
        now=end,
        dt=dt,
        move=flight.body(move),
        before=state.flight.body(state.move),
        flight=flight,
        wish=wish,
        aim_yaw=yaw,
        turn=turn,
        turn_begins=turn_begins,
        turn_rate=turn_rate(rules.turn),
        gait=gait,
        linked=linked,
        told=told.state if told else None,
        feet=state.feet.place,
        lift=state.feet.lift,
        clip_table=clip_table,
        movement=rules.movement,
        techniques=rules.techniques,
        climb=state.ground.climb if state.ground else None,
    )
    loco = step_locomotion(state.locomotion, now)
    flight = from_stride(flight, clip_table, loco.clip, loco.time, loco.rate, dt)
    now = now if flight is now.flight else replace(now, flight=flight)

    body_yaw = yaw - turn.offset
    warp = step_warp(state.warp, loco, now, body_yaw, yaw_change, state.feet.offset[YAW].sum(axis=0) / 2)
    feet = spun(state.feet, move.position[:2], wrap(body_yaw - state.body_yaw), dt)
    wanted, slid_from = warped_feet(warp, loco, now, body_yaw), unlocked_feet(warp, loco, now, state.body_yaw)
    feet = step_feet(feet, wanted, slid_from, jumped(state.warp, warp, loco, dt), state.legs.rise, loco, now)

    under_way = (wish.strength > 0) | move.airborne
    landing = step_landing(state.landing, now, inputs.crouch | under_way)
    clips = ClipLegs.of(mixed_rows(clip_table.leg_rows, clip_table, loco, landing, end))
    feet, warp = uncrossed(feet, warp, clips, body_yaw, loco, now)
    ground = None
    if probe:
        ground = state.ground or GroundState.at_rest(state.move, state.feet, clips.ankles, probe, clip_table.leg_length)
        ground = step_ground(ground, feet, loco, now, body_yaw + warp.angle, pitch, probe)
    legs, feet = step_legs(state.legs, clips, feet, warp, body_yaw, ground, now)
    if probe and ground:
        ground, lifted = settle_feet(ground, feet, rolled(clips.ankles, legs.heel), legs.rise, now, probe)
        legs = replace(legs, lines=legs.lines + lifted)

    pace = move.speed / rules.movement.jog_speed
    trigger = WeaponInputs(held, inputs.fire, inputs.reload, yaw, pitch, pace, inputs.ads, inputs.crouch, move.airborne)
    weapons, events = step_weapon(state.weapons, rules.arsenal, trigger, end)
    seconds = change_time(state.weapons, weapons, rules.arsenal, rules.techniques.stance_time)
    layer = _upper_body_layer(clip_table, inputs, linked, gait, under_way)
    upper_body = step_upper_body(state.upper_body, layer, seconds, now)
    look = np.array([yaw_change, pitch - state.pitch])
    handling = step_handling(
        state.handling, state.weapons, weapons, linked, look, rules.move_table, rules.arsenal, rules.techniques, dt
    )

    # Times, places in the world, and all that the capsule, the turn or a bullet depends on keep their 64 bits.
    loco, weapons = rounded(loco, "stride heading"), rounded(weapons, "kick_from") if len(events.shots) else weapons
    warp = rounded(warp, "angle twist twist_velocity lean lean_velocity squat sink hips")
    feet, legs = rounded(feet, "change offset drift step ik"), rounded(legs, "height velocity drop", np.float32)
    if ground:
        under = rounded(ground.feet, "slope nudge landing_nudge swung")
        ground = rounded(replace(ground, feet=under), "offset rise grade climb climbed wall")
    montages, recoil = unfinished(state.montages, end), told.recoil if told else None
    parts = move, turn, loco, warp, feet, legs, flight, landing, weapons, handling
    asked = yaw, pitch, inputs.target, inputs.move, gait, linked, upper_body
    return State(state.tick + 1, state.ahead, state.present, *(asked + parts), montages, recoil, ground), events


def _probe(rules: Rules, inputs: TickInputs) -> Probe | None:
    if rules.level is None:
        return inputs.plane and Probe(rules.capsule, None, inputs.plane)
    return Probe(rules.capsule, rules.level)


def _teleported(state: State, inputs: TickInputs, rules: Rules) -> State:
    """Those whose position jumps, as in a respawn, are moved there with their feet before the tick."""
    if inputs.position is None or inputs.velocity is None:
        return state
    move = state.move
    jump = inputs.position - move.position - (inputs.velocity + move.velocity) / (2 * rules.tick_rate)
    jump *= length(jump[:2]) > LEAST_JUMP * rules.clip_table.leg_length + POSITION_LAG * move.speed
    move, ground = replace(move, position=move.position + jump), state.ground and state.ground.raised(jump[2])
    return replace(state, move=move, feet=carried(state.feet, jump[:2]), ground=ground)


def _aim(rules: Rules, inputs: TickInputs, move: MoveState) -> tuple[Floats, Floats]:
    if inputs.target is None:
        return wrap(inputs.yaw), clamp(wrap(inputs.pitch), -90.0, 90.0)
    line = inputs.target - move.position
    line[2] -= rules.clip_table.aim_height
    return yaw_of(line), pitch_of(line)


def _linked(rules: Rules, inputs: TickInputs, linked: Ints, weapons: WeaponState) -> Ints:
    """A weapon links its set as it is taken up. In between, the game may link another. A replica is told its links."""
    if inputs.weapon is None or inputs.authority:
        return linked
    return np.where(inputs.weapon != weapons.weapon, rules.weapon_sets[inputs.weapon], linked)


def _upper_body_layer(clip_table: ClipTable, inputs: TickInputs, linked: Ints, gait: Ints, under_way: Bools) -> Ints:
    pace = under_way * (1 + (gait == SPRINT))
    return clip_table.upper_body[linked, inputs.ads.view(np.uint8), inputs.crouch.view(np.uint8), pace]


def _moved(
    move: MoveState, inputs: TickInputs, rules: Rules, yaw: Floats, gait: Ints, weapon: Ints, probe: Probe | None
) -> tuple[MoveState, Wish]:
    movement, dt = rules.movement, 1 / rules.tick_rate
    speeds = np.array([movement.speed(each) for each in GAITS])[gait]
    speeds *= rules.arsenal.move_scale[inputs.ads.view(np.uint8), weapon]
    wish = make_wish(turned(-inputs.move, yaw), speeds, movement)  # right is -X, and forward is -Y
    if inputs.position is not None and inputs.velocity is not None:
        told, wish = follow_game(move, inputs.position, inputs.velocity, wish, dt)
        return over_ground(move, told, gait == CROUCH, probe, movement) if probe else told, wish
    if probe:
        return step_in_level(move, wish, inputs.jump, gait == CROUCH, probe, movement, dt)
    return step_movement(move, wish, inputs.jump, movement, dt), wish


def _turned(state: State, rules: Rules, yaw_change: Floats, linked: Ints, gait: Ints) -> tuple[TurnState, Bools]:
    """The new turn state, and who should now begin a turn clip."""
    loco, dt = state.locomotion, 1 / rules.tick_rate
    mode, offset = YAW_MODES[loco.state], state.turn.offset + yaw_change * (state.turn.turning == 0)
    stirring = anyone(state.turn.turning) or abs(offset).max() > rules.turn.start_angle
    if not (rules.turn.use_clips and stirring):
        return step_turn(state.turn, yaw_change, mode, rules.turn, dt), np.zeros(len(mode), bool)
    seconds = dt * turn_rate(rules.turn)
    clip, playing = turn_by_clip(rules.clip_table, loco, wrap(offset) > 0, linked, gait, state.move.speed, seconds)
    turn = step_turn(state.turn, yaw_change, mode, rules.turn, dt, clip)
    return turn, (turn.turning != 0) & clip.drives & ~playing
