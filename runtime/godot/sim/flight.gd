extends RefCounted
## The push of a jump and the give of a landing. The movement starts and ends its flight at once; a body cannot.

const Entering := preload("entering.gd")
const Movement := preload("movement/settings.gd")
const TickContext := preload("parts/tick_context.gd")

const TINY := preload("../maths/vectors.gd").TINY
const CATCH_UP := 0.3  # seconds after its push in which the body rejoins the movement
const EASING := 1.3  # the power by which it does
const CARRIED_FALL := 0.25  # the share of a fall that the pelvis keeps
const LONGEST_FLIGHT := 0.9  # seconds that count at most


## Metres that the body is shown under the movement's height, `flight` seconds after that left the ground.
static func takeoff_lag(flight: float, now: TickContext) -> float:
	var gravity := now.movement.gravity
	var push := minf(flight, Entering.push_time(now))
	var aloft := maxf(2.0 * (now.move.vz / gravity + flight) - push, TINY)  # seconds left after the push
	# It leaves at its fastest, since a body gains no speed in the air.
	var behind := maxf(1.0 - (flight - push) / minf(aloft, CATCH_UP), 0.0) ** EASING
	return minf(gravity / 2.0 * push * aloft * behind, now.move.z - now.move.ground)


## How fast the pelvis goes on sinking, on landing after `flight` seconds.
static func landing_speed(flight: float, now: TickContext) -> float:
	var speed := CARRIED_FALL * now.movement.gravity / 2.0 * minf(flight, LONGEST_FLIGHT)
	return speed * minf(now.clip_table.leg_length / Movement.REFERENCE_LEG, 1.0)
