extends RefCounted
## The last second of a character's states, for rewinding. Each holds only what a pose is made from.

const Columns := preload("columns.gd")
const State := preload("../../sim/step.gd")

const REWIND := 1.0  # seconds

## How many ticks back it reaches.
var ticks_kept: int

var _states: Array[State]


func _init(rules: State.Rules) -> void:
	ticks_kept = ceili(REWIND * rules.tick_rate)
	for _place in ticks_kept + 1:
		_states.append(Columns.blank(rules, [false, false, false]))
		_states[-1].tick = -1


## The state at a tick, or else the first that was kept after it, or else `present`.
func at(tick: int, present: State) -> State:
	for each in range(maxi(tick, 0), present.tick):
		if _states[each % _states.size()].tick == each:
			return _states[each % _states.size()]
	return present


## For a game's own layers, which may read any of it. It is much slower than `remember`.
func remember_whole(state: State, columns: Columns) -> void:
	_states[state.tick % _states.size()] = columns.copied(state)


func remember(state: State) -> void:
	var kept := _states[state.tick % _states.size()]
	kept.tick = state.tick
	kept.present = state.present
	kept.move.x = state.move.x
	kept.move.y = state.move.y
	kept.move.z = state.move.z
	kept.yaw = state.yaw
	kept.pitch = state.pitch
	kept.target = state.target
	kept.told_recoil = state.camera_recoil()
	kept.turn.held = state.turn.offset
	_copy_clips(state, kept)
	_copy_legs(state, kept)
	_copy_weapon(state, kept)


static func _copy_clips(state: State, kept: State) -> void:
	kept.locomotion.idle_phase = state.locomotion.idle_phase
	kept.clip_mix.count = state.clip_mix.count
	kept.clip_mix.clips = state.clip_mix.clips.duplicate()
	kept.clip_mix.frames = state.clip_mix.frames.duplicate()
	kept.clip_mix.weights = state.clip_mix.weights.duplicate()
	kept.upper_body.layer = state.upper_body.layer
	state.upper_body.inertia.copy_to(kept.upper_body.inertia)
	kept.montages.clear()
	for montage in state.montages:
		kept.montages.append(montage.copied())


static func _copy_legs(state: State, kept: State) -> void:
	kept.warp.twist = state.warp.twist
	kept.warp.hips = state.warp.hips
	kept.warp.lean = state.warp.lean
	kept.feet.ik = state.feet.ik
	kept.legs.velocity = state.legs.velocity
	kept.flight.lag = state.flight.lag
	kept.legs.drop = state.legs.drop
	if not state.ground:
		kept.ground = null
	else:
		if not kept.ground:
			kept.ground = State.GroundState.new(kept.move, kept.rules.capsule)
		kept.ground.offset = state.ground.offset
		kept.ground.wall = state.ground.wall
	for side: StringName in [&"left", &"right"]:
		_copy([&"x", &"y", &"yaw", &"lift"], state.feet[side], kept.feet[side])
		_copy([&"line", &"rise", &"knee", &"swivel", &"heel"], state.legs[side], kept.legs[side])
		if state.ground:
			_copy([&"floor_z", &"slope", &"nudge"], state.ground[side], kept.ground[side])


static func _copy_weapon(state: State, kept: State) -> void:
	_copy([&"time", &"last_shot", &"shot_gain", &"kick_weapon"], state.weapons, kept.weapons)
	kept.weapons.kick_from = state.weapons.kick_from.duplicate()
	_copy([&"move", &"start", &"seconds", &"shots", &"shot_at", &"lag"], state.handling, kept.handling)
	state.handling.inertia.copy_to(kept.handling.inertia)


static func _copy(fields: Array[StringName], from: RefCounted, to: RefCounted) -> void:
	for field in fields:
		to[field] = from[field]
