extends RefCounted
## The stages of a pose, in order: clips, the upper body's montages, posture and legs, additives, aim, support hand.

const AimTables := preload("../posing/aim/tables.gd")
const Aimer := preload("../posing/aim/offset.gd")
const Angles := preload("../maths/angles.gd")
const ArmSwing := preload("arm_swing.gd")
const BasePose := preload("base_pose.gd")
const Followers := preload("../posing/followers.gd")
const Frames := preload("frames.gd")
const GroundState := preload("../sim/ground/body.gd")
const InLevel := preload("in_level.gd")
const Inputs := preload("../sim/inputs.gd")
const Layers := preload("layers.gd")
const LayerWeights := preload("layer_weights.gd")
const MontagePlayer := preload("montages.gd")
const Pack := preload("pack.gd")
const Packing := preload("../maths/packing.gd")
const Pose := preload("../model/pose.gd")
const Posture := preload("posture.gd")
const State := preload("../sim/state.gd")
const WeaponView := preload("../weapons/view.gd")

## To be called in order, after `begin`.
var steps: Array[Callable] = [_apply_clips, _apply_body, _apply_aim]
## It is written over by each call.
var pose: Pose
## Null in a pack with no aim grids.
var aimer: Aimer
## Set when joints other than those in `pose.turned` and `pose.moved` may have changed. Its reader clears it.
var renewed := true
## The game's own layers, or null.
var overrides: Layers:
	set(value):
		overrides = value
		_replaced = value.overridden if value else {}
		_posture.leg_ik = "skeletal_controls" not in _replaced

var _layers: LayerWeights
var _base: BasePose
var _arm_swing: ArmSwing
var _montages: MontagePlayer
var _posture: Posture
var _leg_length: float
## By name, the layers that the game plays instead.
var _replaced := {}
# What is being posed. Parts of the state are kept to hand.
var _state: State
var _turn: State.TurnState
var _weapons: State.WeaponState
var _handling: State.Handling
var _settings: State.Rules.PlaySettings
var _covering: Array[MontagePlayer.Shown]
var _cover: float
var _handled: bool
var _aimed: Vector2


func _init(pack: Pack) -> void:
	_layers = LayerWeights.new(pack)
	pose = Pose.new(pack.shared(Frames).joint_count + Frames.EXTRA)
	_posture = Posture.new(pack, pose, _layers)
	_montages = pack.shared(MontagePlayer)
	var followers: Followers = pack.shared(Followers)
	var turned := _posture.turned + _montages.turned + followers.joints
	var moved := _posture.moved + _montages.moved + followers.joints
	if pack.tables.arm_swing:
		_arm_swing = pack.shared(ArmSwing)
		turned += _arm_swing.joints
	if pack.tables.aim:
		var tables: AimTables = pack.shared(AimTables)
		aimer = Aimer.new(tables, pose)
		turned += tables.joints.slice(1)
		for joint in tables.placed:
			moved.append(tables.joints[joint])
	_base = BasePose.new(pack, pose, _layers, turned, moved)
	_leg_length = pack.tables.body.leg_length


## Takes each upper-body layer's weight, until the next call.
func set_layers(weights: PackedFloat64Array) -> void:
	if _layers.update(weights) and aimer:
		aimer.set_mix(_layers.grids)


## Takes what the stages are to pose. `cover` scales the weights of `covering`. The barrel is corrected and the support
## hand placed only if it is 0. Without `handled`, the weapon's shots and its lag are left out.
func begin(state: State, covering: Array[MontagePlayer.Shown], cover: float, handled: bool) -> void:
	if state != _state:
		_state = state
		_turn = state.turn
		_weapons = state.weapons
		_handling = state.handling
		_settings = state.rules.techniques
	_covering = covering
	_cover = cover
	_handled = handled


## Call this after changing joints that the stages do not, so that the next pose writes them all.
func forget() -> void:
	_base.forget()
	renewed = true


func _apply_clips() -> void:
	if _base.sample(_state.clip_mix, _state.locomotion.idle_phase, _weapons.time, "additives" not in _replaced):
		renewed = true
	if _arm_swing and _layers.arm_swing:
		_arm_swing.apply(pose, _state, _layers.arm_swing)
	if _cover and _covering:
		_montages.upper_body(pose, _covering, _cover)
		forget()


func _apply_body() -> void:
	var body_yaw := _state.yaw - _turn.held - _turn.easing
	_aimed = _shown_aim(body_yaw)
	_posture.apply(_state, body_yaw, Vector2.ZERO if "aiming" in _replaced else _aimed * _layers.gridless)
	if overrides:
		overrides.apply_to_body(pose, _state)
	if _handled and _weapons.time < _handling.shot_at[0] + _montages.longest_shot and _settings.kick:
		_montages.shots(pose, _state, _weapons.time)
	if _state.montages:
		_montages.additive(pose, _state)
		forget()


func _apply_aim() -> void:
	if aimer and aimer.grids and "aiming" not in _replaced:
		_aim(_state, _aimed, _cover == 0.0)
	if overrides:
		overrides.apply("aiming", pose, _state)
		overrides.apply("left_hand", pose, _state)
		forget()
		if aimer:
			aimer.read()


## Against the legs, with the camera's recoil and the weapon's lag.
func _shown_aim(body_yaw: float) -> Vector2:
	var added := _state.camera_recoil() + (_handling.lag if _handled else Vector2.ZERO)
	var yaw := _state.yaw + added.x
	var pitch := _state.pitch + added.y
	var view := _settings.remote_view
	if view != "off":
		var bits := 8 if view == "byte" else 16
		yaw += Angles.wrapped(Packing.unpack(Packing.pack(yaw, bits), bits) - yaw)
		pitch += Angles.wrapped(Packing.unpack(Packing.pack(pitch, bits), bits) - pitch)
	return Vector2(yaw - body_yaw, pitch)


func _aim(state: State, aim: Vector2, ik: bool) -> void:
	var exact := float(ik and _settings.aim_correction)
	aimer.apply(aim.x, aim.y, exact, _settings.aim_blending == "triangulated", _settings.aim_space == "local")
	if exact:
		aimer.sight()
		if state.target != Inputs.NONE:
			aimer.point_at(_target(state, aim, state.rules.clip_table.aim_height))
	var kick := WeaponView.weapon_kick(_weapons) if _settings.kick else Vector4.ZERO
	if kick:
		if not _settings.muzzle_flip:
			kick.z *= 1.0 - exact * aimer.muzzled
		for number in aimer.weapons.size():
			var grid := aimer.weapons[number]
			var barrel := aimer.model.rotations[grid.carrier] * grid.barrel
			aimer.kicks[grid.weapon].apply_kick(kick * aimer.weapon_mix[number], barrel)
	var ground := state.ground
	if ground and ground.wall < 0.99 * GroundState.WEAPON_REACH * _leg_length:
		var way := Angles.direction(aim.x, aim.y)
		for number in aimer.weapons.size():
			var grid := aimer.weapons[number]
			var held := aimer.weapon_mix[number]
			InLevel.keep_from_wall(aimer.model, grid, aimer.kicks[grid.weapon], ground.wall, way, held, _leg_length)
	if ik and _settings.support_hand and "left_hand" not in _replaced:
		aimer.hold()
	aimer.write()


## The point to aim at, seen from the legs, and swung by as much as recoil has moved the aim.
static func _target(state: State, aim: Vector2, height: float) -> Vector3:
	var point := Angles.yaw_rotation(-state.body_yaw) * (state.target - state.move.position)
	var swing := Angles.aim_rotation(aim.x, aim.y) * Angles.aim_rotation(state.turn.offset, state.pitch).inverse()
	var eye := Vector3(0, 0, height)
	return swing * (point - eye) + eye
