extends "parts/part.gd"
## A jump as a body makes it. The movement leaves the ground at once; the body first pushes, and then flies freely.
##
## Both land together, so the body's arc is shorter and lower, and it draws its feet up to clear what the movement does.

const TINY := preload("../maths/vectors.gd").TINY
const PUSH_SHARE := 0.38  # of the movement's flight
const LATEST_SHARE := 0.5
const MOST_LEAD := 1.6  # legs that its take-off speed may cover in a push
const BEFORE_OBSTACLE := 0.45  # the share of the time to one that a push may take
# Shares of the usual push, from which a stride may choose.
const FIRST_TAKE_OFF := 0.11
const TAKE_OFF_STEP := 0.05
const TAKE_OFFS := 25
const CONTACT: Array[float] = [0.0, 0.15, 0.3]  # shares of it before leaving, at which a foot should be down
const TUCKED_BY := 0.6  # of the body's flight
const DEEPEST_TUCK := 0.42  # of the leg
const TUCK_PER_HEIGHT := 1.3  # at most, or a body that hardly left the ground would hang over its feet

var time := 0.0  # seconds since the movement left the ground
var push := 0.0  # the time at which the body does
var to_go := 0.0  # seconds until the body has caught up, as both land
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
	_move.vz = 0.0 if _move.z - _move.ground < MoveState.ON_GROUND else _vz + lag / maxf(to_go, TINY)
	_move.airborne = time >= push


func restore() -> void:
	_move.z = _z
	_move.vz = _vz
	_move.airborne = true


## Metres by which the feet are drawn up toward the movement, which must be lowered.
func tuck() -> float:
	var flown := maxf(time - push, 0.0)
	var most := clampf(TUCK_PER_HEIGHT * (_move.z - _move.ground), 0.0, DEEPEST_TUCK * _table.leg_length)
	return minf(lag * smoothstep(0.0, TUCKED_BY, flown / (flown + to_go + TINY)), most)


## For a tick that begins or ends in the air. `probe` is null on the endless floor.
func step_flight(may_push: bool, probe: Rules.Probe) -> void:
	var before := time
	var flies := float(_move.airborne)
	var gravity := _movement.gravity
	var rise := _move.vz
	var height := _move.z - _move.ground
	time = (before + _dt) * flies
	var whole := maxf(2.0 * (rise / gravity + time), 0.0)  # seconds of flight, as it looks now
	if before == 0.0 and rise > 0.0 and may_push:
		push = minf(PUSH_SHARE * whole, MOST_LEAD * _table.leg_length / rise)
	push *= flies
	if before < push:
		var risen := lag + (rise + gravity * _dt / 2.0) * _dt
		# The body leaves sooner if the jump is cut short, and at once where its ground is no longer there.
		var latest := LATEST_SHARE * whole * float(absf(height - risen) <= _movement.step_height)
		if probe:
			latest = minf(latest, BEFORE_OBSTACLE * (time + _time_to_obstacle(probe)))
		push = clampf(latest, before, push)
		lag = risen - (rise + gravity / 2.0 * push) * (time - push)
	else:
		lag -= gravity / 2.0 * push * _dt  # the body is the faster by that, while both fall freely
	lag = maxf(height, TINY) if time < push else minf(maxf(lag, 0.0), height) * flies
	to_go = whole - time if time < push else lag / maxf(gravity / 2.0 * push, TINY)


## Whoever begins to push in a cycle will leave about then, when a foot has been down longest.
func from_stride(clip: int, clip_time: float, rate: float) -> void:
	if time >= push or time >= 1.5 * _dt or not _table.is_cycle[clip]:
		return
	var best := Vector2(INF, 0.0)
	for number in TAKE_OFFS:
		var share := FIRST_TAKE_OFF + TAKE_OFF_STEP * number
		var down := Vector2.ONE
		var bears := Vector2.ZERO
		for earlier in CONTACT:
			var frame := _table.frame(clip, _table.within(clip, clip_time + rate * (share - earlier) * push))
			for side in 2:
				down[side] *= float(_table.foot_at(frame, side).w <= ClipTable.GRIP_HEIGHT)
			bears += down
		var cost := 2.0 * absf(share - 1.0) - maxf(bears.x, bears.y)
		best = Vector2(cost, share) if cost < best.x else best
	push *= best.y


func _time_to_obstacle(probe: Rules.Probe) -> float:
	var velocity := Vector3(_move.vx + _move.way_x * _move.top_speed, _move.vy + _move.way_y * _move.top_speed, 0) / 2.0
	var knee := Vector3(_move.x, _move.y, _move.ground + probe.step_height)
	return probe.cast(knee, velocity.normalized(), velocity.length()).w / maxf(velocity.length(), TINY)
