extends RefCounted
## Two-bone IK on one leg of one pose. Its knee folds about its own hinge, so no blend can bend it backward.

const Body := preload("../model/body.gd")
const Pose := preload("../model/pose.gd")
const Quaternions := preload("../maths/quaternions.gd")
const TwoBone := preload("two_bone.gd")

var _rotations: Array[Quaternion]
var _positions: PackedVector3Array
var _thigh: int
var _shin: int
var _foot: int
## The twist bones that lie between those.
var _above_knee: PackedInt32Array
var _below_knee: PackedInt32Array
var _hinge: Vector3


## `hinge` is the knee's axis in the thigh's frame. A positive turn about it folds the leg.
func _init(body: Body, limb: Body.Limb, hinge: Vector3, pose: Pose) -> void:
	var line := body.skeleton.lines_to([limb.end])
	_rotations = pose.rotations
	_positions = pose.positions
	_thigh = limb.upper
	_shin = limb.lower
	_foot = limb.end
	_above_knee = line.slice(line.find(_thigh) + 1, line.find(_shin))
	_below_knee = line.slice(line.find(_shin) + 1, -1)
	_hinge = hinge.normalized()


## Turn the leg so that it runs along `line` from hip to ankle, with its foot turned as `sole`. These are in model
## space, as `pelvis` is: the rotation of the thigh's parent.
##
## The knee points to `pole`. `weight` blends from the leg as it is.
func solve(pelvis: Quaternion, line: Vector3, sole: Quaternion, pole: Vector3, weight: float) -> void:
	var thigh := pelvis * _rotations[_thigh]
	var hinge := (thigh * _hinge).normalized()
	var upper := Vector3.ZERO
	var over_knee := thigh
	for joint in _above_knee:
		upper += over_knee * _positions[joint]
		over_knee *= _rotations[joint]
	upper += over_knee * _positions[_shin]
	var shin := over_knee * _rotations[_shin]
	var lower := Vector3.ZERO
	var over_ankle := shin
	for joint in _below_knee:
		lower += over_ankle * _positions[joint]
		over_ankle *= _rotations[joint]
	lower += over_ankle * _positions[_foot]

	var longest := maxf((upper + lower).length(), Body.STRAIGHTEST * (upper.length() + lower.length()))
	var turns := TwoBone.solve(upper, lower, line.limit_length(longest), (upper + lower).cross(hinge), pole)
	var swing := turns[0]
	var fold := turns[1]
	if weight < 1.0:
		swing = Quaternions.nlerp(Quaternion.IDENTITY, swing, weight)
		fold = Quaternions.nlerp(Quaternion.IDENTITY, fold, weight)
		sole = Quaternions.nlerp(over_ankle * _rotations[_foot], sole, weight)
	_rotations[_thigh] = pelvis.inverse() * swing * thigh
	_rotations[_shin] = (swing * over_knee).inverse() * fold * shin
	_rotations[_foot] = (fold * over_ankle).inverse() * sole
