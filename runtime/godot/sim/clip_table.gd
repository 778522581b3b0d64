extends RefCounted
## What the deciding half knows about the clips: curves and foot tracks, but no bones. All sets share one flat table.

const Angles := preload("../maths/angles.gd")
const CurveTable := preload("parts/curve_table.gd")
const Pack := preload("../play/pack.gd")

const NO_CLIP := -1
const GRIP_HEIGHT := 0.013  # metres of lift under which a foot is down
const FREE_HEIGHT := 0.024  # and over which it is free
const FASTEST_WALK := 2.4  # m/s, for a leg of 1 m
const STATES := 11
const GAITS := 4
# A frame of `legs`: the hips' centre, their yaw, reach and rise, the pelvis, the two ankles from their footprints, for
# each leg its span with the yaws of its knee and foot, and both ankles' flexion. These are the columns in the pack.
const LEG_COLUMNS: Array[Vector3i] = [
	Vector3i(0, 3, 6),
	Vector3i(1, 4, 7),
	Vector3i(2, 5, 8),
	Vector3i(9, 11, 13),
	Vector3i(10, 12, 14),
	Vector3i(15, 17, 19),
	Vector3i(16, 18, 20),
	Vector3i(21, 22, 22),
]
const LEG_ROW := 8
const LEG_WIDTH := 23  # of a row in the pack

# One value a clip.
var first: PackedInt64Array
var rate: PackedFloat64Array
var duration: PackedFloat64Array
var loops: PackedByteArray
var is_cycle: PackedByteArray
var is_idle: PackedByteArray
var is_crouched: PackedByteArray
var speed: PackedFloat64Array
var direction: PackedFloat64Array
var entry: PackedFloat64Array
var zero: PackedFloat64Array
var exit: PackedFloat64Array
var longest: PackedFloat64Array  # the most that its strides may be scaled by
var has_phase: PackedByteArray
var mirror: PackedInt64Array
var way := PackedVector2Array()  # its direction as a vector
var stance := PackedVector2Array()  # two a clip: left, then right

# By frame. A last frame is repeated, so that each has one after it.
var progress: CurveTable
var phase: CurveTable
var feet := PackedVector4Array()  # two a frame: each footprint's x, y, yaw and lift
var disable_ik: PackedFloat64Array
var touchdowns := PackedVector3Array()  # two a frame: the foot's x and y when it is next down, and the frames till then
var legs := PackedVector3Array()

# By set. The last set is "nothing linked".
var clips: PackedInt64Array
var has_side: PackedByteArray
var pushes: PackedByteArray  # whether leg IK can make a jump's push and tuck
var recovery: PackedInt64Array
var upper_body: PackedInt64Array
var layer_count: int

var leg_length: float
var leg_bones: PackedFloat64Array  # thigh and shin; zeros for a body that leg IK cannot serve
var aim_height: float
var hip_aim: float  # the share of the yaw offset that the pelvis takes


func _init(pack: Pack) -> void:
	var table: Dictionary = pack.tables.clip_table
	for key: String in table:
		if not key in ["stance", "progress", "phase", "feet", "touchdowns", "legs"]:
			set(key, table[key])
	progress = CurveTable.new(table.progress, first, rate)
	phase = CurveTable.new(table.phase, first, rate)
	var count := first.size()
	for clip in count:
		way.append(Angles.ground_direction(direction[clip]))
		for side in 2:
			stance.append(Vector2(table.stance[side * count + clip], table.stance[(2 + side) * count + clip]))
	_read_frames(table.feet, table.touchdowns, table.legs, table.progress.size())


## The clip in a slot. `variant` is a direction, or a kind of turn.
func clip_of(linked: int, state: int, gait: int, variant: int) -> int:
	return clips[((linked * STATES + state) * GAITS + gait) * 4 + variant]


## The fractional row in the tables of frames.
func frame(clip: int, time: float) -> float:
	return first[clip] + time * rate[clip]


## The time taken round a loop, or else held at the clip's end.
func within(clip: int, time: float) -> float:
	var seconds := duration[clip]
	return time - seconds * floorf(time / seconds) if loops[clip] else minf(time, seconds)


## Idles run on the clock, so that the legs and the upper body stay together in one.
func idle_time(clip: int, idle_phase: float, now: float) -> float:
	return within(clip, now + idle_phase * duration[clip])


## A footprint's x, y, yaw and lift at a fractional frame, seen from the character.
func foot_at(at: float, side: int) -> Vector4:
	var row := int(at)
	return feet[2 * row + side].lerp(feet[2 * row + side + 2], at - row)


func disable_ik_at(at: float) -> float:
	var row := int(at)
	return lerpf(disable_ik[row], disable_ik[row + 1], at - row)


func _read_frames(prints: PackedFloat64Array, downs: PackedFloat64Array, rows: PackedFloat64Array, count: int) -> void:
	disable_ik = prints.slice(8 * count)
	disable_ik.append(disable_ik[-1])
	for each in count + 1:
		var row := mini(each, count - 1)
		for at: int in [row, count + row]:
			feet.append(Vector4(prints[at], prints[at + 2 * count], prints[at + 4 * count], prints[at + 6 * count]))
			touchdowns.append(Vector3(downs[at + 2 * count], downs[at + 4 * count], downs[at]))
		var start := LEG_WIDTH * row
		for columns in LEG_COLUMNS:
			legs.append(Vector3(rows[start + columns.x], rows[start + columns.y], rows[start + columns.z]))
