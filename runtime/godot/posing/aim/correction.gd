extends RefCounted
## What makes an aim exact: the last turn of the barrel, and the support hand on its grip.

const Angles := preload("../../maths/angles.gd")
const Fabrik := preload("../fabrik.gd")
const Kinematics := preload("../kinematics.gd")
const Pose := preload("../../model/pose.gd")
const Quaternions := preload("../../maths/quaternions.gd")
const TwoBone := preload("../two_bone.gd")

## Back and down: where a dead straight arm bends.
const ELBOW := Vector3(0, 0.7, -0.7)
## And a dead straight leg.
const KNEE := Angles.FORWARD
## Of the arm's length: how far the collar bone may follow a grip that is out of reach.
const SHOULDER_GIVE := 0.06
## Of the arm's length: how far the weapon may then be drawn in.
const WEAPON_GIVE := 0.5
const ON_GRIP := 1e-4  # metres


## The turn that takes a barrel to the aim, and keeps whatever cant the animation gives it.
static func exact_turn(barrel: Vector3, yaw: float, pitch: float) -> Quaternion:
	var aim := Quaternion(Angles.UP, -yaw * Angles.RADIANS) * Quaternion(Angles.RIGHT, pitch * Angles.RADIANS)
	return aim * Quaternions.between(barrel, Angles.FORWARD)


## The turn about `pivot` that sends the barrel's line through `point`, although the muzzle moves with it.
static func turn_to_point(pivot: Vector3, muzzle: Vector3, barrel: Vector3, point: Vector3) -> Quaternion:
	var wanted := point - pivot
	var nearest := muzzle - pivot - barrel * (muzzle - pivot).dot(barrel)
	var ahead := sqrt(maxf(wanted.length_squared() - nearest.length_squared(), 0.0))
	return Quaternions.between(nearest + barrel * ahead, wanted)


## Put the `support` hand on a grip that is given in the frame of the hand of the weapon `arm`.
##
## If the arm is too short, FABRIK brings its shoulder forward, and then the weapon slides back along its own barrel.
static func hold_grip(
	model: Pose, arm: TwoBone, support: TwoBone, turn: Quaternion, place: Vector3, barrel: Vector3
) -> void:
	var positions := model.positions
	var hand := model.rotations[arm.end]
	var rotation := hand * turn
	var target := positions[arm.end] + hand * place
	var shoulder := positions[support.upper]
	var elbow := positions[support.lower]
	var wrist := positions[support.end]
	var span := elbow.distance_to(shoulder) + elbow.distance_to(wrist)
	if target.distance_to(shoulder) > span + ON_GRIP:
		if support.on_collar:
			_lean_shoulder(model, support, target, span)
		var slide := barrel * _slide_to_reach(target - positions[support.upper], barrel, span)
		if slide:
			arm.reach(positions[arm.end] - slide, model.rotations[arm.end], ELBOW)
			target -= slide
	support.reach(target, rotation, ELBOW)


static func _lean_shoulder(model: Pose, arm: TwoBone, target: Vector3, span: float) -> void:
	var root := model.positions[arm.on_collar[0]]
	var shoulder := model.positions[arm.upper]
	var line := shoulder.direction_to(target)
	var lacking := clampf(shoulder.distance_to(target) - span, 0.0, SHOULDER_GIVE * span)
	var leaned := Fabrik.fabrik(root, shoulder, shoulder + line * span, shoulder + line * (span + lacking))
	Kinematics.turn_joints(model, arm.on_collar, Quaternions.between(shoulder - root, leaned - root), root)


## How far back along the barrel a grip at `gap` from the shoulder must come to be within `span`.
static func _slide_to_reach(gap: Vector3, barrel: Vector3, span: float) -> float:
	var along := gap.dot(barrel)
	return clampf(along - sqrt(maxf(span * span - gap.length_squared() + along * along, 0.0)), 0.0, WEAPON_GIVE * span)
