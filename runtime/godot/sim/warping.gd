extends "parts/part.gd"
## Orientation warping, stride warping and lean: fitting a clip's steps to the way the character really goes.

const Angles := preload("../maths/angles.gd")
const Gait := preload("gait.gd")
const LocomotionState := preload("locomotion.gd")
const TickContext := preload("parts/tick_context.gd")

const SETTLED := preload("../maths/damping.gd").SETTLED
const MOST_TWIST := 100.0  # degrees between the stance and the body
const TWIST_FREQUENCY := 16.0
const HIPS_SPEED := 16.0  # 1/s: how quickly the pelvis follows the aim
const FASTEST_WARP := 1200.0  # degrees a second
const LEAN_FREQUENCY := 10.0
const LEAN_PER_YAW_RATE := 0.0375  # Lyra's, in degrees for each degree a second
const MOST_LEAN := 12.0
const LEAN_PER_GRADE := 12.0  # degrees, uphill
const LOWEST_SWING := 0.035  # metres: a shortened stride is lowered too, but not under this
const DUCKING := LocomotionState.DUCKING
const SQUAT_LOWERS := 0.7  # the share of its swing that a foot loses in a crouch made from standing clips
const SINK_PER_STRIDE := 0.2
const SINK_SPEED := 8.0
const SOFT_KNEES := 0.09  # the sink of a jump, which is not to land on straight legs

var angle := 0.0  # degrees from the way the clip travels to the way the character does
var twist := 0.0  # degrees that the stance is turned to the right of the body
var twist_velocity := 0.0
var lean := Vector2.ZERO  # which way the top of the body tips, and by how many degrees, seen from the body
var lean_velocity := Vector2.ZERO
var squat := 0.0  # 0 to 1: a crouch made from standing clips
var sink := 0.0  # of the leg: how far the pelvis is lowered, so that lengthened strides do not lock the knees
var hips := 0.0  # degrees that the pelvis is turned to the right, with the stance and toward the aim
var facing := 0.0  # the pelvis's whole yaw against the body, with its clips' own


## Gives whether the warped feet jump from the last tick's: the clip switched, or the way of travel did.
## `feet_lag` is the mean yaw of the feet against their clip.
func step_warp(loco: LocomotionState, now: TickContext, body_yaw: float, yaw_change: float, feet_lag: float) -> bool:
	var clip := loco.clip
	var before := angle
	var aim := now.yaw_offset * _table.hip_aim * float(now.linked < _table.recovery.size() - 1)  # some set is linked
	aim *= minf(absf(now.yaw_offset) / 90.0, 1.0) ** 2  # the waist gives first
	if loco.state == LocomotionState.TURN:
		aim = feet_lag  # a pelvis that ran ahead of the feet would cross the legs
	var to_aim := lerpf(aim, hips - twist * _techniques.hip_twist, exp(-HIPS_SPEED * _dt))
	var travels := _table.speed[clip] > 0.0 and _techniques.orientation_warping
	angle = Angles.wrapped(loco.heading - body_yaw - _table.direction[clip]) if travels else 0.0
	# A stop keeps its steps on the line of travel, but squares the stance, so that it ends where the idle stands.
	var target := 0.0 if loco.state == LocomotionState.STOP else clampf(angle, -MOST_TWIST, MOST_TWIST)
	if absf(twist - target) + absf(twist_velocity) > SETTLED:
		var decay := exp(-TWIST_FREQUENCY * _dt)
		var drive := (twist_velocity + TWIST_FREQUENCY * (twist - target)) * _dt
		twist = target + (twist - target + drive) * decay
		twist_velocity = (twist_velocity - TWIST_FREQUENCY * drive) * decay
	else:
		twist = target
		twist_velocity = 0.0
	hips = twist * _techniques.hip_twist + (to_aim if absf(to_aim) > SETTLED else 0.0)

	var inward := Vector2.ZERO
	if yaw_change and loco.state >= LocomotionState.START and loco.state <= LocomotionState.PIVOT:
		var pace := minf(_move.speed / _movement.jog_speed, 1.0)
		var amount := clampf(yaw_change * (LEAN_PER_YAW_RATE / _dt), -MOST_LEAN, MOST_LEAN) * pace * _techniques.lean
		inward = Angles.ground_direction(loco.heading - body_yaw + 90.0) * amount
	if now.climb:
		inward += Angles.turned(now.climb, -body_yaw) * (LEAN_PER_GRADE * _techniques.lean)
	if lean.distance_to(inward) + lean_velocity.length() > SETTLED:
		var decay := exp(-LEAN_FREQUENCY * _dt)
		var drive := (lean_velocity + (lean - inward) * LEAN_FREQUENCY) * _dt
		lean = inward + (lean - inward + drive) * decay
		lean_velocity = (lean_velocity - drive * LEAN_FREQUENCY) * decay
	else:
		lean = inward
		lean_velocity = Vector2.ZERO

	var squats := now.gait == Gait.CROUCH and not _table.is_crouched[clip] and not _move.airborne
	if squats or squat:
		squat = move_toward(squat, float(squats), _dt / _techniques.stance_time / (DUCKING if squats else 1.0))
	var sunk := (
		maxf(loco.stride - 1.0, 0.0) * SINK_PER_STRIDE + (SOFT_KNEES if _move.airborne and now.flight.lag else 0.0)
	)
	sink = sunk + (sink - sunk) * exp(-SINK_SPEED * _dt) if sink + sunk > SETTLED else 0.0
	return loco.switched or absf(wrapf(angle - before, -180.0, 180.0)) > FASTEST_WARP * _dt


## Where the clip puts a foot, with its strides scaled and turned about the stance: its x and y from the capsule, in
## the world's axes, its yaw and its lift.
func warped_foot(side: int, frame: float, loco: LocomotionState, body_yaw: float) -> Vector4:
	var clip := loco.clip
	var stride := loco.stride
	var foot := _table.foot_at(frame, side)
	var stance := _table.stance[2 * clip + side]
	var way := _table.way[clip]
	var reach := Vector2(foot.x, foot.y) - stance
	reach += way * (reach.dot(way) * (stride - 1.0))
	var place := (
		stance.rotated((body_yaw + twist) * -Angles.RADIANS) + reach.rotated((body_yaw + angle) * -Angles.RADIANS)
	)
	var lift := minf(foot.w, maxf(foot.w * stride * (1.0 - SQUAT_LOWERS * squat), LOWEST_SWING))
	return Vector4(place.x, place.y, foot.z + body_yaw + twist, lift)


## With locking off: where this clip, warped as it is now, had a foot a tick ago.
func unlocked_foot(side: int, loco: LocomotionState, last_yaw: float) -> Vector4:
	var time := loco.time - loco.rate * _dt
	time = _table.within(loco.clip, time if _table.loops[loco.clip] else maxf(time, 0.0))
	var way := Vector4(_move.vx, _move.vy, 0.0, 0.0).normalized()
	return warped_foot(side, _table.frame(loco.clip, time), loco, last_yaw) - way * _move.travelled
