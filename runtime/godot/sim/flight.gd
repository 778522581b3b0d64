extends "parts/part.gd"
## A jump as a body makes it. The movement leaves the ground at once; the body first pushes, and then flies freely.
##
## Both land together, so the body's arc is shorter and lower, and it draws its feet up to clear what the movement does.

const TINY := preload("../maths/vectors.gd").TINY
const PUSH_SHARE := 0.38  # of the movement's flight
const MOST_LEAD := 1.6  # legs that its take-off speed may cover in a push
const BEFORE_OBSTACLE := 0.45  # the share of the time to one that a push may take
# Shares of the usual push, from which a stride may choose.
const FIRST_TAKE_OFF := 0.56
const TAKE_OFF_STEP := 0.05
const TAKE_OFFS := 15
const CONTACT := 0.3  # the share of it before leaving, at which the pushing foot must be down
const TUCKED_BY := 0.6  # of the body's flight
const DEEPEST_TUCK := 0.42  # of the leg

var time := 0.0  # seconds since the movement left the ground
var push := 0.0  # the time at which the body does
var left := 0.0  # seconds until the movement is back at that height
var lag := 0.0  # metres that the body is under the movement
var pushing: bool:
	get:
		return time < push

# The movement's own, while it is lowered.
var _z: float
var _vz: float


## Makes the movement the body's, until `restore`. Call both only while there is a `lag`.
func lower() -> void:
	_z = _move.z
	_vz = _move.vz
	_move.z -= lag
	_move.vz = 0.0 if time < push else _vz + lag / maxf(left, TINY)
	_move.airborne = time >= push


func restore() -> void:
	_move.z = _z
	_move.vz = _vz
	_move.airborne = true


## Metres by which the feet are drawn up toward the movement.
func tuck() -> float:
	var flown := maxf(time - push, 0.0)
	return minf(lag * smoothstep(0.0, TUCKED_BY, flown / (flown + left + TINY)), DEEPEST_TUCK * _table.leg_length)


## For a tick that begins or ends in the air. `probe` is null on the endless floor.
func step_flight(was_airborne: bool, last_ground: float, linked: int, probe: Rules.Probe) -> void:
	var before := time
	var flies := float(_move.airborne)
	var rise := _move.vz
	time = (before + _dt) * flies
	left = maxf(2.0 * rise / _movement.gravity + time, 0.0) * flies
	if not was_airborne and rise > 0.0 and _techniques.push_off and _table.pushes[linked]:
		push = minf(PUSH_SHARE * (left + _dt), MOST_LEAD * _table.leg_length / rise)
	push *= flies
	if probe and before < push:
		push = clampf(_time_to_push(last_ground, probe), before, push)
	lag = _movement.gravity / 2.0 * push * left if before < push else lag * left / (left + _dt)
	lag = maxf(_move.z - _move.ground, TINY) if time < push else minf(lag, _move.z - _move.ground)


## Whoever begins to push in a cycle will leave at the nearest time at which a foot has been down long enough.
func from_stride(clip: int, clip_time: float, rate: float) -> void:
	if time >= push or time >= 1.5 * _dt or not _table.is_cycle[clip]:
		return
	var best := Vector2(INF, 0.0)
	for number in TAKE_OFFS:
		var share := FIRST_TAKE_OFF + TAKE_OFF_STEP * number
		var leaves := _table.frame(clip, _table.within(clip, clip_time + rate * share * push))
		var lands := _table.frame(clip, _table.within(clip, clip_time + rate * (share - CONTACT) * push))
		var lift := INF
		for side in 2:
			lift = minf(lift, maxf(_table.foot_at(leaves, side).w, _table.foot_at(lands, side).w))
		var cost := absf(share - 1.0) - float(lift <= ClipTable.GRIP_HEIGHT)
		best = Vector2(cost, share) if cost < best.x else best
	push *= best.y


## The body must be well up when it comes to an obstacle, and must leave at once where the ground falls away.
func _time_to_push(last_ground: float, probe: Rules.Probe) -> float:
	if absf(last_ground - _move.ground) > probe.step_height:
		return 0.0
	var velocity := Vector3(_move.vx + _move.way_x * _move.top_speed, _move.vy + _move.way_y * _move.top_speed, 0) / 2.0
	var knee := Vector3(_move.x, _move.y, _move.ground + probe.step_height)
	var speed := velocity.length()
	return BEFORE_OBSTACLE * (time + probe.cast(knee, velocity.normalized(), speed).w / maxf(speed, TINY))
