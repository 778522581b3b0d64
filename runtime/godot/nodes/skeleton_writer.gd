extends RefCounted
## Writes the runtime's poses to a Skeleton3D, and blends from one to the next.
##
## Only bone poses are set, so a SkeletonModifier3D works on top of them, as it does on an AnimationPlayer's.

const Axes := preload("axes.gd")
const Pack := preload("../play/pack.gd")
const Pose := preload("../model/pose.gd")

const SAME_AXES := 1e-4  # the most that the vector part of a bone's change of axes may be, to count as none

## The pack's joints that the skeleton lacks.
var missing := PackedStringArray()
## Each joint's bone, or -1.
var bones := PackedInt32Array([-1])

var _skeleton: Skeleton3D
## By joint, whether it has a bone that is not in `_converted`.
var _plain := PackedByteArray([0])
var _converted: Array[Converted]
var _rotations: Array[Quaternion]
var _positions: PackedVector3Array
var _last_rotations: Array[Quaternion]
var _last_positions: PackedVector3Array
var _turned: PackedInt32Array
var _moved: PackedInt32Array
var _plain_turned: PackedInt32Array
var _plain_moved: PackedInt32Array
var _changing: Array[Converted]
var _written := 1.0


## A bone that hangs from the armature object, or whose axes or parent's axes are not those of the pack.
class Converted:
	var joint: int
	var is_top: bool
	var before: Transform3D
	var after: Quaternion


func _init(pack: Pack, skeleton: Skeleton3D) -> void:
	_skeleton = skeleton
	var table: Dictionary = pack.tables.travel.rig.skeleton
	var count: int = table.parents.size()
	var turns: PackedFloat64Array = table.rest.rotations
	var rests: Array[Quaternion] = []
	var changes: Array[Quaternion] = [Quaternion.IDENTITY]  # from each bone's axes to its joint's
	for joint in count:
		var parent: int = table.parents[joint]
		var own := Quaternion(turns[count + joint], turns[2 * count + joint], turns[3 * count + joint], turns[joint])
		rests.append((rests[parent] if joint else Axes.TO_MODEL) * own)
		if joint:
			var bone := skeleton.find_bone(table.names[joint].replace(":", "_").replace("/", "_"))
			bones.append(bone)
			if bone < 0:
				missing.append(table.names[joint])
				changes.append(Quaternion.IDENTITY)
			else:
				var rest := skeleton.get_bone_global_rest(bone).basis.get_rotation_quaternion()
				changes.append((rests[joint].inverse() * rest).normalized())
			_plain.append(int(bone >= 0 and not _convert(joint, parent, changes)))


## Make this the pose that `write` blends to.
func take(pose: Pose) -> void:
	if pose.turned != _turned or pose.moved != _moved:
		write(1.0)
		_turned = pose.turned.duplicate()
		_moved = pose.moved.duplicate()
		_plain_turned = Array(_turned).filter(_is_plain)
		_plain_moved = Array(_moved).filter(_is_plain)
		_changing = _converted.filter(_changes)
	_last_rotations = _rotations
	_last_positions = _positions
	_rotations = pose.rotations.duplicate()
	_positions = pose.positions.duplicate()
	_written = -1.0


## `share` runs from 0, at the pose before, to 1.
func write(share: float) -> void:
	if share == _written:
		return
	_written = share
	var rotations := _rotations
	var positions := _positions
	if share < 1.0 and _last_rotations:
		rotations = rotations.duplicate()
		positions = positions.duplicate()
		for joint in _turned:
			rotations[joint] = _last_rotations[joint].slerp(rotations[joint], share)
		for joint in _moved:
			positions[joint] = _last_positions[joint].lerp(positions[joint], share)
	for joint in _plain_turned:
		_skeleton.set_bone_pose_rotation(bones[joint], rotations[joint])
	for joint in _plain_moved:
		_skeleton.set_bone_pose_position(bones[joint], positions[joint])
	for each in _changing:
		var own := Transform3D(rotations[each.joint] * each.after, positions[each.joint])
		if each.is_top:
			own = Transform3D(rotations[0], positions[0]) * own
		_skeleton.set_bone_pose(bones[each.joint], each.before * own)


func _is_plain(joint: int) -> bool:
	return _plain[joint]


func _changes(each: Converted) -> bool:
	return each.joint in _turned or each.joint in _moved or (each.is_top and (0 in _turned or 0 in _moved))


func _convert(joint: int, parent: int, changes: Array[Quaternion]) -> bool:
	if parent and _is_none(changes[joint]) and _is_none(changes[parent]):
		return false
	var each := Converted.new()
	each.joint = joint
	each.is_top = parent == 0
	each.after = changes[joint]
	each.before = Transform3D(changes[parent].inverse() if parent else Axes.TO_MODEL)
	var above := _skeleton.get_bone_parent(bones[joint])
	if each.is_top and above >= 0:  # a root that the export added
		each.before = _skeleton.get_bone_global_rest(above).affine_inverse() * each.before
	_converted.append(each)
	return true


static func _is_none(turn: Quaternion) -> bool:
	return Vector3(turn.x, turn.y, turn.z).length() < SAME_AXES
