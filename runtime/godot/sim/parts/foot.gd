extends "footprint.gd"
## One foot under foot locking. A Vector4 has its four channels: x, y, yaw and lift.

const Angles := preload("../../maths/angles.gd")

const SETTLED := preload("../../maths/damping.gd").SETTLED
const CATCH_UP := 24.0  # rad/s: how quickly a swinging foot rejoins the clip
const LIFT_CATCH_UP := 30.0
const LEAP_CATCH_UP := 7.0  # in the air
const FASTEST := 1.4  # times the jog's speed
const FASTEST_TURN := 700.0  # degrees a second
const MOST_TWIST := 35.0  # degrees; beyond it a planted foot swivels on its ball
const TURN_TWIST := 8.0  # the same in a turn
const MOST_SPLAY := 90.0  # degrees between the feet in a turn
# A step of our own, for a foot that the clip has left behind.
const STEP_TIME := 0.26
const STEP_HEIGHT := 0.07  # of the leg
const LEAST_STEP_HEIGHT := 0.04  # metres

var change := Vector4.ZERO  # in the last tick
var offset := Vector4.ZERO  # from where the clip has it
var drift := Vector4.ZERO  # the offset's velocity
var step := 1.0  # how far through a step of our own, from 0; 1 when there is none

# This tick's. Their x and y are from the capsule.
var wanted := Vector4.ZERO  # where the clip has it
var slid_from := Vector4.ZERO  # with locking off, where the clip had it a tick ago
var leap := Vector4.ZERO  # the offset that it makes for, in a jump
var goal := Vector4.ZERO  # from `wanted`, where it is going; but `w` is its whole lift

var _gap := Vector4.ZERO  # from `wanted`, where it was
var _clip_change := Vector4.ZERO


## From 0 for a foot that must stay where it is, to 1 for one that may move. It is judged by the higher of two ticks,
## so that a foot never moves between two moments at which it is down.
func freedom() -> float:
	return smoothstep(ClipTable.GRIP_HEIGHT, ClipTable.FREE_HEIGHT, maxf(lift, lift - change.w))


## Moves it along the ground within this tick.
func hold_back(shift: Vector2) -> void:
	x += shift.x
	y += shift.y
	change += Vector4(shift.x, shift.y, 0.0, 0.0)
	offset += Vector4(shift.x, shift.y, 0.0, 0.0)


func spin(centre_x: float, centre_y: float, degrees: float) -> void:
	var reach := Angles.turned(Vector2(x - centre_x, y - centre_y), degrees)
	x = centre_x + reach.x
	y = centre_y + reach.y
	yaw += degrees
	change = _turned(change, degrees)
	offset = _turned(offset, degrees)
	drift = _turned(drift, degrees)


## Sets `goal`. It `jumped` if `wanted` did not move on smoothly.
## A step of our own lands `lead` degrees ahead of the body.
func plan(jumped: bool, lead: float) -> void:
	var gap := Vector4(x - _move.x, y - _move.y, 0.0, lift) - wanted
	gap.z = wrapf(yaw - wanted.z, -180.0, 180.0)
	_gap = gap
	_clip_change = Vector4.ZERO
	if jumped:
		offset = gap + change
		offset.z = wrapf(offset.z, -180.0, 180.0)
		drift = Vector4(change.x / _dt - _move.vx, change.y / _dt - _move.vy, 0.0, 0.0) * float(_move.airborne)
	else:
		_clip_change = offset - gap

	var frequency := LEAP_CATCH_UP if _move.airborne else CATCH_UP
	var frequencies := Vector4(frequency, frequency, frequency, LIFT_CATCH_UP)
	var flat := exp(-frequency * _dt)
	var decay := Vector4(flat, flat, flat, exp(-LIFT_CATCH_UP * _dt))
	var drive := (drift + frequencies * (offset - leap)) * _dt
	goal = (offset - leap + drive) * decay + leap
	leap = Vector4.ZERO
	drift = (drift - frequencies * drive) * decay
	var new_lift := maxf(wanted.w + goal.w, 0.0)
	offset.w = new_lift - wanted.w
	if step < 1.0:
		var leg := _table.leg_length
		var share := _dt * sqrt(Movement.REFERENCE_LEG / leg) / STEP_TIME  # short legs step faster
		step = minf(step + share, 1.0)
		if step < 1.0:
			goal = _stepped(gap, share, lead, Vector2(_move.vx, _move.vy) * _dt)
			new_lift = maxf(new_lift, maxf(STEP_HEIGHT * leg, LEAST_STEP_HEIGHT) * sin(PI * step))
	goal.w = new_lift


## Keeps `goal` near the other foot's yaw. `toe_out` is -90 for the left foot, and 90 for the right.
func limit_splay(other_yaw: float, toe_out: float) -> void:
	var splay := Angles.wrapped(wanted.z + goal.z - other_yaw - toe_out) + toe_out
	var back := clampf(splay, -MOST_SPLAY, MOST_SPLAY) - splay
	if back:
		goal = _turned(wanted + goal, back) - wanted + Vector4(0.0, 0.0, back, 0.0)


## Takes back the plan to lift.
func stay_down() -> void:
	goal.w = 0.0
	offset.w = -wanted.w
	drift.w = 0.0
	step = 1.0


## Moves it toward `goal`. A `loose` foot is never pinned.
func step_foot(loose: bool, turning: bool) -> void:
	var gap := _gap
	var new_lift := goal.w
	var lift_offset := offset.w
	var free := 1.0 if loose else smoothstep(ClipTable.GRIP_HEIGHT, ClipTable.FREE_HEIGHT, maxf(new_lift, lift))
	change = _limited(goal - gap, _clip_change) * free if free else Vector4.ZERO
	if free < 1.0:
		if not _techniques.foot_locking:
			var slide := wanted - slid_from
			slide.z = wrapf(slide.z, -180.0, 180.0)
			change += slide * (1.0 - free)
		var twist := wrapf(gap.z + change.z, -180.0, 180.0)
		var most := TURN_TWIST if turning else MOST_TWIST
		change.z -= (twist - clampf(twist, -most, most)) * (1.0 - free) * (1.0 - exp(-CATCH_UP * _dt))
	change.w = new_lift - lift
	x += change.x
	y += change.y
	yaw += change.z
	lift = new_lift
	offset = gap + change
	offset.z = wrapf(offset.z, -180.0, 180.0)
	offset.w = lift_offset if absf(lift_offset) > SETTLED else 0.0
	var kept := free if step == 1.0 else 0.0
	drift *= Vector4(kept, kept, kept, float(absf(drift.w) > SETTLED))


## However far behind a foot is, it moves little faster against the body than a running foot does.
func _limited(asked: Vector4, clip_change: Vector4) -> Vector4:
	var travel := Vector2(_move.vx, _move.vy) * _dt
	var usual := FASTEST * _dt * maxf(_move.speed, _movement.jog_speed)
	var allowed := clampf(travel.distance_to(Vector2(clip_change.x, clip_change.y)), usual, 2.0 * usual)
	var shift := travel + (Vector2(asked.x, asked.y) - travel).limit_length(allowed)
	var turn := maxf(absf(wrapf(clip_change.z, -180.0, 180.0)), FASTEST_TURN * _dt)
	return Vector4(shift.x, shift.y, clampf(wrapf(asked.z, -180.0, 180.0), -turn, turn), 0.0)


## Where a step has got to, from `wanted`. The foot travels only while it is well clear of the ground.
func _stepped(gap: Vector4, share: float, lead: float, travel: Vector2) -> Vector4:
	var end := _turned(wanted, lead) - wanted + Vector4(0.0, 0.0, lead, 0.0)
	var kept := (1.0 - smoothstep(0.04, 0.9, step)) / maxf(1.0 - smoothstep(0.04, 0.9, step - share), 1e-6)
	# The gap closes on schedule, and the body's own travel is taken up as the foot gathers speed.
	var to_go := gap + Vector4(travel.x, travel.y, 0.0, 0.0) * smoothstep(0.0, 0.3, step) - end
	to_go.z = wrapf(to_go.z, -180.0, 180.0)
	return end + to_go * kept


static func _turned(channels: Vector4, degrees: float) -> Vector4:
	var place := Angles.turned(Vector2(channels.x, channels.y), degrees)
	return Vector4(place.x, place.y, channels.z, channels.w)
