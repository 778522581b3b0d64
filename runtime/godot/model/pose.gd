extends RefCounted
## A rotation and a position for each joint: relative to its parent, or where it is called `model`, in model space.

const Pose := preload("pose.gd")
const Quaternions := preload("../maths/quaternions.gd")
const Vectors := preload("../maths/vectors.gd")

var rotations: Array[Quaternion]
var positions: PackedVector3Array
## In a simulation's pose, the joints whose rotation may have changed since it was last asked for.
var turned: PackedInt32Array
## Likewise, for positions.
var moved: PackedInt32Array


func _init(joint_count: int) -> void:
	rotations.resize(joint_count)
	positions.resize(joint_count)


## Each frame of a pose in a pack.
static func read(table: Dictionary) -> Array[Pose]:
	var joint_count: int = table.rotations_shape[1]
	var count: int = table.rotations_shape[2]
	var turns: PackedFloat64Array = table.rotations
	var places: PackedFloat64Array = table.positions
	var poses: Array[Pose]
	for frame in count:
		var pose := Pose.new(joint_count)
		for joint in joint_count:
			pose.rotations[joint] = Quaternions.read(turns, joint * count + frame, joint_count * count)
			pose.positions[joint] = Vectors.read(places, joint * count + frame, joint_count * count)
		poses.append(pose)
	return poses


## Goes this share of the way to another pose, in the joints that that has.
func blend(other: Pose, weight: float) -> void:
	var turns := other.rotations
	var places := other.positions
	for joint in turns.size():
		var own := rotations[joint]
		var turn := turns[joint]
		rotations[joint] = (own * (1.0 - weight) + turn * (weight if own.dot(turn) >= 0.0 else -weight)).normalized()
		positions[joint] = positions[joint].lerp(places[joint], weight)
