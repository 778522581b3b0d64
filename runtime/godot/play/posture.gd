extends RefCounted
## The pelvis turns with the stride, the chest stays on the aim, and the feet go to their footprints.

const Angles := preload("../maths/angles.gd")
const Body := preload("../model/body.gd")
const ClipTable := preload("../sim/clip_table.gd")
const FootRoll := preload("../posing/foot_roll.gd")
const Frames := preload("frames.gd")
const LayerWeights := preload("layer_weights.gd")
const Leg := preload("../posing/legs.gd")
const Pack := preload("pack.gd")
const Pose := preload("../model/pose.gd")
const Quaternions := preload("../maths/quaternions.gd")
const State := preload("../sim/state.gd")
const Vectors := preload("../maths/vectors.gd")

const MOST_STOOP := 45.0  # degrees, approached softly
# The shares of the aim that the chest takes where there is no grid.
const GRIDLESS_YAW := 0.8
const GRIDLESS_PITCH := 0.6
const SWINGING := 0.02  # metres of lift
const TOES_CLEAR := 0.1  # the same
const SIGHTED_RIDE := 0.35  # the share of the stride's sway that is left in ADS
# Their shares of the chest's sway.
const HEAD_TWIST := 0.35
const HEAD_ROLL := 0.5
const WEAPON_ROLL := 0.4
const NOD := 2.0  # degrees that the head tips forward for each m/s that the pelvis rises
const JOLT := 1.5  # m/s at which that fades
const HALF_RADIANS := PI / 360.0  # in a degree

## The joints that this turns, and those that it moves.
var turned: PackedInt32Array
var moved: PackedInt32Array
## Off where a game plays `skeletal_controls` itself.
var leg_ik := true

var _layers: LayerWeights
var _parents: PackedInt32Array
var _hips: int
var _chest: int
## The joints down to the chest, the hips and the thighs' parents. Then those of them from the hips on.
var _trunk: PackedInt32Array
var _carried: PackedInt32Array
## The joints down to the hips' parent, and those from there to the thighs' parents.
var _over_hips: PackedInt32Array
var _over_legs: PackedInt32Array
## By joint: 0 turns with the pelvis, and 1 with the chest.
var _shares: PackedFloat64Array
## The joints that hang from the chest: the neck, and the others.
var _necks: PackedInt32Array
var _shoulders: PackedInt32Array
# By side. Empty for a body that leg IK cannot serve.
var _legs: Array[Leg]
var _rolls: Array[FootRoll]
var _thighs: PackedInt32Array
# The pose's arrays, and the trunk in model space.
var _rotations: Array[Quaternion]
var _positions: PackedVector3Array
var _model_rotations: Array[Quaternion]
var _model_positions: PackedVector3Array
# The state that was last posed, and parts of it, kept to hand.
var _state: State
var _move: State.MoveState
var _warp: State.WarpState
var _feet: State.FeetState
var _limits: State.LegsState
var _flight: State.Flight
var _settings: State.Rules.PlaySettings


## `pose` has the extra joints of `Frames`.
func _init(pack: Pack, pose: Pose, layers: LayerWeights) -> void:
	var table: Dictionary = pack.tables.posture
	var joints: PackedInt64Array = table.joints.joints
	var body := Body.new(pack.tables.body)
	_layers = layers
	_parents = body.skeleton.parents
	_hips = joints[int(table.hips)]
	_chest = joints[int(table.chest)]
	_rotations = pose.rotations
	_positions = pose.positions
	for room: Variant in [_shares, _model_rotations, _model_positions]:
		room.resize(_parents.size())
	for number in joints.size():
		_shares[joints[number]] = table.shares[number]
	for number: int in table.on_chest.size():
		(_necks if table.bears_head[number] else _shoulders).append(table.on_chest[number])
	var bearing := PackedInt32Array([_hips])
	for side in 2 if table.hinges else 0:
		var limb := body.legs[side]
		_legs.append(Leg.new(body, limb, Vectors.read(table.hinges, side, 2), pose))
		_rolls.append(FootRoll.new(table.roll, side))
		_thighs.append(limb.upper)
		bearing.append(_parents[limb.upper])
		turned.append_array([limb.upper, limb.lower, limb.end])
		if _rolls[side].toe >= 0:
			turned.append(_rolls[side].toe)
	_trunk = body.skeleton.lines_to(bearing + PackedInt32Array([_chest]))
	_carried = Array(_trunk).filter(body.skeleton.subtree(_hips).has)
	_over_hips = body.skeleton.lines_to([_hips]).slice(0, -1)
	_over_legs = Array(body.skeleton.lines_to(bearing)).filter(func(joint: int) -> bool: return joint not in _over_hips)
	turned += _carried + _necks + _shoulders
	moved = [_hips]


## Changes the pose in place. `aim` is the yaw and pitch that no grid takes care of.
func apply(state: State, body_yaw: float, aim: Vector2) -> void:
	if _hips == 0:
		return
	if state != _state:
		_state = state
		_move = state.move
		_warp = state.warp
		_feet = state.feet
		_limits = state.legs
		_flight = state.flight
		_settings = state.rules.techniques
	var ground := state.ground
	var twist := _warp.hips * -Angles.RADIANS
	var lean := _warp.lean * HALF_RADIANS
	var pelvis := Quaternion(-lean.y, lean.x, 0.0, sqrt(1.0 - lean.length_squared())) * Quaternion(Angles.UP, twist)
	var chest := _turn_chest(lean, twist)
	if aim:
		chest = Angles.aim_rotation(aim.x * GRIDLESS_YAW, aim.y * GRIDLESS_PITCH) * chest

	_model_rotations[0] = _rotations[0]
	for joint in _trunk:
		_model_rotations[joint] = _model_rotations[_parents[joint]] * _rotations[joint]
	var top := chest * _model_rotations[_chest].inverse()
	var toward := (top if top.dot(pelvis) >= 0.0 else -top) - pelvis
	for joint in _carried:
		var own := (pelvis + toward * _shares[joint]).normalized() * _model_rotations[joint]
		_model_rotations[joint] = own
		_rotations[joint] = _model_rotations[_parents[joint]].inverse() * own

	_model_positions[0] = _positions[0]
	for joint in _over_hips:
		_model_positions[joint] = (
			_model_positions[_parents[joint]] + _model_rotations[_parents[joint]] * _positions[joint]
		)
	var above := _parents[_hips]
	var hips := pelvis * (_model_positions[above] + _model_rotations[above] * _positions[_hips])
	hips.z += (ground.offset if ground else 0.0) - _flight.lag - (_limits.drop if _legs and leg_ik else 0.0)
	_positions[_hips] = (hips - _model_positions[above]) * _model_rotations[above]
	if _legs and leg_ik and _feet.ik:
		for joint in _over_legs:
			var parent := _parents[joint]
			_model_positions[joint] = _model_positions[parent] + _model_rotations[parent] * _positions[joint]
		_plant(ground, body_yaw)


## The chest's rotation in model space. Turns the arms and the neck back by as much as it is tipped, but for their own
## part in the stride. `lean` is in half radians, and `twist` in radians about Z.
func _turn_chest(lean: Vector2, twist: float) -> Quaternion:
	var held := _layers.held
	var hip_fire := 1.0 - _layers.sighted
	var stoop := _positions[Frames.LEAN] - _positions[Frames.CHEST]
	var share := _settings.torso_lean * hip_fire / sqrt(stoop.length_squared() + MOST_STOOP * MOST_STOOP)
	lean += Vector2(stoop.x, stoop.y).rotated(twist) * (share * (MOST_STOOP * HALF_RADIANS))
	var ride := lerpf(SIGHTED_RIDE, 1.0, hip_fire) * HALF_RADIANS
	var sway := _positions[Frames.TWIST].y * ride
	var own := _rotations[Frames.CHEST]
	var chest := Quaternion(-lean.y, lean.x, 0.0, sqrt(1.0 - lean.length_squared()))
	chest *= Quaternion(Angles.UP, sway * held * -2.0) * own
	if held:
		var roll := _positions[Frames.ROLL].y * ride
		var nod := NOD * ride * _limits.velocity / (1.0 + (_limits.velocity / JOLT) ** 4)
		var undo := chest.inverse() * Quaternion(nod, HEAD_ROLL * roll, -HEAD_TWIST * sway, 1.0).normalized() * own
		if held < 1.0:
			undo = Quaternions.nlerp(Quaternion.IDENTITY, undo, held)
		for joint in _necks:
			_rotations[joint] = undo * _rotations[joint]
		# The weapon only rolls about its barrel, which stays on the aim.
		undo = chest.inverse() * Quaternion(0.0, WEAPON_ROLL * (roll + sway), 0.0, 1.0).normalized() * own
		held -= _layers.lowered
		if held < 1.0:
			undo = Quaternions.nlerp(Quaternion.IDENTITY, undo, held)
		for joint in _shoulders:
			_rotations[joint] = undo * _rotations[joint]
	return chest


func _plant(ground: State.GroundState, body_yaw: float) -> void:
	var facing := Quaternion(Angles.UP, body_yaw * Angles.RADIANS)
	var weight := smoothstep(0.0, 0.5, _feet.ik)
	for side in 2:
		var foot := _feet.right if side else _feet.left
		var limits := _limits.right if side else _limits.left
		var roll := _rolls[side]
		var lift := foot.lift
		var turn := Quaternion(Angles.UP, (body_yaw - foot.yaw) * Angles.RADIANS)
		var tilt := _rotations[Frames.LEFT_TILT + side]
		if limits.heel:  # toes that are down stay flat
			tilt = Quaternion(roll.across, limits.heel) * tilt
			_rotations[roll.toe] *= Quaternion(roll.toe_hinge, limits.heel * (smoothstep(0.0, TOES_CLEAR, lift) - 1.0))
		var place := Vector3(0.0, 0.0, -_flight.lag)
		var slope := Quaternion.IDENTITY
		if ground:  # tip the foot about its ball, and carry it to its own ground
			var under := ground.right if side else ground.left
			var grade := under.slope
			place = Vector3(under.nudge.x, under.nudge.y, under.floor_z - _move.z)
			if grade:
				var normal := facing * Vector3(-grade.x, -grade.y, 1.0)
				slope = Quaternion(-normal.y, normal.x, 0.0, 1.0 + normal.length()).normalized()
		# Well clear of the ground, a leg takes the very line whose speed was limited.
		var parent := _parents[_thighs[side]]
		var above := turn * roll.ankle_above(tilt)
		above.z += limits.rise + _positions[Frames.LEFT_TILT + side].x
		var line := facing * (place + Vector3(foot.x - _move.x, foot.y - _move.y, lift)) + slope * above
		line -= _model_positions[parent] + _model_rotations[parent] * _positions[_thighs[side]]
		var clear := lift + limits.rise + minf(limits.line.z - line.z, 0.0) - ClipTable.GRIP_HEIGHT
		line = line.lerp(limits.line, smoothstep(0.0, SWINGING, clear))
		_legs[side].solve(_model_rotations[parent], line, slope * turn * tilt * roll.flat, limits.pole(), weight)
