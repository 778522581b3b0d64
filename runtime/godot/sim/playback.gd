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
	var speed := _move.speed
	_wants = _move.strength > 0.0
	_reversing = _move.vx * _move.way_x + _move.vy * _move.way_y < OPPOSED * speed
	var last_heading := heading
	predicted = Vector2.ZERO
	if _reversing:
		heading = Angles.yaw_of(_move.way_x, _move.way_y)
		predicted = Prediction.predict_pivot(_move, _movement)
	else:
		pivoted = true
		if speed > 0.0:
			heading = Angles.yaw_of(_move.vx, _move.vy)
			if not _wants:
				var to_rest := minf(Prediction.predict_stop(speed, _movement), _move.room)
				predicted = Vector2(_move.vx / speed * to_rest, _move.vy / speed * to_rest)
		elif _wants:
			heading = Angles.yaw_of(_move.way_x, _move.way_y)

	var last_stride := stride
	_pace(now)
	switched = absf(stride - last_stride) > SUDDEN_STRIDE
	# Idles run on the clock, so that the legs and the upper body stay together in one.
	var played := now.now + idle_phase * _table.duration[clip] if _table.is_idle[clip] else time + rate * _dt
	time = _table.within(clip, played)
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
	var sprinting := state == CYCLE and slot.y == Gait.SPRINT and not now.flight.time
	var runs_on := _wants and not _reversing
	return sprinting and not runs_on and _move.speed > _movement.jog_speed and now.told == NO_STATE


## Takes this tick's play rate and stride scale.
func _pace(now: TickContext) -> void:
	rate = now.turn_rate if state == TURN else 1.0
	if state == JUMP_START and now.flight.pushing and not _table.loops[clip]:  # a wind-up ends as the body leaves
		rate = (_table.entry[clip] - time) / (now.flight.push - now.flight.time + _dt)
	if not _techniques.distance_matching:
		stride = 1.0
		return
	var setting_off := state == START or state == PIVOT
	if setting_off or _table.is_cycle[clip]:
		_fit_stride(now, setting_off)
	if _table.loops[clip]:
		return

	if setting_off and pivoted:
		rate = DistanceMatching.advance_rate(_table.progress, clip, time, _move.travelled / stride, _dt)
	elif setting_off or (state == STOP and _move.speed > 0.0):
		rate = DistanceMatching.approach_rate(_table.progress, clip, time, predicted.length() / stride, _dt)
	elif state == FALL_LAND:
		rate = DistanceMatching.approach_rate(_table.progress, clip, time, _move.z - _move.ground + now.flight.lag, _dt)
	elif state == STOP and time < _table.zero[clip]:
		rate = CATCH_UP


func _fit_stride(now: TickContext, setting_off: bool) -> void:
	var warps := _techniques.stride_warping
	var own_speed := maxf(_table.speed[clip], TINY)
	var pace := _move.travelled / _dt / own_speed
	var wanted := _move.top_speed / own_speed if setting_off else pace
	var fitted := DistanceMatching.stride_for(wanted, _table.longest[clip], warps)
	var quicker := 1.0 + STRIDE_PER_GRADE * now.climb.length() if warps else 1.0
	if wanted > 0.0 or not setting_off:
		stride = fitted / quicker
	if not _table.is_cycle[clip]:
		return
	if not (setting_off or state == STOP):
		rate = DistanceMatching.rate_for(wanted, fitted, warps) * quicker
	else:  # a cycle that stands in for a start takes full strides, and waits for the ground to pass under it
		rate = clampf(pace / stride, DistanceMatching.SLOWEST_ADVANCE, DistanceMatching.FASTEST_MATCH)
		if not pivoted:  # it also waits for the turning point with a foot down, or with no locking, runs back
			rate *= float(_techniques.foot_locking) - 1.0


func _transition(now: TickContext) -> Vector2:
	var age := now.now - entered
	if _table.loops[clip]:
		_finished = (age > STAND_IN_TIME or not _wants) and not _reversing
	else:
		_finished = time >= _table.exit[clip]
	_outdated = _table.clip_of(now.linked, state, now.gait, variant) != mini(clip, _table.mirror[clip])
	if now.flight.lag and not _move.airborne:
		return _pushing()
	if _move.airborne:
		var time_to_apex := _move.vz / _movement.gravity
		return _take_off(time_to_apex) if state <= PIVOT else _in_flight(time_to_apex, _near_ground(now))
	if state > PIVOT:
		return _touch_down(_move.speed)
	if state <= TURN:
		return _from_standing(now.turn_begins)
	if state == STOP:
		return _from_stop(now.turn_begins, _move.speed)
	return _from_moving(slot != Vector3i(now.linked, now.gait, variant), now.yaw_offset, age, _move.speed)


func _near_ground(now: TickContext) -> bool:
	var reach := -_table.progress.low[_table.clip_of(now.linked, FALL_LAND, 0, 0)]
	return (
		_move.vz < 0.0
		and _move.z - _move.ground + now.flight.lag < clampf(reach, LEAST_LANDING_REACH, MOST_LANDING_REACH)
	)
