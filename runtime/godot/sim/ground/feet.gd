extends RefCounted
## The ground under one foot. Foot locking works on a flat floor, and this gives the foot a floor of its own.
## Places are measured from the capsule, and `grade` is the terrain's overall slope.

const Angles := preload("../../maths/angles.gd")
const ClipTable := preload("../clip_table.gd")
const Foot := preload("../parts/foot.gd")
const MoveState := preload("../movement/capsule.gd")
const Probe := preload("../movement/probe.gd")

const TINY := preload("../../maths/vectors.gd").TINY
const ANKLE_RANGE := tan(30.0 * Angles.RADIANS)  # the steepest slope that a sole lies flat on
const TILT_SPEED := 25.0  # 1/s
const AIR_SPEED := 12.0
const SETTLING := 3.0  # m/s: how quickly a foot that came down in the air finds the ground
const HEEL := -1.0  # ahead of the ball, in lengths from heel to ball
const TOE := 0.3
const EDGE := 0.03  # metres: a smaller difference in height is no step
const EDGE_MARGIN := 0.015  # metres
const CLEARANCE := 0.03  # metres that a swinging foot keeps from a stair
const AHEAD_OF_TIME := 0.02  # seconds before landing at which it is over its place
const COMMITTED := 0.06  # and has chosen its tread
const LEANING := 0.35  # of the foot: how much further it is shifted for the sake of the tread that it likes
const SINKS_LATE := 1.5  # the power of the swing's progress by which a foot goes down

var floor_z := 0.0  # the height in the world from which the foot's lift counts, at its ball
var slope := Vector2.ZERO  # of the sole
var nudge := Vector2.ZERO  # from where foot locking has the foot to where it is shown, clear of an edge
var landing_nudge := Vector2.ZERO  # the nudge that it will land with
var swung := 0.0  # seconds since it left the ground

var _move: MoveState
var _probe: Probe
var _foot_length: float
# The ground that was last read, under the foot's two ends.
var _heights := PackedFloat64Array([0, 0])
var _slopes := PackedVector2Array([Vector2.ZERO, Vector2.ZERO])
var _found := PackedByteArray([0, 0])


func _init(move: MoveState, probe: Probe) -> void:
	_move = move
	_probe = probe
	_foot_length = probe.foot_length
	floor_z = move.z


## Seen from a body at this height: about how far the ground moves an ankle that is this far from its ball.
func ankle_shift(ankle: Vector3, foot_yaw: float, body: float, body_yaw: float) -> Vector3:
	if not (nudge or slope):
		return Vector3(0.0, 0.0, floor_z - body)
	var shift := (nudge - slope * ankle.z).rotated(body_yaw * Angles.RADIANS)
	var rise := slope.dot(Vector2(ankle.x, ankle.y).rotated(-foot_yaw * Angles.RADIANS))
	return Vector3(shift.x, shift.y, floor_z - body + rise - ankle.z * slope.length_squared() / 2.0)


## A tick nearer to its `landing`: the x and y that it has to go, and the seconds until it is there.
func guide(foot: Foot, landing: Vector3, grade: Vector2, dt: float) -> void:
	var up := foot.lift > ClipTable.GRIP_HEIGHT
	if _move.airborne:
		var kept := exp(-AIR_SPEED * dt)
		floor_z = lerpf(_move.z, floor_z, kept)
		slope *= kept
		nudge *= kept
	elif slope:
		floor_z += slope.dot(Vector2(foot.change.x, foot.change.y))
	if _move.airborne or not (up or swung > 0.0):  # it swings in the tick in which it lands too
		landing_nudge = Vector2.ZERO
		swung = 0.0
		return

	var seconds := maxf(landing.z - AHEAD_OF_TIME, 0.0)
	var to_go := Vector2(landing.x, landing.y)
	var goal := Vector2(foot.x - _move.x, foot.y - _move.y) + to_go
	var size := _foot_length
	var short := Vector2.ZERO
	if _move.room < INF:
		var way := Vector2(_move.vx, _move.vy).normalized()
		short = way * maxf(goal.dot(way) + size / 2.0 - _move.room - _probe.radius, 0.0)
	var forward := Angles.ground_direction(foot.yaw)
	var height := _foothold(goal - short, forward, seconds, grade)
	landing_nudge -= short
	var gap := height - floor_z - slope.dot(to_go + landing_nudge - nudge)
	# It rises early and sinks late, which takes it round the edges of the stairs in between.
	var early := 1.0 - pow(seconds / (dt + seconds), 2.0)
	if gap > 0.0:
		floor_z += gap * early
	elif gap < 0.0:
		var before := 1.0 - smoothstep(0.0, 1.0, pow(swung / (swung + dt + seconds), SINKS_LATE))
		var after := 1.0 - smoothstep(0.0, 1.0, pow((swung + dt) / (swung + dt + seconds), SINKS_LATE))
		floor_z += gap * (1.0 - after / maxf(before, TINY))
	if slope or _slopes[0] or _slopes[1]:
		slope = slope.lerp(_sole_slope(forward * ((TOE - HEEL) * size)), early)
	nudge = nudge.lerp(landing_nudge, early)
	swung = swung + dt if up else 0.0


## Puts a planted foot on the ground that it is over, and keeps any ankle or ball from going under it.
## `ankle` is measured from the ball, at yaw 0. `rise` adds to the foot's lift. Gives how far the floor rose.
func support(foot: Foot, ankle: Vector3, rise: float, grade: Vector2, dt: float) -> float:
	var lift := foot.lift
	var turn := -foot.yaw * Angles.RADIANS
	var planted := lift <= ClipTable.GRIP_HEIGHT and not _move.airborne
	# The ground is read a little outside the two, since the pose may not put them exactly here.
	var heel := Vector2(ankle.x, ankle.y).rotated(turn) - slope * ankle.z
	var toe := Vector2.UP.rotated(turn) * clampf(lift, EDGE_MARGIN / 2.0, CLEARANCE)
	if toe.dot(heel) >= 0.0:
		toe = -toe
	heel -= toe
	var place := Vector2(foot.x - _move.x, foot.y - _move.y) + nudge
	_read(place + heel, place + toe, _probe.step_height, grade)
	if planted and (slope or _slopes[0] or _slopes[1]):
		slope = _sole_slope(toe - heel).lerp(slope, exp(-TILT_SPEED * dt))
	var lost := planted and not (_found[0] or _found[1])
	var under := _heights[0] - slope.dot(heel) if _found[0] or lost else -INF
	if _found[1] or lost:
		under = maxf(under, _heights[1] - slope.dot(toe))
	var before := floor_z
	if planted:
		floor_z = maxf(floor_z - SETTLING * dt, under)
	else:
		floor_z = maxf(floor_z, under - (lift + rise - minf(lift, CLEARANCE)))
	return floor_z - before


## Reads the ground under both ends. Over a ledge or in a wall, the body's own ground carries on.
func _read(heel: Vector2, toe: Vector2, leeway: float, grade: Vector2) -> void:
	var x := _move.x
	var y := _move.y
	var z := _move.z
	var highest := _move.ceiling - EDGE
	for end in 2:
		var place := toe if end else heel
		var usual := z + grade.dot(place)
		var top := minf(usual + leeway, highest)
		var height := _probe.ground(x + place.x, y + place.y, top, top - usual + leeway)
		_found[end] = int(height > -INF)
		_heights[end] = height if height > -INF else usual
		_slopes[end] = _probe.footing


## The height at which the foot lands at `place`, in so many `seconds`. `landing_nudge` becomes the shift that takes it
## to one side of an edge.
func _foothold(place: Vector2, forward: Vector2, seconds: float, grade: Vector2) -> float:
	var to_heel := forward * (HEEL * _foot_length)
	var to_toe := forward * (TOE * _foot_length)
	# A foot may land as far above or below the body as the body can climb by then.
	_read(place + to_heel, place + to_toe, _probe.step_height + _move.speed * seconds, grade)
	var heel := _heights[0] - _slopes[0].dot(to_heel)
	var toe := _heights[1] - _slopes[1].dot(to_toe)
	var alike := _found[0] == _found[1]
	var toe_up := toe > heel if alike else _found[1] != 0
	var upper := toe if toe_up else heel
	var chosen := landing_nudge
	landing_nudge = Vector2.ZERO
	if alike and not (_found[0] and absf(toe - heel) > EDGE):
		return upper

	# A level ray from the lower end finds the riser.
	var size := (TOE - HEEL) * _foot_length
	var way := forward if toe_up else -forward
	var start := place + (to_heel if toe_up else to_toe)
	var origin := Vector3(_move.x + start.x, _move.y + start.y, _heights[int(toe_up)] - EDGE / 2.0)
	var hit := _probe.cast(origin, Vector3(way.x, way.y, 0.0), size)
	if hit.w == INF or hit.z >= 0.7:
		return upper
	# Of two treads it leans to the one that it has chosen, and to the upper. At the last moment it stays put.
	var liked := (chosen / 2.0 + grade * _foot_length).limit_length(LEANING * _foot_length)
	if seconds < COMMITTED:
		liked = (nudge + liked / 2.0).limit_length(_foot_length)
	if alike and hit.w > size / 2.0 + liked.dot(way):
		landing_nudge = way * (hit.w - size - EDGE_MARGIN)
		return minf(heel, toe)
	landing_nudge = way * (hit.w + EDGE_MARGIN)
	return upper


## From the ground under two ends this far apart, within the ankle's range. It bridges a crease, but not a step.
func _sole_slope(line: Vector2) -> Vector2:
	var first := _slopes[0].dot(line)
	var second := _slopes[1].dot(line)
	var rise := clampf(_heights[1] - _heights[0], minf(first, second), maxf(first, second))
	var bridge := line * ((rise - (first + second) / 2.0) / maxf(line.length_squared(), TINY))
	return ((_slopes[0] + _slopes[1]) / 2.0 + bridge).limit_length(ANKLE_RANGE)
