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


## `cover` scales the weights of `covering`. The barrel is corrected and the support hand placed only if it is 0.
##
## Without `handled`, the weapon's shots and its lag are left out.
func apply(state: State, covering: Array[MontagePlayer.Shown], cover: float, handled: bool) -> void:
	var now := state.weapons.time
	var body_yaw := state.body_yaw
	if _base.sample(state.clip_mix, state.locomotion.idle_phase, now, "additives" not in _replaced):
		renewed = true
	if _arm_swing and _layers.arm_swing:
		_arm_swing.apply(pose, state, _layers.arm_swing)
	if cover and covering:
		_montages.upper_body(pose, covering, cover)
		forget()

	var aim := _shown_aim(state, body_yaw, handled)
	var aims := "aiming" not in _replaced
	_posture.apply(state, body_yaw, aim * _layers.gridless if aims else Vector2.ZERO)
	if overrides:
		overrides.apply_to_body(pose, state)
	if handled and now < state.handling.shot_at[0] + _montages.longest_shot and state.rules.techniques.kick:
		_montages.shots(pose, state, now)
	if state.montages:
		_montages.additive(pose, state)
		forget()
	if aims and aimer and aimer.grids:
		_aim(state, aim, cover == 0.0)
	if overrides:
		overrides.apply("aiming", pose, state)
		overrides.apply("left_hand", pose, state)
		forget()
		if aimer:
			aimer.read()


## Call this after changing joints that the stages do not, so that the next pose writes them all.
func forget() -> void:
	_base.forget()
	renewed = true


## Against the legs, with the camera's recoil and the weapon's lag.
func _shown_aim(state: State, body_yaw: float, handled: bool) -> Vector2:
	var added := state.camera_recoil() + (state.handling.lag if handled else Vector2.ZERO)
	var yaw := state.yaw + added.x
	var pitch := state.pitch + added.y
	var view := state.rules.techniques.remote_view
	if view != "off":
		var bits := 8 if view == "byte" else 16
		yaw += Angles.wrapped(Packing.unpack(Packing.pack(yaw, bits), bits) - yaw)
		pitch += Angles.wrapped(Packing.unpack(Packing.pack(pitch, bits), bits) - pitch)
	return Vector2(yaw - body_yaw, pitch)


func _aim(state: State, aim: Vector2, ik: bool) -> void:
	var settings := state.rules.techniques
	var exact := float(ik and settings.aim_correction)
	aimer.apply(aim.x, aim.y, exact, settings.aim_blending == "triangulated", settings.aim_space == "local")
	if exact:
		aimer.sight()
		if state.target != Inputs.NONE:
			aimer.point_at(_target(state, aim, state.rules.clip_table.aim_height))
	var kick := WeaponView.weapon_kick(state.weapons) if settings.kick else Vector4.ZERO
	if kick:
		if not settings.muzzle_flip:
			kick.z *= 1.0 - exact * aimer.muzzled
		for number in aimer.weapons.size():
			var grid := aimer.weapons[number]
			var barrel := aimer.model.rotations[grid.carrier] * grid.barrel
			aimer.kicks[grid.weapon].apply_kick(kick * aimer.weapon_mix[number], barrel)
	if state.ground and state.ground.wall < 0.99 * GroundState.WEAPON_REACH * _leg_length:
		var way := Angles.direction(aim.x, aim.y)
		for number in aimer.weapons.size():
			var grid := aimer.weapons[number]
			var held := aimer.weapon_mix[number]
			InLevel.keep_from_wall(
				aimer.model, grid, aimer.kicks[grid.weapon], state.ground.wall, way, held, _leg_length
			)
	if ik and settings.support_hand and "left_hand" not in _replaced:
		aimer.hold()
	aimer.write()


## The point to aim at, seen from the legs, and swung by as much as recoil has moved the aim.
static func _target(state: State, aim: Vector2, height: float) -> Vector3:
	var point := Angles.yaw_rotation(-state.body_yaw) * (state.target - state.move.position)
	var swing := Angles.aim_rotation(aim.x, aim.y) * Angles.aim_rotation(state.turn.offset, state.pitch).inverse()
	var eye := Vector3(0, 0, height)
	return swing * (point - eye) + eye
