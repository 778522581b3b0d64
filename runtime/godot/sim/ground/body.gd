extends RefCounted
## The body over the ground. The capsule takes a stair at once, and the body follows on a spring.

const Angles := preload("../../maths/angles.gd")
const Damping := preload("../../maths/damping.gd")
const FeetState := preload("../foot_locking.gd")
const FootGround := preload("feet.gd")
const Gait := preload("../gait.gd")
const LocomotionState := preload("../locomotion.gd")
const Movement := preload("../movement/settings.gd")
const MoveState := preload("../movement/capsule.gd")
const Probe := preload("../movement/probe.gd")
const TickContext := preload("../parts/tick_context.gd")
const Touchdown := preload("touchdown.gd")

const TINY := preload("../../maths/vectors.gd").TINY
const RISE_FREQUENCY := 10.0  # rad/s, for the reference leg
# Where the ground is read, in lags of the spring ahead. Their mean is 1, so on an even slope the body does not lag.
const LOOK_AHEAD: Array[float] = [0.5, 1.0, 1.5]
const GRADE_SPEED := 10.0  # 1/s
const SINK_PER_GRADE := 0.22  # of the leg: on a slope the lower foot needs the slack
const SINK_DOWNHILL := 0.3
const WEAPON_REACH := 1.6  # of the leg: how far ahead a wall can matter to a weapon
const SHOULDERS := 0.22  # of the leg, to each side
const WALL_NEARS := 40.0  # 1/s
const WALL_LEAVES := 8.0
const SETTLING_TIME := 10.0  # seconds: one tick this long brings every spring to rest

var offset := 0.0  # metres from the capsule up to where the body is shown
var rise := 0.0  # m/s: how quickly the body climbs
var grade := Vector2.ZERO  # the slope that the body travels, on which stairs are a ramp
var climb := Vector2.ZERO  # the part of that along the way of travel, while it moves
var climbed := 0.0  # metres that the body rose in this tick, other than by flying
var wall := 0.0  # metres along the aim from the chest to a wall, smoothed
var left: FootGround
var right: FootGround

var _move: MoveState
var _probe: Probe
var _steepness := 0.0  # the rise in a metre of the ground ahead


func _init(move: MoveState, probe: Probe) -> void:
	_move = move
	_probe = probe
	left = FootGround.new(move, probe)
	right = FootGround.new(move, probe)


## At rest, with each foot on the ground that it is over.
func stand(feet: FeetState, left_ankle: Vector3, right_ankle: Vector3, leg: float) -> void:
	grade = Vector2(_move.slope_x, _move.slope_y)
	left.support(feet.left, left_ankle, 0.0, grade, SETTLING_TIME)
	right.support(feet.right, right_ankle, 0.0, grade, SETTLING_TIME)
	offset = 0.0 if _move.airborne else minf(left.floor_z, right.floor_z) - _move.z
	wall = WEAPON_REACH * leg


## Lifts the feet's floors, for a body that is carried.
func raise(height: float) -> void:
	left.floor_z += height
	right.floor_z += height


## Of the metres that the capsule has `risen` in this tick, those that the feet and the body go along with at once:
## a teleport, or flight, except where it is lifted onto a ledge.
func flown(risen: float, now: TickContext) -> float:
	if absf(risen) > now.clip_table.leg_length + _move.travelled:
		return risen
	if not (now.was_airborne or _move.airborne):
		return 0.0
	return minf(risen, maxf(maxf(now.last_vz, _move.vz) + now.movement.gravity * now.dt, 0.0) * now.dt)


## The capsule has `stepped` up by these metres. `stride_yaw` turns the clip's strides.
func step_ground(stepped: float, feet: FeetState, loco: LocomotionState, now: TickContext, stride_yaw: float) -> void:
	var dt := now.dt
	var leg := now.clip_table.leg_length
	var walk := now.movement.walk_speed
	var frequency := RISE_FREQUENCY * sqrt(Movement.REFERENCE_LEG / leg)
	var way := Vector2(_move.vx, _move.vy).normalized()
	var speed := _move.speed
	var airborne := _move.airborne
	var moving := 0.0 if airborne else minf(2.0 * speed / walk, 1.0)
	var ahead := _ground_ahead(way, speed, 2.0 / frequency) if moving else _move.ground
	var slope := Vector2.ZERO if airborne else Vector2(_move.slope_x, _move.slope_y)
	var kept := exp(-GRADE_SPEED * dt)
	grade = _settled((slope + way * ((_steepness - slope.dot(way)) * moving)).lerp(grade, kept))
	climb = _settled((way * (_steepness * moving)).lerp(climb, kept))
	left.guide(feet.left, Touchdown.predict_touchdown(feet.left, 0, loco, now, stride_yaw), grade, dt)
	right.guide(feet.right, Touchdown.predict_touchdown(feet.right, 1, loco, now, stride_yaw), grade, dt)

	var sink := leg * maxf(SINK_PER_GRADE * grade.length(), SINK_DOWNHILL * -_steepness)
	sink *= sqrt(walk / maxf(speed, walk))  # a run's knees are bent
	var target := 0.0 if airborne else lerpf(minf(left.floor_z, right.floor_z), ahead - sink, moving) - _move.z
	var gap := offset - stepped - target
	var decay := exp(-frequency * dt)
	var drive := (rise + frequency * gap) * dt
	var shown := clampf(Damping.settled((gap + drive) * decay) + target, -leg, leg)
	rise = Damping.settled((rise - frequency * drive) * decay)
	climbed = stepped + shown - offset
	offset = shown


## Looks along the aim from either shoulder, since a wall at an angle is nearer to one.
func feel_wall(now: TickContext, pitch: float) -> void:
	var leg := now.clip_table.leg_length
	var reach := WEAPON_REACH * leg
	var turn := now.aim_yaw * Angles.RADIANS
	var beside := Vector3(cos(turn), -sin(turn), 0.0) * (SHOULDERS * leg)
	var chest := Vector3(_move.x, _move.y, _move.z + offset + Probe.CHEST * _probe.tallness(now.gait == Gait.CROUCH))
	var way := Angles.direction(now.aim_yaw, pitch)
	var found := minf(minf(_probe.cast(chest - beside, way, reach).w, _probe.cast(chest + beside, way, reach).w), reach)
	if found != wall:
		wall = Damping.damped(wall, found, WALL_NEARS if found < wall else WALL_LEAVES, now.dt)


static func _settled(slope: Vector2) -> Vector2:
	return slope if slope.length() > Damping.SETTLED else Vector2.ZERO


## The mean height of the ground to come. It ends where it jumps by more than a step. Also takes `_steepness`.
func _ground_ahead(way: Vector2, speed: float, lag: float) -> float:
	var step := _probe.step_height
	var under := _move.ground
	var highest := _move.ceiling - step / 2.0
	var room := _move.room
	var x := _move.x
	var y := _move.y
	var last := under
	var total := 0.0
	var joined := true
	var distance := 0.0
	for lags in LOOK_AHEAD:
		distance = minf(lags * lag * speed, room)
		if joined and distance > 0.0:
			var top := minf(under + step + distance, highest)
			var height := _probe.ground(x + way.x * distance, y + way.y * distance, top, top - under + step + distance)
			joined = absf(height - last) <= step
			last = height if joined else last
		total += last
	_steepness = clampf((last - under) / maxf(distance, step + TINY), -1.0, 1.0)
	return total / LOOK_AHEAD.size()
