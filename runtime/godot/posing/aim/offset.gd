extends "joints.gd"
## Plays aim grids over one character's pose. The grids give the look, and a last correction gives the precision.
##
## Call `apply`, then any of `sight`, `point_at` and `hold`, then `write`. All is in the frame of the legs.

const Body := preload("../../model/body.gd")
const Correction := preload("correction.gd")
const Kick := preload("../kick.gd")
const Kinematics := preload("../kinematics.gd")
const Quaternions := preload("../../maths/quaternions.gd")
const TwoBone := preload("../two_bone.gd")
const Weights := preload("weights.gd")

## The grids that show, and each one's share. Two cross-fade, and shares that sum to under 1 fade the aim out.
var grids: Array[AimTables.PlayGrid]
var mix: PackedFloat64Array
## The same, with one grid for all those that hold the same weapon.
var weapons: Array[AimTables.PlayGrid]
var weapon_mix: PackedFloat64Array
## By grid of the pack.
var kicks: Array[Kick]
## The share of the grids that have a muzzle.
var muzzled := 0.0

var _head: int
## By side, or null.
var _arms: Array[TwoBone]
## Only if the feet are planted again.
var _legs: Array[TwoBone]
var _space := 0
var _turns: Array[Quaternion]

# What follows from the mix.
var _total := 0.0
var _shares: PackedFloat64Array
var _sighted := false
# By grid that shows: the joint that carries its weapon, and in the frame of that, its barrel times its share.
var _carriers: PackedInt32Array
var _barrels: PackedVector3Array
var _grips: Array[Grip]


## A blend of the grips on the weapons that one arm holds.
class Grip:
	var arm: TwoBone
	var support: TwoBone
	var turn := Quaternion(0, 0, 0, 0)
	var place := Vector3.ZERO


func _init(tables: AimTables, pose: Pose) -> void:
	super(tables, pose)
	_head = tables.body.joints.get("head", Body.NONE)
	for side in 2:
		_arms.append(TwoBone.new(tables.body.arms[side], model) if tables.body.arms[side] else null)
		if tables.moves_legs and tables.body.legs[side]:
			_legs.append(TwoBone.new(tables.body.legs[side], model))
	for grid in tables.grids:
		kicks.append(Kick.new(tables.body, model, _arms[grid.side], grid.loose))
	_shares.resize(_count)
	_turns.resize(_count)


## Give each of the pack's grids its share, until the next call.
func set_mix(shares: PackedFloat64Array) -> void:
	grids.clear()
	mix.clear()
	_carriers.clear()
	_barrels.clear()
	weapons.clear()
	weapon_mix.clear()
	muzzled = 0.0
	_total = 0.0
	for number in shares.size():
		var share := shares[number]
		if share > 0.0:
			var grid := _tables.grids[number]
			var weapon := _tables.grids[grid.weapon]
			grids.append(grid)
			mix.append(share)
			_carriers.append(grid.carrier)
			_barrels.append(grid.barrel * share)
			if weapon not in weapons:
				weapons.append(weapon)
				weapon_mix.append(0.0)
			weapon_mix[weapons.find(weapon)] += share
			muzzled += share * float(grid.has_muzzle)
			_total += share
	_shares.fill(0.0)
	_sighted = false
	for number in grids.size():
		var own := grids[number].shares
		var share := mix[number] / _total
		for joint in _count:
			_shares[joint] += own[joint] * share
		if grids[number].sight:
			_sighted = true
	_blend_grips()


## Fill `model` from the pose, aimed. `correction` runs from 0, what an engine's blend shows, to 1, an exact barrel.
func apply(yaw: float, pitch: float, correction: float, triangulated: bool, local: bool) -> void:
	_space = int(local)
	_split()
	var ankles: PackedVector3Array
	var soles: Array[Quaternion]
	if _legs:
		_join()
		ankles = _positions.duplicate()
		soles = _rotations.duplicate()
	for number in grids.size():
		_add_grid(number, yaw, pitch, triangulated)
	if local:
		_turns_to_mesh_space()

	# Each joint takes its share of the turn that the grids leave undone.
	var toward := Quaternion(0, 0, 0, 0)
	if correction:
		var given := toward
		for number in grids.size():
			given += _turns[_carriers[number]].normalized() * mix[number]
		var lacking := Correction.exact_turn(barrel(), yaw, pitch) * given.normalized().inverse()
		toward = ((lacking if lacking.w >= 0.0 else -lacking) - Quaternion.IDENTITY) * correction
	if _total < 1.0 - 1e-6:
		for joint in _count:
			var turn := ((Quaternion.IDENTITY + toward * _shares[joint]) * _turns[joint]).normalized()
			_rotations[joint] = Quaternions.nlerp(Quaternion.IDENTITY, turn, _total) * _rotations[joint]
	else:
		for joint in _count:
			_rotations[joint] = (
				((Quaternion.IDENTITY + toward * _shares[joint]) * _turns[joint] * _rotations[joint]).normalized()
			)
	_join()
	for leg in _legs:  # a blend of poses with planted feet does not itself keep them planted
		leg.reach(ankles[leg.end], soles[leg.end], Correction.KNEE)


## Bring sights back to the eye. A blend of poses that have them there does not.
func sight() -> void:
	for side in 2 if _sighted else 0:
		var share := 0.0
		var place := Vector3.ZERO
		for number in grids.size():
			var grid := grids[number]
			if grid.sight and grid.side == side:
				share += mix[number]
				place += grid.sight[_space] * mix[number]
		if share:
			var arm := _arms[side]
			var hand := _positions[arm.end]
			var rotation := _rotations[arm.end]
			var astray := (_positions[_head] - hand) * share - rotation * place
			# By the share again, so that a weapon that is still being raised is hardly pulled.
			arm.reach(hand + astray * share, rotation, Correction.ELBOW)


## Send the barrel's own line through `point`.
func point_at(point: Vector3) -> void:
	var share := 0.0
	for number in grids.size():
		var joints := grids[number].on_pivot
		share += mix[number]
		if number + 1 == grids.size() or grids[number + 1].on_pivot[0] != joints[0]:
			var pivot := _positions[joints[0]]
			var turn := Correction.turn_to_point(pivot, muzzle(), barrel(), point)
			Kinematics.turn_joints(model, joints, Quaternions.nlerp(Quaternion.IDENTITY, turn, share), pivot)
			share = 0.0


## Put the support hand on its grip. Do this last, after any kick. A free hand is left alone.
func hold() -> void:
	for grip in _grips:
		Correction.hold_grip(model, grip.arm, grip.support, grip.turn, grip.place, barrel())


## Where the muzzle is.
func muzzle() -> Vector3:
	var origin := Vector3.ZERO
	for number in grids.size():
		var grid := grids[number]
		origin += (_positions[grid.carrier] + _rotations[grid.carrier] * grid.muzzle) * mix[number]
	return origin / _total


## Which way it points.
func barrel() -> Vector3:
	var along := Vector3.ZERO
	for number in _carriers.size():
		along += _rotations[_carriers[number]] * _barrels[number]
	return along.normalized()


func _blend_grips() -> void:
	_grips.clear()
	for side in 0 if null in _arms else 2:
		var grip := Grip.new()
		var share := 0.0
		for number in grids.size():
			var grid := grids[number]
			if grid.side == side and grid.has_grip:
				share += mix[number]
				grip.turn += grid.grip_rotation * mix[number]
				grip.place += grid.grip_position * mix[number]
		if share:
			grip.arm = _arms[side]
			grip.support = _arms[1 - side]
			grip.turn = grip.turn.normalized()
			grip.place /= share
			_grips.append(grip)


## Add one grid's four nearest poses to `_turns` and `_offsets`.
func _add_grid(number: int, yaw: float, pitch: float, triangulated: bool) -> void:
	var grid := grids[number]
	var columns := grid.yaws.size()
	var across := Weights.steps_along(grid.yaws, yaw)
	var up := Weights.steps_along(grid.pitches, pitch)
	var column := int(across)
	var row := int(up)
	across -= column
	up -= row
	var right := column + 1 if across else column
	var above := row + 1 if up else row
	var weights := Vector4((1.0 - across) * (1.0 - up), across * (1.0 - up), (1.0 - across) * up, across * up)
	if triangulated:  # diagonals run outward from the centre
		var rising := (grid.yaws[column] + grid.yaws[right]) * (grid.pitches[row] + grid.pitches[above]) >= 0.0
		weights = Weights.triangle_weights(across, up, rising)
	weights *= mix[number] / _total
	var corners := Vector4i(row, row, above, above) * columns + Vector4i(column, right, column, right)

	var poses := grid.turns[_space]
	var a: Array[Quaternion] = poses[corners.x]
	var b: Array[Quaternion] = poses[corners.y]
	var c: Array[Quaternion] = poses[corners.z]
	var d: Array[Quaternion] = poses[corners.w]
	var of_a := weights.x
	var of_b := weights.y
	var of_c := weights.z
	var of_d := weights.w
	if number == 0:
		for joint in _count:
			_turns[joint] = a[joint] * of_a + b[joint] * of_b + c[joint] * of_c + d[joint] * of_d
	else:
		for joint in _count:
			_turns[joint] += a[joint] * of_a + b[joint] * of_b + c[joint] * of_c + d[joint] * of_d
	for joint in _tables.shifted:
		for corner in 4:
			_offsets[joint] += grid.shifts[corners[corner]][joint] * (weights[corner] * _total)


## From turns that follow each joint's local rotation, to those that give the same pose in model space.
func _turns_to_mesh_space() -> void:
	for joint in _count:
		var own := _rotations[joint] * _turns[joint].normalized() * _rotations[joint].inverse()
		_turns[joint] = (_turns[_parents[joint]] * own if joint else own).normalized()
