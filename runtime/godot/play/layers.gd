extends RefCounted
## The layers of a pose that a game has overridden.

const Followers := preload("../posing/followers.gd")
const Pack := preload("pack.gd")
const Pose := preload("../model/pose.gd")
const State := preload("../sim/state.gd")
const States := preload("../sim/states.gd")
const Status := preload("status.gd")
const Weights := preload("weights.gd")

const OTHER_LAYERS: Array[String] = ["additives", "skeletal_controls", "aiming", "left_hand"]

## By name, each a `func(pose: Pose, status: Status) -> Pose`.
var overridden: Dictionary[String, Callable] = {}

var _pack: Pack
var _followers: Followers
var _joint_count: int
var _status := Status.new()


func _init(pack: Pack) -> void:
	_pack = pack
	_followers = pack.shared(Followers)
	_joint_count = pack.tables.body.skeleton.parents.size()


static func names() -> Array[String]:
	return States.STATE_NAMES.slice(1) + OTHER_LAYERS


## Plays those that come before the additive montages.
func apply_to_body(pose: Pose, state: State) -> void:
	for name in States.STATE_NAMES.slice(1):
		if name in overridden:
			apply(name, pose, state, Weights.state_weight(state, name))
	apply("skeletal_controls", pose, state)
	apply("additives", pose, state)


## Blends the pose toward what this layer makes of it, if it is overridden. The layer sees the rig's own hierarchy.
func apply(name: String, pose: Pose, state: State, weight := 1.0) -> void:
	if weight <= 0.0 or not overridden.get(name, Callable()).is_valid():
		return
	var given := Pose.new(0)
	given.rotations = pose.rotations.slice(0, _joint_count)
	given.positions = pose.positions.slice(0, _joint_count)
	_followers.to_parents(given)
	_status.read(state, _pack)
	var result: Variant = overridden[name].call(given, _status)
	if result is Pose and result.rotations.size() == _joint_count and result.positions.size() == _joint_count:
		_followers.to_leaders(result)
		pose.blend(result, weight)
	else:
		push_error('Aimstride: the "%s" layer must return a pose of the same size as the one that it is given.' % name)
