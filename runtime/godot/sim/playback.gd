extends "entering.gd"
## Which clip plays, and at what time. The clip is first played on, and then the state machine may switch it.

const Gait := preload("gait.gd")
const Prediction := preload("movement/prediction.gd")

const OPPOSED := -0.05  # a cosine: a plain right angle must not count as a reversal
const STAND_IN_TIME := 0.2  # seconds that a state lasts when a looping clip stands in for its own
const CATCH_UP := 1.6  # the rate of a stop that is still under way when the character has stopped
const LEAST_LANDING_REACH := 0.3  # metres
const MOST_LANDING_REACH := 2.0
const SUDDEN_STRIDE := 0.15  # a change in one tick that the feet must not follow at once
const STRIDE_PER_GRADE := 1.2  # steps shorten on slopes and stairs


func step_locomotion(now: TickContext) -> void:
	var move := now.move
	var table := now.clip_table
	var speed := move.speed
	_wants = move.strength > 0.0
	_reversing = move.vx * move.way_x + move.vy * move.way_y < OPPOSED * speed
	var last_heading := heading
	predicted = Vector2.ZERO
	if _reversing:
		heading = Angles.yaw_of(move.way_x, move.way_y)
		predicted = Prediction.predict_pivot(move, now.movement)
	else:
		pivoted = true
		if speed > 0.0:
			heading = Angles.yaw_of(move.vx, move.vy)
			if not _wants:
				var to_rest := minf(Prediction.predict_stop(speed, now.movement), move.room)
				predicted = Vector2(move.vx / speed * to_rest, move.vy / speed * to_rest)
		elif _wants:
			heading = Angles.yaw_of(move.way_x, move.way_y)

	var last_stride := stride
	_pace(now)
	switched = absf(stride - last_stride) > SUDDEN_STRIDE
	# Idles run on the clock, so that the legs and the upper body stay together in one.
	var played := now.now + idle_phase * table.duration[clip] if table.is_idle[clip] else time + rate * now.dt
	time = table.within(clip, played)
	if state != TURN:
		# A reversal keeps the hips as they are: whoever strafed on forward steps comes back on backward ones.
		variant ^= int(absf(wrapf(heading - last_heading, -180.0, 180.0)) > HALF_TURN)
		variant = _direction(now, state)

	var chosen := _transition(now)
	if now.told != NO_STATE:
		chosen = _corrected(chosen, now.told)
	if chosen.x != NO_STATE and not _slowing_from_sprint(now):
		_enter(now, int(chosen.x), chosen.y)


## Stops and pivots are made for a jog, so a sprint plays on until it is down to that speed.
func _slowing_from_sprint(now: TickContext) -> bool:
	var sprinting := state == CYCLE and slot.y == Gait.SPRINT and not now.move.airborne
	var runs_on := _wants and not _reversing
	return sprinting and not runs_on and now.move.speed > now.movement.jog_speed and now.told == NO_STATE


## Takes this tick's play rate and stride scale.
func _pace(now: TickContext) -> void:
	rate = now.turn_rate if state == TURN else 1.0
	if not now.techniques.distance_matching:
		stride = 1.0
		return
	var table := now.clip_table
	var move := now.move
	var setting_off := state == START or state == PIVOT
	if setting_off or table.is_cycle[clip]:
		_fit_stride(now, setting_off)
	if table.loops[clip]:
		return

	if setting_off and pivoted:
		rate = DistanceMatching.advance_rate(table.progress, clip, time, move.travelled / stride, now.dt)
	elif setting_off or (state == STOP and move.speed > 0.0):
		rate = DistanceMatching.approach_rate(table.progress, clip, time, predicted.length() / stride, now.dt)
	elif state == FALL_LAND:
		rate = DistanceMatching.approach_rate(table.progress, clip, time, move.z - move.ground, now.dt)
	elif state == STOP and time < table.zero[clip]:
		rate = CATCH_UP


func _fit_stride(now: TickContext, setting_off: bool) -> void:
	var warps := now.techniques.stride_warping
	var own_speed := maxf(now.clip_table.speed[clip], TINY)
	var pace := now.move.travelled / now.dt / own_speed
	var wanted := now.move.top_speed / own_speed if setting_off else pace
	var fitted := DistanceMatching.stride_for(wanted, warps)
	var quicker := 1.0 + STRIDE_PER_GRADE * now.climb.length() if warps else 1.0
	if wanted > 0.0 or not setting_off:
		stride = fitted / quicker
	if not now.clip_table.is_cycle[clip]:
		return
	if not (setting_off or state == STOP):
		rate = DistanceMatching.rate_for(wanted, fitted, warps) * quicker
	elif pivoted:  # a cycle that stands in for a start takes full strides, and waits for the ground to pass under it
		rate = clampf(pace / stride, DistanceMatching.SLOWEST_ADVANCE, DistanceMatching.FASTEST_MATCH)
	else:  # in a pivot it also waits, with a foot down, for the turning point
		rate = 0.0


func _transition(now: TickContext) -> Vector2:
	var move := now.move
	var table := now.clip_table
	var age := now.now - entered
	if table.loops[clip]:
		_finished = (age > STAND_IN_TIME or not _wants) and not _reversing
	else:
		_finished = time >= table.exit[clip]
	if move.airborne:
		var time_to_apex := move.vz / now.movement.gravity
		return _take_off(time_to_apex) if state <= PIVOT else _in_flight(time_to_apex, _near_ground(now))
	if state > PIVOT:
		return _touch_down(move.speed)
	_outdated = table.clip_of(now.linked, state, now.gait, variant) != mini(clip, table.mirror[clip])
	if state <= TURN:
		return _from_standing(now.turn_begins)
	if state == STOP:
		return _from_stop(now.turn_begins, move.speed)
	return _from_moving(slot != Vector3i(now.linked, now.gait, variant), now.yaw_offset, age, move.speed)


func _near_ground(now: TickContext) -> bool:
	var reach := -now.clip_table.progress.low[now.clip_table.clip_of(now.linked, FALL_LAND, 0, 0)]
	return now.move.vz < 0.0 and now.move.z - now.move.ground < clampf(reach, LEAST_LANDING_REACH, MOST_LANDING_REACH)
