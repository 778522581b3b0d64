extends RefCounted
## Opens the stride that a jump left from into a leap, whatever its clips do.

const Angles := preload("../../maths/angles.gd")
const Foot := preload("../parts/foot.gd")
const TickContext := preload("../parts/tick_context.gd")

# Of the leg: each foot ahead of the body, and the trailing one up.
const LEADING := 0.39
const TRAILING := -0.44
const KICK := 0.1
const BACKWARD := 0.5  # the share of that for a jump backward
const LOOK_AHEAD := 0.15  # seconds: the foot that will then be ahead leads


## Sets each foot's `leap`, for a body that is in the air.
static func open(left: Foot, right: Foot, now: TickContext) -> void:
	var forward := Angles.ground_direction(now.aim_yaw)
	var leg := now.clip_table.leg_length
	var pace := clampf(forward.dot(Vector2(now.move.vx, now.move.vy)) / now.movement.jog_speed, -BACKWARD, 1.0)
	var gaining := (left.change - right.change) * (LOOK_AHEAD / now.dt)
	var left_leads := forward.dot(Vector2(left.x - right.x + gaining.x, left.y - right.y + gaining.y)) * pace > 0.0
	for foot: Foot in [left, right]:
		var leads := left_leads == (foot == left)
		var ahead := forward.dot(Vector2(foot.wanted.x, foot.wanted.y))
		var shift := forward * ((LEADING if leads else TRAILING) * leg * pace - ahead * absf(pace))
		foot.leap = Vector4(shift.x, shift.y, 0.0, 0.0 if leads else KICK * leg * maxf(pace, 0.0))
