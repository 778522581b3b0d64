extends RefCounted
## The pose that the clips alone give: the playing clip, inertialization, landing recovery and the upper body.

const ClipMix := preload("../sim/clip_mix.gd")
const ClipTable := preload("../sim/clip_table.gd")
const Frames := preload("frames.gd")
const JointGroup := preload("joint_group.gd")
const LayerWeights := preload("layer_weights.gd")
const Pack := preload("pack.gd")
const Pose := preload("../model/pose.gd")

var _pose: Pose
var _table: ClipTable
var _frames: Frames
var _layers: LayerWeights
var _upper: JointGroup
var _lower: JointGroup
var _posed_rotations: PackedInt32Array
var _posed_positions: PackedInt32Array
# What the upper body blends.
var _upper_clips: PackedInt64Array
var _upper_frames: PackedFloat64Array
var _upper_weights: PackedFloat64Array


## `pose` has the extra joints of `Frames`. Later stages change the `posed` joints in place, so each sample writes them.
func _init(
	pack: Pack, pose: Pose, layers: LayerWeights, posed_rotations: PackedInt32Array, posed_positions: PackedInt32Array
) -> void:
	var count := pose.rotations.size()
	var upper := Array(pack.tables.upper_joints) + [count + Frames.CHEST]
	_pose = pose
	_layers = layers
	_table = pack.shared(ClipTable)
	_frames = pack.shared(Frames)
	_posed_rotations = posed_rotations + PackedInt32Array([count + Frames.CHEST])
	_posed_positions = posed_positions
	_upper = JointGroup.new(upper, _frames, pose)
	_lower = JointGroup.new(range(count).filter(func(joint: int) -> bool: return joint not in upper), _frames, pose)
	_lower.choose(_frames.turning + _posed_rotations, _frames.shifting + _posed_positions)


## Have the next sample write every joint, since more than the posed ones were changed.
func forget() -> void:
	_upper.stale = true
	_lower.stale = true


## Returns whether joints other than those in the pose's `turned` and `moved` may have changed.
func sample(mix: ClipMix, idle_phase: float, now: float, recovery: bool) -> bool:
	var frames := mix.frames
	var weights := mix.weights
	var count := mix.count if recovery else mix.shown
	var whole := _lower.sample(frames, weights, count)

	var clips := _layers.clips
	var own := clips.size()
	var free := 1.0 - _layers.held
	if free > 1e-6:
		clips = clips + mix.clips.slice(0, count)
	if clips != _upper_clips:
		_choose_upper(clips)
	for number in own:
		_upper_frames[number] = _table.frame(clips[number], _table.idle_time(clips[number], idle_phase, now))
		_upper_weights[number] = _layers.clip_weights[number]
	for number in clips.size() - own:
		_upper_frames[own + number] = frames[number]
		_upper_weights[own + number] = weights[number] * free
	return _upper.sample(_upper_frames, _upper_weights, clips.size()) or whole


func _choose_upper(clips: PackedInt64Array) -> void:
	var turning := _posed_rotations.duplicate()
	var shifting := _posed_positions.duplicate()
	_frames.find_changing(clips, turning, shifting)
	_upper.choose(turning, shifting)
	_upper_clips = clips.duplicate()
	_upper_frames.resize(clips.size())
	_upper_weights.resize(clips.size())
	_pose.turned = _real(_lower.turned + _upper.turned)
	_pose.moved = _real(_lower.moved + _upper.moved)


func _real(joints: PackedInt32Array) -> PackedInt32Array:
	joints.sort()
	return joints.slice(0, joints.bsearch(_frames.joint_count))
