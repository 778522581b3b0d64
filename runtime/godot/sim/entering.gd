extends "locomotion.gd"
## Entering a state: its clip, the time in that clip, and the foot that it begins on.

const Angles := preload("../maths/angles.gd")
const ClipTable := preload("clip_table.gd")
const Direction := preload("direction.gd")
const DistanceMatching := preload("distance_matching.gd")
const Footprint := preload("parts/footprint.gd")
const Sync := preload("sync.gd")
const TickContext := preload("parts/tick_context.gd")

const TINY := preload("../maths/vectors.gd").TINY
const HALF_TURN := 135.0  # degrees past which the 180° clip is used
const PUSH_TIME := 0.21  # seconds
const STEP_AHEAD := 0.12  # seconds: a stop or pivot is chosen for the step that is under way
const MOST_INERTIA := 1.5  # a faster play rate is not carried into a blend


## Seconds of its wind-up that a jump shows. Whoever is under way springs from the stride instead.
static func push_time(now: TickContext) -> float:
	var wind_up := now.clip_table.entry[now.clip_table.clip_of(now.linked, JUMP_START, 0, 0)]
	return minf(wind_up, PUSH_TIME) * maxf(1.0 - now.move.speed / now.movement.walk_speed, 0.0)


## Travel is judged against the legs while they hold their own yaw, and otherwise against the aim.
func _direction(now: TickContext, in_state: int) -> int:
	var holds_yaw := in_state <= START or in_state == STOP
	var angle := Angles.wrapped(heading - now.aim_yaw + (now.yaw_offset if holds_yaw else 0.0))
	var has_side := now.clip_table.has_side[(now.linked * ClipTable.GAITS + now.gait) * 2 + int(angle > 0.0)]
	return Direction.cardinal_of(angle, variant if state > TURN else Direction.NO_DIRECTION, has_side != 0)


func _enter(now: TickContext, target: int, blend: float) -> void:
	var table := now.clip_table
	var techniques := now.techniques
	if target == TURN:
		variant = int(now.yaw_offset > 0.0) + 2 * int(absf(now.yaw_offset) > HALF_TURN)
	else:
		variant = _direction(now, target)
	var new := table.clip_of(now.linked, target, now.gait, variant)
	inertia.switch(Vector4(clip, time, minf(rate, MOST_INERTIA), state), now.now, blend * techniques.blend_scale)

	# A clip that stands in for the next state too just plays on. A reversal turns the stride round under the feet.
	if new != clip or (target <= PIVOT and not table.loops[new]) or target == PIVOT:
		time = _entry_time(now, target, new)
		if techniques.sync and (target == STOP or target == PIVOT) and not table.loops[new]:
			var left := _foot_along(now, now.left, now.right, new, STEP_AHEAD)
			var right := _foot_along(now, now.right, now.left, new, STEP_AHEAD)
			var entry := Sync.matched_entry(table, new, time, left, right, now.move.speed)
			new = entry[0]
			time = entry[1]
		var setting_off := target == START or target == PIVOT
		var pace := (now.move.top_speed if setting_off else now.move.speed) / maxf(table.speed[new], TINY)
		var matched := techniques.distance_matching and techniques.stride_warping
		stride = DistanceMatching.stride_for(pace, matched and (table.is_cycle[new] or setting_off))
		clip = new
	state = target
	entered = now.now
	slot = Vector3i(now.linked, now.gait, variant)
	pivoted = target != PIVOT
	switched = true  # even where the clip plays on, its stride may change at once


func _entry_time(now: TickContext, target: int, new: int) -> float:
	var table := now.clip_table
	if now.techniques.sync and table.is_cycle[new]:
		return _cycle_time(now, target, new)
	if now.techniques.distance_matching and not table.loops[new]:
		if target == STOP or target == PIVOT or target == FALL_LAND:
			var to_go := now.move.z - now.move.ground if target == FALL_LAND else predicted.length()
			return minf(table.progress.time(new, -to_go), table.zero[new])
	var start := table.idle_time(new, idle_phase, now.now) if table.is_idle[new] else table.entry[new]
	return start - push_time(now) if target == JUMP_START else start


## Markers lead where both clips have them and go much the same way. Otherwise the feet themselves do.
func _cycle_time(now: TickContext, target: int, new: int) -> float:
	var table := now.clip_table
	var alike := absf(Angles.wrapped(table.direction[new] - table.direction[clip])) < HALF_TURN
	if table.has_phase[clip] and table.has_phase[new] and alike and pivoted and target == CYCLE:
		return Sync.synced_time(table, clip, time, new)
	var left := _foot_along(now, now.left, now.right, new, 0.0)
	return Sync.matched_time(table, new, left, _foot_along(now, now.right, now.left, new, 0.0), target != CYCLE)


## A foot's place and lift, as a clip that travels the character's way would have them.
## With one foot down, it is taken back and the other forward, by `ahead` seconds of travel.
func _foot_along(now: TickContext, foot: Footprint, other: Footprint, new: int, ahead: float) -> Vector3:
	var move := now.move
	var seconds := ahead * (int(foot.lift > ClipTable.GRIP_HEIGHT) - int(other.lift > ClipTable.GRIP_HEIGHT))
	var reach := Vector2(foot.x - move.x + move.vx * seconds, foot.y - move.y + move.vy * seconds)
	reach = Angles.turned(reach, now.clip_table.direction[new] - heading)
	return Vector3(reach.x, reach.y, foot.lift)
