extends "locomotion.gd"
## Entering a state: its clip, the time in that clip, and the foot that it begins on.

const Angles := preload("../maths/angles.gd")
const Direction := preload("direction.gd")
const DistanceMatching := preload("distance_matching.gd")
const Footprint := preload("parts/footprint.gd")
const Sync := preload("sync.gd")
const TickContext := preload("parts/tick_context.gd")

const TINY := preload("../maths/vectors.gd").TINY
const HALF_TURN := 135.0  # degrees past which the 180° clip is used
const WIND_UP_RATES := Vector2(0.4, 1.5)  # a wind-up that would play more slowly is not used, and a longer one is cut
const STRIDING := 0.5  # of the walk's speed: from here a jump is made from the stride
const STEP_AHEAD := 0.12  # seconds: a stop or pivot is chosen for the step that is under way
const MOST_INERTIA := 1.5  # a faster play rate is not carried into a blend


## The state whose clip plays until the body leaves the ground.
func _pushes_from(now: TickContext) -> int:
	if _move.speed > STRIDING * _movement.walk_speed:
		return CYCLE
	var wind_up := _table.entry[_table.clip_of(now.linked, JUMP_START, 0, 0)]
	return JUMP_START if wind_up > WIND_UP_RATES.x * now.flight.push else IDLE


## Travel is judged against the legs while they hold their own yaw, and otherwise against the aim.
func _direction(now: TickContext, in_state: int) -> int:
	var holds_yaw := in_state <= START or in_state == STOP
	var angle := Angles.wrapped(heading - now.aim_yaw + (now.yaw_offset if holds_yaw else 0.0))
	var has_side := _table.has_side[(now.linked * ClipTable.GAITS + now.gait) * 2 + int(angle > 0.0)]
	return Direction.cardinal_of(angle, variant if state > TURN else Direction.NO_DIRECTION, has_side != 0)


func _enter(now: TickContext, target: int, blend: float) -> void:
	if target == TURN:
		variant = int(now.yaw_offset > 0.0) + 2 * int(absf(now.yaw_offset) > HALF_TURN)
	else:
		variant = _direction(now, target)
	var plays := _pushes_from(now) if now.flight.pushing else target
	var new := _table.clip_of(now.linked, plays, now.gait, variant)
	if _table.is_crouched[new] and not _table.is_crouched[clip] and state <= PIVOT:
		blend = DUCKING * _techniques.stance_time
	inertia.switch(Vector4(clip, time, minf(rate, MOST_INERTIA), state), now.now, blend * _techniques.blend_scale)

	# A clip that stands in for the next state too just plays on. A reversal turns the stride round under the feet.
	if new != clip or (target <= PIVOT and not _table.loops[new]) or target == PIVOT:
		time = _entry_time(now, plays, new)
		if _techniques.sync and (target == STOP or target == PIVOT) and not _table.loops[new]:
			var left := _foot_along(now.left, now.right, new, STEP_AHEAD)
			var right := _foot_along(now.right, now.left, new, STEP_AHEAD)
			var entry := Sync.matched_entry(_table, new, time, left, right, _move.speed, _techniques.foot_locking)
			new = entry[0]
			time = entry[1]
		var setting_off := target == START or target == PIVOT
		var pace := (_move.top_speed if setting_off else _move.speed) / maxf(_table.speed[new], TINY)
		var matched := _techniques.distance_matching and _techniques.stride_warping
		stride = DistanceMatching.stride_for(
			pace, _table.longest[new], matched and (_table.is_cycle[new] or setting_off)
		)
		clip = new
	state = target
	entered = now.now
	slot = Vector3i(now.linked, now.gait, variant)
	pivoted = target != PIVOT
	switched = true  # even where the clip plays on, its stride may change at once


func _entry_time(now: TickContext, target: int, new: int) -> float:
	if _techniques.sync and _table.is_cycle[new]:
		return _cycle_time(now, target, new)
	if _techniques.distance_matching and not _table.loops[new]:
		if target == STOP or target == PIVOT or target == FALL_LAND:
			var to_go := _move.z - _move.ground + now.flight.lag if target == FALL_LAND else predicted.length()
			return minf(_table.progress.time(new, -to_go), _table.zero[new])
	var start := _table.idle_time(new, idle_phase, now.now) if _table.is_idle[new] else _table.entry[new]
	var winds_up := target == JUMP_START and now.flight.pushing
	return maxf(start - WIND_UP_RATES.y * now.flight.push, 0.0) if winds_up else start


## Markers lead where both clips have them and go much the same way. Otherwise the feet themselves do.
func _cycle_time(now: TickContext, target: int, new: int) -> float:
	var alike := absf(Angles.wrapped(_table.direction[new] - _table.direction[clip])) < HALF_TURN
	if _table.has_phase[clip] and _table.has_phase[new] and alike and pivoted and target == CYCLE:
		return Sync.synced_time(_table, clip, time, new)
	var left := _foot_along(now.left, now.right, new, 0.0)
	return Sync.matched_time(_table, new, left, _foot_along(now.right, now.left, new, 0.0), target != CYCLE)


## A foot's place and lift, as a clip that travels the character's way would have them.
## With one foot down, it is taken back and the other forward, by `ahead` seconds of travel.
func _foot_along(foot: Footprint, other: Footprint, new: int, ahead: float) -> Vector3:
	var seconds := ahead * (int(foot.lift > ClipTable.GRIP_HEIGHT) - int(other.lift > ClipTable.GRIP_HEIGHT))
	var reach := Vector2(foot.x - _move.x + _move.vx * seconds, foot.y - _move.y + _move.vy * seconds)
	reach = Angles.turned(reach, _table.direction[new] - heading)
	return Vector3(reach.x, reach.y, foot.lift)
