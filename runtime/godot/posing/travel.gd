extends RefCounted
## Takes travel out of a pose.

const Angles := preload("../maths/angles.gd")
const Kinematics := preload("kinematics.gd")
const Pose := preload("../model/pose.gd")
const Skeleton := preload("../model/skeleton.gd")


## Changes the pose to be as seen from a root track at this `place` and `yaw`, with all above the hips at `rest`.
static func in_place(skeleton: Skeleton, hips: int, rest: Pose, pose: Pose, place: Vector3, yaw: float) -> void:
	var model := Pose.new(skeleton.parents.size())
	Kinematics.to_model(skeleton.parents, skeleton.order, pose, model)
	Kinematics.turn_joints(model, skeleton.subtree(0), Angles.yaw_rotation(-yaw), place, -place)
	if hips:
		Kinematics.to_model(skeleton.parents, skeleton.lines_to([skeleton.parents[hips]]), rest, model)
	Kinematics.to_local(skeleton.parents, skeleton.order, model, pose)
	pose.rotations[0] = model.rotations[0]
	pose.positions[0] = model.positions[0]
