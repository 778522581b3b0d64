extends RefCounted
## One foot as a footprint and a tilt. While it rolls from heel to ball, its footprint does not move.

const Quaternions := preload("../maths/quaternions.gd")
const Vectors := preload("../maths/vectors.gd")

## Metres of height between heel and ball, over which the weight passes from one to the other.
const CHANGEOVER := 0.004

## The foot's model-space rotation, standing.
var flat: Quaternion
## The level axis about which it rolls.
var across: Vector3
## Its toe, or -1, and that axis in the toe's own frame.
var toe := -1
var toe_hinge: Vector3

var _to_heel: Vector3
var _to_ball: Vector3
var _heel_height: float
var _ball_height: float


func _init(table: Dictionary, side: int) -> void:
	flat = Quaternions.read(table.flat, side, 2).normalized()
	across = Vectors.read(table.across, side, 2).normalized()
	toe = table.toes[side] if table.toes else -1
	toe_hinge = Vectors.read(table.toe_hinges, side, 2).normalized()
	_to_heel = Vectors.read(table.arms, side, 4)
	_to_ball = Vectors.read(table.arms, 2 + side, 4)
	_heel_height = table.heights[side]
	_ball_height = table.heights[2 + side]


## From the footprint to the ankle, for a foot at yaw 0 that touches the floor.
func ankle_above(tilt: Quaternion) -> Vector3:
	var heel := tilt * _to_heel
	var ball := tilt * _to_ball
	var over_heel := _heel_height - heel.z
	var over_ball := _ball_height - ball.z
	# A foot that is kicked upside down keeps to its ball, where a changeover would throw it two lengths.
	var on_ball := maxf((over_ball - over_heel) / (2.0 * CHANGEOVER) + 0.5, 2.0 - 4.0 * tilt.w * tilt.w)
	var above := (_to_heel - _to_ball - heel).lerp(-ball, clampf(on_ball, 0.0, 1.0))
	above.z = maxf(over_heel, over_ball)
	return above
