extends RefCounted
## Where and when a swinging foot will come down.

const Angles := preload("../../maths/angles.gd")
const Foot := preload("../parts/foot.gd")
const LocomotionState := preload("../locomotion.gd")
const TickContext := preload("../parts/tick_context.gd")

const TINY := preload("../../maths/vectors.gd").TINY
const LONGEST_SWING := 0.6  # seconds; a clip that waits has no end in sight
const REJOINS := 0.15  # seconds that a swinging foot needs to get back to where its clip has it


## The x and y that it has still to go, and the seconds until then. `yaw` turns the clip's strides.
## For a foot that is down they are 0.
static func predict_touchdown(foot: Foot, side: int, loco: LocomotionState, now: TickContext, yaw: float) -> Vector3:
	if foot.lift <= Foot.ClipTable.GRIP_HEIGHT:
		return Vector3.ZERO
	var table := now.clip_table
	var move := now.move
	var clip := loco.clip
	var frame := table.frame(clip, loco.time)
	var down := table.touchdowns[2 * int(frame) + side]
	var seconds := maxf(down.z - (frame - int(frame)), 0.0) / table.rate[clip] / maxf(loco.rate, TINY)
	seconds = minf(maxf(seconds, (1.0 - foot.step) * Foot.STEP_TIME), LONGEST_SWING)
	var travel := minf(
		move.speed * seconds, loco.predicted.length() if loco.state == LocomotionState.STOP else move.room
	)
	var to_go := Vector2(move.vx, move.vy).normalized() * travel
	to_go -= Vector2(foot.offset.x, foot.offset.y) * minf(seconds / REJOINS, 1.0)
	if down.z > 0.0:
		var own := table.foot_at(frame, side)
		to_go += Angles.turned(Vector2(down.x - own.x, down.y - own.y) * loco.stride, yaw)
	return Vector3(to_go.x, to_go.y, seconds)
