extends RefCounted
## Rolls a foot onto its ball where its leg folds further than in the clips, and the ankle could not flex that far.

const Angles := preload("../../maths/angles.gd")
const Leg := preload("../parts/leg.gd")

const MOST_FLEXION := deg_to_rad(40.0)  # beyond standing
const LEEWAY := deg_to_rad(6.0)  # and beyond the clips in any case
const STEEPEST := deg_to_rad(60.0)  # of the roll
const SHORT_FOOT := 0.17  # of the leg: a longer foot rolls less, or it would throw the knee
const HANGING := 0.2  # of the leg: a foot this high is flexed no more than in its clip
const SPEED := 30.0  # 1/s


## Changes the leg's `heel` and `ankle`. The clips have the ankle at `flexion`, and the standing pose at `standing`.
static func raise_heel(
	leg: Leg, foot: Leg.Foot, flexion: float, standing: float, body_yaw: float, length: float, dt: float
) -> void:
	var shin := leg.shin()
	var ankle := leg.ankle
	var ahead := Vector2(shin.x, shin.y).dot(Angles.ground_direction(foot.yaw - body_yaw))
	var spare := maxf(standing + MOST_FLEXION - LEEWAY - flexion, 0.0)
	var most := flexion + LEEWAY + spare * (1.0 - smoothstep(0.0, HANGING * length, foot.lift))
	var excess := atan2(ahead, shin.z) - atan2(ankle.z, ankle.y) - leg.heel - most
	var steepest := STEEPEST / maxf(ankle.length() / (SHORT_FOOT * length), 1.0) ** 2
	leg.heel = clampf(leg.heel + excess * (1.0 - exp(-SPEED * dt)), 0.0, steepest)
	leg.ankle = ankle.rotated(Vector3.RIGHT, leg.heel)
