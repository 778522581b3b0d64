extends "turns.gd"
## Poses one character's states, and keeps the last result.

const Angles := preload("../maths/angles.gd")
const Composer := preload("compose.gd")
const Kinematics := preload("../posing/kinematics.gd")
const Pack := preload("pack.gd")
const Pose := preload("../model/pose.gd")
const Skeleton := preload("../model/skeleton.gd")
const State := preload("../sim/step.gd")

var _composer: Composer
var _stages: Composer.Stages
var _skeleton: Skeleton
var _all: PackedInt32Array
## Shares the composer's arrays.
var _shown := Pose.new(0)
var _model: Pose
var _modelled := false
var _was_renewed := false
var _version := -1
var _state: State


func _init(pack: Pack) -> void:
	_composer = Composer.new(pack)
	_stages = _composer.stages
	_skeleton = Skeleton.new(pack.tables.travel.rig.skeleton.parents)
	_all = range(_skeleton.parents.size())
	_model = Pose.new(_all.size())
	_shown.rotations = _stages.pose.rotations
	_shown.positions = _stages.pose.positions


func override(layers: Composer.Stages.Layers) -> void:
	_stages.overrides = layers if layers and layers.overridden else null


## Pose a state for the methods below, unless the last call had this `version`. A negative one is never kept.
func compose(state: State, version := -1, handled := true) -> void:
	begin(state, version, handled)
	if left:
		finish()


## Only starts that.
func begin(state: State, version: int, handled: bool) -> void:
	if version != _version or version < 0:
		_version = version
		_state = state
		_modelled = false
		start(_composer.begin(state, handled))


func pose() -> Pose:
	var renewed := _stages.renewed
	if renewed or _was_renewed:  # the lists change only with a renewal
		_shown.turned = _all if renewed else _stages.pose.turned
		_shown.moved = _all if renewed else _stages.pose.moved
		_stages.renewed = false
		_was_renewed = renewed
	return _shown


func model_pose() -> Pose:
	if not _modelled:
		_modelled = true
		Kinematics.to_model(_skeleton.parents, _skeleton.order, _shown, _model)
	return _model


func muzzle() -> PackedVector3Array:
	var aimer := _stages.aimer
	if not (aimer and aimer.grids):
		return []
	var turn := Angles.yaw_rotation(_state.body_yaw)
	return [turn * aimer.muzzle() + _state.move.position, turn * aimer.barrel()]
