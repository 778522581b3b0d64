extends "../../model/level.gd"
## What a character can find out about its surroundings: from a level, or else from a plane that the game gives.

const STEEPEST_NORMAL := 0.02  # the least upward part that a normal is taken to have, so that a wall's slope is finite
const ON_THE_LIMIT := 1e-3  # a slope built at exactly `max_slope` is walkable, however its normal was rounded
const CROUCHED := 0.7  # of the standing height
const CHEST := 0.77  # of the height
const DOWN := Vector3(0, 0, -1)

# The capsule, in metres.
var radius := 0.0
var height := 0.0
var step_height := 0.0
var foot_length := 0.0  # from heel to ball
var steepest := 0.0  # the rise in a metre that can be walked

# With no level: a point of the ground, and its normal. A plane is only ever ground, so `cast` never hits it.
var plane_point := Vector3.ZERO
var plane_normal := Vector3.ZERO

# Of the last `ground`: uphill, and as long as the rise in one metre.
var slope_x := 0.0
var slope_y := 0.0
var walkable := true
var footing := Vector2.ZERO  # that slope if it is walkable, and otherwise none


func tallness(crouched: bool) -> float:
	return CROUCHED * height if crouched else height


## The height of the first surface under `top`, or minus infinity.
func ground(x: float, y: float, top: float, reach: float) -> float:
	if not level:
		_lie_on(plane_normal.x, plane_normal.y, plane_normal.z)
		return plane_point.z + slope_x * (x - plane_point.x) + slope_y * (y - plane_point.y)
	var hit: Vector4 = level.call(Vector3(x, y, top), DOWN, reach) if reach > 0.0 else MISS
	if hit.x or hit.y or slope_x or slope_y:
		_lie_on(hit.x, hit.y, hit.z)
	return top - hit.w


## Takes the slope of ground with this normal.
func _lie_on(x: float, y: float, z: float) -> void:
	slope_x = x / -maxf(z, STEEPEST_NORMAL)
	slope_y = y / -maxf(z, STEEPEST_NORMAL)
	walkable = sqrt(slope_x * slope_x + slope_y * slope_y) <= steepest
	footing = Vector2(slope_x, slope_y) if walkable else Vector2.ZERO
