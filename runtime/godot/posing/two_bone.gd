extends RefCounted
## Analytic IK for one arm or leg of one model-space pose.

const Body := preload("../model/body.gd")
const Pose := preload("../model/pose.gd")
const Quaternions := preload("../maths/quaternions.gd")
const Vectors := preload("../maths/vectors.gd")

## A middle joint nearer than this share of the bone to the limb's line shows no bend direction.
const STRAIGHT := 1e-3

var upper: int
var lower: int
var end: int
var on_collar: PackedInt32Array

var _on_upper: PackedInt32Array
var _on_lower: PackedInt32Array
var _on_end: PackedInt32Array
var _rotations: Array[Quaternion]
var _positions: PackedVector3Array


func _init(limb: Body.Limb, model: Pose) -> void:
	upper = limb.upper
	lower = limb.lower
	end = limb.end
	on_collar = limb.on_collar
	_on_upper = limb.on_upper.slice(1)
	_on_lower = limb.on_lower.slice(1)
	_on_end = limb.on_end.slice(1)
	_rotations = model.rotations
	_positions = model.positions


## The model-space turns after which these two bones add up to `goal`, or come nearest to it.
##
## The middle joint is a hinge that folds toward `bend`. It ends up pointing to `pole`; without one, the limb swings by
## the shortest arc.
static func solve(
	first: Vector3, second: Vector3, goal: Vector3, bend: Vector3, pole := Vector3.ZERO
) -> Array[Quaternion]:
	var line := (first + second).normalized()
	var hinge := line.cross(bend).normalized()
	if not hinge:
		hinge = Vectors.perpendicular(line)
	var swing := (
		Quaternion(Basis.looking_at(goal, goal.cross(pole)) * Basis.looking_at(line, hinge).transposed())
		if pole
		else Quaternions.between(line, goal)
	)
	# The bones in the plane that they fold in. What lies along the hinge does not fold.
	var near := Vector2(first.dot(line), first.dot(hinge.cross(line)))
	var far := Vector2(second.dot(line), -near.y)
	var span := clampf(goal.length(), absf(near.length() - far.length()), near.length() + far.length())
	var along := (span * span + near.length_squared() - far.length_squared()) / maxf(2.0 * span, Vectors.TINY)
	var out := sqrt(maxf(near.length_squared() - along * along, 0.0))
	return [
		swing * Quaternion(hinge, near.angle_to(Vector2(along, out))),
		swing * Quaternion(hinge, far.angle_to(Vector2(span - along, -out)))
	]


## Bring the limb's end to `target`, turned to `rotation`. The limb swings by the shortest arc.
##
## `bend` is the way that the middle joint goes if the limb is straight.
func reach(target: Vector3, rotation: Quaternion, bend: Vector3) -> void:
	var root := _positions[upper]
	var first := _positions[lower] - root
	var second := _positions[end] - _positions[lower]
	var outward := first.slide((first + second).normalized())
	var turns := solve(first, second, target - root, outward if outward.length() > STRAIGHT * first.length() else bend)
	var turn := turns[0]
	var middle := root + turn * first
	if _on_upper:
		_carry(_on_upper, turn, root, root)
	_rotations[upper] = turn * _rotations[upper]
	turn = turns[1]
	var tip := middle + turn * second
	if _on_lower:
		_carry(_on_lower, turn, _positions[lower], middle)
	_rotations[lower] = turn * _rotations[lower]
	_positions[lower] = middle
	if _on_end:
		_carry(_on_end, rotation * _rotations[end].inverse(), _positions[end], tip)
	_rotations[end] = rotation
	_positions[end] = tip


func _carry(joints: PackedInt32Array, turn: Quaternion, from: Vector3, to: Vector3) -> void:
	for joint in joints:
		_positions[joint] = to + turn * (_positions[joint] - from)
		_rotations[joint] = turn * _rotations[joint]
