extends RefCounted
## One leg as a line from hip to ankle, whose length gives the knee's bend. Seen from the body, in metres.

const Angles := preload("../../maths/angles.gd")
const ClipTable := preload("../clip_table.gd")
const Foot := preload("foot.gd")
const MoveState := preload("../movement/capsule.gd")

const STRAIGHT := 0.98  # of its length, unless its clip is straighter: the last hundredths would snap the knee
const SHALLOWEST := 0.3  # a leg that is folded flatter would swing wildly at the least move
const KNEE_FOLLOWS := 0.7  # of a foot's yaw
const INWARD := 0.06  # radians of swivel, at most: a knee that turned in would hit the other
const ROUNDING := 1e-5  # metres
const MOST_DROP := 0.26  # of the leg: how far the pelvis may sink for a foot
const DROP_HEIGHT := 0.11  # of the leg: a foot this high does not pull the pelvis down

var line := Vector3.ZERO
var rise := 0.0  # added to its foot's lift
var knee := 0.0  # the yaw at which the clips and the pelvis point it
var swivel := 0.0  # radians that it is turned further, about the line
var heel := 0.0  # radians that it is raised, where the ankle could not flex further

# As this tick's clips have it.
var hip := Vector3.ZERO
var ankle := Vector3.ZERO  # from the foot's place, at no yaw and no lift
var own := Vector3.ZERO  # its span from hip to ankle, and the yaws of its knee and foot
var asked := Vector3.ZERO  # the line to where its foot is, before the pelvis sinks

var _column: int
var _swivels: Vector2  # the least and the most
var _length: float
var _thigh: float
var _shin: float
var _longest := 0.0
# The last pole that was worked out, and from what. A pose and the next tick ask for the same one.
var _known_pole: Vector3
var _known_line := Vector3.INF
var _known_turns: Vector2


func _init(side: int, table: ClipTable) -> void:
	_column = side
	_swivels = Vector2(-INWARD, 1.0) if side else Vector2(-1.0, INWARD)
	_length = table.leg_length
	_thigh = table.leg_bones[0]
	_shin = table.leg_bones[1]


## Adds its part of a frame, whose row of `ClipTable.legs` starts at `at`, and of the next. `kept` is 0 for the first.
func add_frame(rows: PackedVector3Array, at: int, share: float, weight: float, kept: float) -> void:
	at += _column
	hip = hip * kept + rows[at].lerp(rows[at + ClipTable.LEG_ROW], share) * weight
	ankle = ankle * kept + rows[at + 3].lerp(rows[at + (3 + ClipTable.LEG_ROW)], share) * weight
	own = own * kept + rows[at + 5].lerp(rows[at + (5 + ClipTable.LEG_ROW)], share) * weight


## From the ankle to the knee.
func shin() -> Vector3:
	var span := line.length()
	var along := clampf((span * span + _shin * _shin - _thigh * _thigh) / (2.0 * span), -_shin, _shin)
	return pole() * sqrt(_shin * _shin - along * along) - line * (along / span)


## Takes `asked`, from this hip.
func reach(from: Vector3, foot: Foot, move: MoveState, body_yaw: float) -> void:
	var place := Vector2(foot.x - move.x, foot.y - move.y).rotated(body_yaw * Angles.RADIANS)
	place += Vector2(ankle.x, ankle.y).rotated((body_yaw - foot.yaw) * Angles.RADIANS)
	asked = Vector3(place.x, place.y, ankle.z + foot.lift) - from
	_longest = maxf(own.x, STRAIGHT * (_thigh + _shin))


## How far the pelvis must sink for a foot on or near the ground to be in reach, and how far it can at most.
## Last, by how much the leg falls short of its foot.
func needed_drop(lift: float) -> Vector3:
	var short := -asked.z - sqrt(maxf(_longest * _longest - asked.x * asked.x - asked.y * asked.y, 0.0))
	var needed := clampf(short, 0.0, MOST_DROP * _length) * (1.0 - smoothstep(0.0, DROP_HEIGHT * _length, lift))
	return Vector3(needed, lift - asked.z - SHALLOWEST * _length, short)


## The way that the knee points, square to the line.
func pole() -> Vector3:
	if line != _known_line or Vector2(knee, swivel) != _known_turns:
		_known_pole = _pole(line.normalized(), knee, swivel)
		_known_line = line
		_known_turns = Vector2(knee, swivel)
	return _known_pole


## Goes as far toward `asked` as knee and thigh can in a tick: `most` is the radians that each may turn.
## A foot that is up is held back where the leg could not keep pace.
func follow(drop: float, twist: float, most: Vector2, foot: Foot, body_yaw: float, in_level: bool) -> void:
	var wanted := asked + Vector3(0.0, 0.0, drop)
	var followed := KNEE_FOLLOWS * sin((foot.yaw - body_yaw - own.z - twist) * Angles.RADIANS)
	followed = clampf(followed, _swivels.x, _swivels.y)
	var allowed := _within_speeds(wanted, own.y + twist, followed, most)
	# A leg that is late in reaching down to a tread must still carry its foot past the edge.
	var late := in_level and rise >= ClipTable.GRIP_HEIGHT and Vector2(wanted.x, wanted.y).length() <= -wanted.z
	line = wanted
	rise = 0.0
	if allowed.distance_to(wanted) <= ROUNDING:
		return
	var free := 0.0 if late else foot.freedom()
	var shift := Vector2(allowed.x - line.x, allowed.y - line.y) * free
	line += Vector3(shift.x, shift.y, 0.0)
	if allowed.distance_to(line) > ROUNDING:  # a planted foot cannot move along the ground, so it rises instead
		var span := allowed.length_squared()
		var upright := -sqrt(maxf(span - line.x * line.x - line.y * line.y, span / 4.0))
		rise = maxf(lerpf(upright, allowed.z, free) - line.z, -foot.lift * free)
		line.z += rise
	if maxf(absf(shift.x), absf(shift.y)) > ROUNDING:
		foot.hold_back(Angles.turned(shift, body_yaw))


## Also takes the knee's yaw and swivel.
func _within_speeds(wanted: Vector3, new_knee: float, followed: float, most: Vector2) -> Vector3:
	var last_way := line.normalized()
	var way := wanted.normalized()
	var last_span := clampf(line.length(), SHALLOWEST * _length, _longest)
	var span := clampf(wanted.length(), SHALLOWEST * _length, _longest)
	var squares := _thigh * _thigh + _shin * _shin
	var product := 2.0 * _thigh * _shin
	var last_bend := acos((last_span * last_span - squares) / product)
	var bend := acos((span * span - squares) / product)
	# The thigh's direction, times the leg's span.
	var last_thigh := last_way * (_thigh + _shin * cos(last_bend)) + pole() * (_shin * sin(last_bend))
	var thigh := way * (_thigh + _shin * cos(bend)) + _pole(way, new_knee, followed) * (_shin * sin(bend))
	var swing := (last_thigh / last_span).distance_to(thigh / span)
	var share := 1.0 / maxf(maxf(absf(bend - last_bend) / most.x, swing / most.y), 1.0)
	if share == 1.0:
		swivel = followed
		knee = new_knee
		return way * span
	# Where the clips turn a knee too fast, the swivel takes the turn back, and gives it out later.
	swivel = lerpf(swivel + (new_knee - knee) * Angles.RADIANS * way.z, followed, share)
	knee = new_knee
	return last_way.lerp(way, share).normalized() * sqrt(squares + product * cos(lerpf(last_bend, bend, share)))


static func _pole(way: Vector3, yaw: float, turn: float) -> Vector3:
	var across := Vector2.from_angle(yaw * Angles.RADIANS)
	var forward := Vector3(across.y * way.z, across.x * way.z, -across.y * way.x - across.x * way.y).normalized()
	return forward * cos(turn) + way.cross(forward) * sin(turn)
