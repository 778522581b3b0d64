extends "probe.gd"
## Walls, felt with a few level rays ahead. They only ever shorten a move, so nothing is pushed out or shaken.

const TINY := preload("../../maths/vectors.gd").TINY
# Each ray's angle off the way of travel, its height from the step's (0) to the head's (1), and the share of the
# radius that it keeps clear. The lowest keeps less, as a capsule's round end does, so that stairs do not stop it.
const SINES: PackedFloat64Array = [0.0, 0.0, -0.5, 0.5, 0.0]
const COSINES: PackedFloat64Array = [1.0, 1.0, sqrt(0.75), sqrt(0.75), 1.0]
const FEELER_LEVELS: Array[float] = [0.0, 0.45, 0.45, 0.45, 1.0]
const FEELER_SHARES: Array[float] = [0.6, 1.0, 1.0, 1.0, 1.0]
const FEELERS: Array[int] = [0, 1, 2, 3, 4]
const WAIST_FEELER: Array[int] = [1]
const FEELER_REACH := 2.2  # radii: a side ray must find a wall that runs alongside
const SKIN := 0.01  # metres

# The level normal of the wall that ended the last `free_travel`.
var wall_x := 0.0
var wall_y := 0.0
# What the last `slid` left of its shift and velocity.
var slid_x := 0.0
var slid_y := 0.0
var slid_vx := 0.0
var slid_vy := 0.0

var _x := 0.0
var _y := 0.0
var _z := 0.0
var _tall := 0.0


## Where the capsule feels from, and how tall it is.
func stand(x: float, y: float, z: float, tall: float) -> void:
	_x = x
	_y = y
	_z = z
	_tall = tall


## The metres that the capsule can go toward a vector, or infinity. It finds anything within `wanted` metres, and what
## is waist-high for `ahead` more: a lower thing that far off may be a stair.
func free_travel(way_x: float, way_y: float, wanted: float, ahead: float, feelers := FEELERS) -> float:
	var size := sqrt(way_x * way_x + way_y * way_y)
	if size == 0.0 or wanted + ahead <= 0.0 or not level:
		return INF
	way_x /= size
	way_y /= size
	var nearest := INF
	var lowest := step_height + SKIN
	var reach := FEELER_REACH * radius + wanted + ahead
	var span := maxf(_tall - SKIN - lowest, 0.0)
	for feeler in feelers:
		var above := lowest + FEELER_LEVELS[feeler] * span
		var ray_x := way_x * COSINES[feeler] + way_y * SINES[feeler]
		var ray_y := way_y * COSINES[feeler] - way_x * SINES[feeler]
		var hit: Vector4 = level.call(Vector3(_x, _y, _z + above), Vector3(ray_x, ray_y, 0.0), reach)
		if hit.w == INF:
			continue
		var flat := maxf(sqrt(hit.x * hit.x + hit.y * hit.y), TINY)
		var closing := -(way_x * hit.x + way_y * hit.y) / flat
		if closing <= 1e-4:
			continue
		var gap := -hit.w * (ray_x * hit.x + ray_y * hit.y) / flat
		# A steep slope is nearest at the feet. Ground that can be walked on only has to stay outside the rays' origins.
		if flat / maxf(hit.z, STEEPEST_NORMAL) <= steepest:
			gap -= SKIN
		else:
			gap = gap - above * maxf(hit.z, 0.0) / flat - FEELER_SHARES[feeler] * radius
		var free := maxf(gap, 0.0) / closing
		if free < nearest and (feeler > 0 or free <= wanted):
			nearest = free
			wall_x = hit.x / flat
			wall_y = hit.y / flat
	return nearest


## Cuts a shift and a velocity to what walls leave, where only `free` metres are. Gives the metres then still free.
## What the first wall stops goes on along it. A second wall makes a corner, and stops the rest.
func slid(shift_x: float, shift_y: float, vx: float, vy: float, free: float) -> float:
	var size := sqrt(shift_x * shift_x + shift_y * shift_y)
	slid_x = shift_x
	slid_y = shift_y
	slid_vx = vx
	slid_vy = vy
	slid_x *= free / maxf(size, TINY)
	slid_y *= free / maxf(size, TINY)
	var into := minf((shift_x - slid_x) * wall_x + (shift_y - slid_y) * wall_y, 0.0)
	var rest_x := shift_x - slid_x - wall_x * into
	var rest_y := shift_y - slid_y - wall_y * into
	into = minf(vx * wall_x + vy * wall_y, 0.0)
	slid_vx -= wall_x * into
	slid_vy -= wall_y * into
	var left := sqrt(rest_x * rest_x + rest_y * rest_y)
	_x += slid_x
	_y += slid_y
	free = free_travel(rest_x, rest_y, left, 0.0)
	slid_x += rest_x / maxf(left, TINY) * minf(free, left)
	slid_y += rest_y / maxf(left, TINY) * minf(free, left)
	if free < left:
		slid_vx = 0.0
		slid_vy = 0.0
	return maxf(free - left, 0.0)
