extends RefCounted
## Applies montages and a weapon's moves to a pose, in place. All of a pack's characters share one.

const ClipFrames := preload("../posing/sample.gd")
const Frames := preload("frames.gd")
const Handling := preload("../sim/handling.gd")
const Montage := preload("../sim/montage.gd")
const MontageClips := preload("montage_clips.gd")
const Pack := preload("pack.gd")
const Pose := preload("../model/pose.gd")
const Quaternions := preload("../maths/quaternions.gd")
const Skeleton := preload("../model/skeleton.gd")
const State := preload("../sim/state.gd")
const Vectors := preload("../maths/vectors.gd")

## The joints that some weapon's shot turns, and those that it moves.
var turned: PackedInt32Array
var moved: PackedInt32Array
## Seconds.
var longest_shot := 0.0

var _skeleton: Skeleton
var _moves: Array[ClipFrames]
var _clips: MontageClips
var _to_chest: PackedInt32Array
var _chest: int
# Masks: a weight by joint.
var _upper: PackedFloat64Array
var _whole: PackedFloat64Array


## A clip that plays over the pose.
class Shown:
	var clip: ClipFrames
	var frame: float
	var weight: float
	var mask: PackedFloat64Array

	func _init(own_clip: ClipFrames, own_frame: float, own_weight: float, own_mask: PackedFloat64Array) -> void:
		clip = own_clip
		frame = clampf(own_frame, 0.0, clip.rotations.size() - 1)
		weight = own_weight
		mask = own_mask


func _init(pack: Pack) -> void:
	var tables := pack.tables
	_skeleton = Skeleton.new(tables.body.skeleton.parents, tables.body.skeleton.names)
	_chest = tables.chest
	_to_chest = PackedInt32Array([0]) + _skeleton.lines_to([_chest])
	for joint in _skeleton.parents.size():
		_upper.append(float(joint in tables.upper_joints))
		_whole.append(1.0)
	for move: Dictionary in tables.moves:
		_moves.append(MontageClips.frames_of(Pose.read(move.pose)))
	_clips = pack.shared(MontageClips)
	for at in range(Handling.FIRE, tables.move_table.clips.size(), 4):
		if tables.move_table.clips[at] >= 0:
			turned += _moves[tables.move_table.clips[at]].turning
			moved += _moves[tables.move_table.clips[at]].shifting
			longest_shot = maxf(longest_shot, tables.move_table.seconds[tables.move_table.clips[at]])


## What takes the hands off the weapon, topmost first. Each weight is its share of the upper body.
func covering(state: State, handled: bool) -> Array[Shown]:
	var shown := _playing(state, "upper_body")
	shown.reverse()
	var left := 1.0
	for each in shown:
		if not is_same(each.mask, _upper):
			var most: float = Array(each.mask).max()
			each.weight *= most
			for joint in each.mask.size() if most else 0:
				each.mask[joint] /= most
		each.weight *= left
		left -= each.weight
	for move in state.handling.moves(state.now) if handled else PackedVector3Array():
		if move.z > 0.0 and move.x >= 0.0:
			var clip := _moves[int(move.x)]
			shown.append(Shown.new(clip, move.y * (clip.rotations.size() - 1), move.z * left, _upper))
	return shown


## Plays what `covering` gave, with its weights times `scale`, and turns the chest toward where each clip has it.
func upper_body(pose: Pose, shown: Array[Shown], scale: float) -> void:
	var total := 1.0
	for each in shown:
		total -= each.weight * scale
	total = maxf(total, 0.0)
	for number in range(shown.size() - 1, -1, -1):
		var each := shown[number]
		total += each.weight * scale
		var weight := each.weight * scale / maxf(total, Vectors.TINY)
		var row: Array[Quaternion] = each.clip.rotations[int(each.frame)]
		var change: Array[Quaternion] = each.clip.changes[int(each.frame)]
		var facing := Quaternion.IDENTITY
		for joint in _to_chest:
			facing *= row[joint] + change[joint] * (each.frame - int(each.frame))
		var chest := pose.rotations[Frames.CHEST]
		pose.rotations[Frames.CHEST] = Quaternions.nlerp(chest, facing.normalized(), weight * each.mask[_chest])
		_blend(pose, each.clip, each.frame, each.mask, weight)


## Add the last two shots' moves.
func shots(pose: Pose, state: State, now: float) -> void:
	var handling := state.handling
	for number in 2:
		var weight := handling.shot_weight(number, state.rules, now)
		if weight and handling.shots[number] >= 0:
			var clip := _moves[handling.shots[number]]
			var progress := (now - handling.shot_at[number]) / state.rules.move_seconds[handling.shots[number]]
			_add(pose, clip, maxf(progress, 0.0) * (clip.rotations.size() - 1), _upper, weight)


func additive(pose: Pose, state: State) -> void:
	for each in _playing(state, "additive"):
		_add(pose, each.clip, each.frame, each.mask, each.weight)


func full_body(pose: Pose, state: State) -> void:
	for each in _playing(state, "full_body"):
		_blend(pose, each.clip, each.frame, each.mask, each.weight)


func _playing(state: State, slot: String) -> Array[Shown]:
	var shown: Array[Shown]
	for montage in state.montages:
		var weight := montage.weight_at(state.now)
		if montage.slot == slot and weight:
			var frame := (state.now - montage.start) * montage.rate * _clips.rate(montage.clip)
			shown.append(Shown.new(_clips.clip(montage.clip), frame, weight, _mask(montage)))
	return shown


func _blend(pose: Pose, clip: ClipFrames, frame: float, mask: PackedFloat64Array, weight: float) -> void:
	var rotations := pose.rotations
	var positions := pose.positions
	var share := frame - int(frame)
	var row: Array[Quaternion] = clip.rotations[int(frame)]
	var change: Array[Quaternion] = clip.changes[int(frame)]
	var here := clip.positions[int(frame)]
	var following := clip.positions[int(frame) + 1]
	for joint in mask.size():
		var part := mask[joint] * weight
		if part:
			var own := rotations[joint]
			var shown := (row[joint] + change[joint] * share).normalized()
			rotations[joint] = (own * (1.0 - part) + shown * (part if own.dot(shown) >= 0.0 else -part)).normalized()
			positions[joint] = positions[joint].lerp(here[joint].lerp(following[joint], share), part)


## In local space, as the difference from the clip's first frame.
func _add(pose: Pose, clip: ClipFrames, frame: float, mask: PackedFloat64Array, weight: float) -> void:
	var rotations := pose.rotations
	var share := frame - int(frame)
	var first: Array[Quaternion] = clip.rotations[0]
	var row: Array[Quaternion] = clip.rotations[int(frame)]
	var change: Array[Quaternion] = clip.changes[int(frame)]
	for joint in clip.turning:
		var turn := (first[joint].inverse() * (row[joint] + change[joint] * share)).normalized()
		var part := mask[joint] * weight
		rotations[joint] *= turn if part == 1.0 else Quaternions.nlerp(Quaternion.IDENTITY, turn, part)
	for joint in clip.shifting:
		var shown := clip.positions[int(frame)][joint].lerp(clip.positions[int(frame) + 1][joint], share)
		pose.positions[joint] += (shown - clip.positions[0][joint]) * (mask[joint] * weight)


func _mask(montage: Montage) -> PackedFloat64Array:
	if not montage.mask:
		return _upper if montage.slot == "upper_body" else _whole
	var mask := PackedFloat64Array()
	mask.resize(_whole.size())
	var branches := montage.mask.map(func(each: Array) -> Array: return [_skeleton.names.find(each[0]), each[1]])
	branches.sort()
	for branch: Array in branches:
		for joint in _skeleton.subtree(branch[0]):
			mask[joint] = branch[1]
	return mask
