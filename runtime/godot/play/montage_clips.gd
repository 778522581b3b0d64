extends RefCounted
## The clips that montages play, each made ready when first asked for. All of a pack's characters share one.
##
## Those that fill no slot are among the pack's tables. The others are made from its source clips.

const Archive := preload("../formats/pack/archive.gd")
const ClipFrames := preload("../posing/sample.gd")
const Followers := preload("../posing/followers.gd")
const Pack := preload("pack.gd")
const Pose := preload("../model/pose.gd")
const Skeleton := preload("../model/skeleton.gd")
const Travel := preload("../posing/travel.gd")
const Vectors := preload("../maths/vectors.gd")

var _path: String
var _tables: Dictionary
var _followers: Followers
var _sources: Dictionary
var _ready: Dictionary[String, ClipFrames]


func _init(pack: Pack) -> void:
	_path = pack.path
	_tables = pack.tables
	_followers = pack.shared(Followers)


## Clips by name: the tables' if this one is among them, or else all source clips.
func among(name: Variant) -> Dictionary:
	if _tables.montages.has(name):
		return _tables.montages
	if not _sources:
		_sources = Archive.source_clips(_path)
	return _sources


func clip(name: String) -> ClipFrames:
	if name not in _ready:
		var compiled: bool = name in _tables.montages
		_ready[name] = frames_of(Pose.read(_tables.montages[name].pose) if compiled else _montage_clip(name))
	return _ready[name]


## Frames a second.
func rate(name: String) -> float:
	return among(name)[name].rate


func duration(name: String) -> float:
	return (clip(name).rotations.size() - 1) / rate(name)


static func frames_of(poses: Array[Pose]) -> ClipFrames:
	var rotations: Array[Array]
	var positions: Array[PackedVector3Array]
	for pose in poses:
		rotations.append(pose.rotations)
		positions.append(pose.positions)
	return ClipFrames.new(rotations, positions)


## In place, on the body that play blends. A damaged clip is an error, and holds the rest pose.
func _montage_clip(name: String) -> Array[Pose]:
	var skeleton := Skeleton.new(_tables.body.skeleton.parents)
	var rest := Pose.read(_tables.body.skeleton.rest)
	var source := Archive.with_arrays(_path, among(name)[name])
	if not source:
		return rest
	var poses := Pose.read(source.pose)
	var root: Dictionary = source.bake.root
	var hips: int = _tables.body.humanoid.joints.get("hips", 0)
	for frame in poses.size():
		_followers.to_leaders(poses[frame])
		var place := Vectors.read(root.positions, frame, poses.size())
		Travel.in_place(skeleton, hips, rest[0], poses[frame], place, root.yaws[frame])
	return poses
