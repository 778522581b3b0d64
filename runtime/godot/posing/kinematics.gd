extends RefCounted
## Between local and model space.

const Pose := preload("../model/pose.gd")


## Fill `model` for joint 0 and `joints`, which come each after its parent.
static func to_model(parents: PackedInt32Array, joints: PackedInt32Array, pose: Pose, model: Pose) -> void:
	var rotations := model.rotations
	var positions := model.positions
	var turns := pose.rotations
	var offsets := pose.positions
	rotations[0] = turns[0]
	positions[0] = offsets[0]
	for joint in joints:
		var parent := parents[joint]
		var above := rotations[parent]
		rotations[joint] = above * turns[joint]
		positions[joint] = positions[parent] + above * offsets[joint]


## Fill `pose` for these joints, none of which is joint 0.
static func to_local(parents: PackedInt32Array, joints: PackedInt32Array, model: Pose, pose: Pose) -> void:
	var rotations := model.rotations
	var positions := model.positions
	for joint in joints:
		var undo := rotations[parents[joint]].inverse()
		pose.rotations[joint] = (undo * rotations[joint]).normalized()
		pose.positions[joint] = undo * (positions[joint] - positions[parents[joint]])


## Turn joints as one rigid piece about the point `pivot`, and then move them by `shift`.
static func turn_joints(
	model: Pose, joints: PackedInt32Array, turn: Quaternion, pivot: Vector3, shift := Vector3.ZERO
) -> void:
	var rotations := model.rotations
	var positions := model.positions
	var place := pivot + shift
	for joint in joints:
		positions[joint] = place + turn * (positions[joint] - pivot)
		rotations[joint] = turn * rotations[joint]
