extends RefCounted
## Joints that move with a limb, but that the rig hangs elsewhere: helper bones, and hands or feet under the root.
##
## They are posed as children of the joints that they move with, their leaders, and then given back to their parents.

const Kinematics := preload("kinematics.gd")
const Pack := preload("../play/pack.gd")
const Pose := preload("../model/pose.gd")
const Quaternions := preload("../maths/quaternions.gd")
const Skeleton := preload("../model/skeleton.gd")
const Vectors := preload("../maths/vectors.gd")

var joints: PackedInt32Array

var _leaders: PackedInt32Array
var _parents: PackedInt32Array
## The joints whose model space each change of hierarchy needs.
var _for_parents: PackedInt32Array
var _for_leaders: PackedInt32Array
var _helpers: Array
var _model: Pose


func _init(pack: Pack) -> void:
	var rehung := Skeleton.new(pack.tables.body.skeleton.parents)
	var rig := Skeleton.new(pack.tables.travel.rig.skeleton.parents)
	_leaders = rehung.parents
	_parents = rig.parents
	_helpers = pack.tables.travel.rig.followers
	_model = Pose.new(_parents.size())
	for joint in _parents.size():
		if _parents[joint] != _leaders[joint]:
			joints.append(joint)
			_for_parents.append_array([joint, _parents[joint]])
			_for_leaders.append_array([joint, _leaders[joint]])
	_for_parents = rehung.lines_to(_for_parents)
	_for_leaders = rig.lines_to(_for_leaders)


## Change `pose` to the rig's own hierarchy.
func to_parents(pose: Pose) -> void:
	Kinematics.to_model(_leaders, _for_parents, pose, _model)
	Kinematics.to_local(_parents, joints, _model, pose)


## Change it from that hierarchy, and put helper bones at their offsets.
func to_leaders(pose: Pose) -> void:
	Kinematics.to_model(_parents, _for_leaders, pose, _model)
	Kinematics.to_local(_leaders, joints, _model, pose)
	for helper: Dictionary in _helpers:
		pose.positions[int(helper.joint)] = Vectors.read(helper.position, 0, 1)
		if helper.rotation != null:
			pose.rotations[int(helper.joint)] = Quaternions.read(helper.rotation, 0, 1)
