extends "capsule.gd"
## The capsule in a level: its free movement, cut to the ground, the walls and the ceiling.

const Probe := preload("walls.gd")

const SKIN := Probe.SKIN
const DEEPEST := 100.0  # metres: how far down the ground is looked for
# Radii from the middle: where else a capsule can rest.
const RIM: Array[Vector2] = [Vector2(0.5, 0), Vector2(-0.5, 0), Vector2(0, 0.5), Vector2(0, -0.5)]
const HEAD_ON := 0.26  # the sine of 15°: a push this square to a wall does not slide along it
const LEAVES_GROUND := 1.0  # m/s away from the ground, at which a game's capsule has jumped


## Also cuts the wish to as much as the level lets the character follow.
func step_in_level(jump: bool, crouched: bool, probe: Probe, movement: Movement, dt: float) -> void:
	var tall := probe.tallness(crouched)
	var braking := Braking.braking_distance(speed, movement.braking_friction, movement.braking_deceleration)
	_steer(tall, braking, probe)
	free_move(jump, movement, dt)
	var free_speed := sqrt(vx * vx + vy * vy)
	var from_x := x
	var from_y := y
	# In pieces no longer than the radius, so that a slope or a stair is followed at any speed.
	var pieces := maxi(ceili(sqrt(_shift_x * _shift_x + _shift_y * _shift_y) / probe.radius), 1)
	_shift_x /= pieces
	_shift_y /= pieces
	for piece in pieces:
		_move(tall, braking, probe, movement.gravity, dt / pieces)
	speed = sqrt(vx * vx + vy * vy)
	travelled = sqrt((x - from_x) * (x - from_x) + (y - from_y) * (y - from_y))
	if speed < CRAWL and speed < free_speed / 2.0:
		strength = 0.0


## With ground within a step it stands, and if it `settles` is put right on that. Otherwise it is left to fall.
func stand_on(probe: Probe, settles: bool) -> void:
	airborne = not _support(probe.height, probe)
	if settles and not airborne:
		z = ground


## For a capsule that the game moves. A round one rides above slopes and stairs, so height alone is no jump.
func over_ground(was_airborne: bool, last_vz: float, crouched: bool, probe: Probe, movement: Movement) -> void:
	var tall := probe.tallness(crouched)
	var holds := _support(tall, probe)
	var jumps := vz - maxf(slope_x * vx + slope_y * vy, 0.0) > LEAVES_GROUND
	var caught := last_vz < 0.0 and vz > last_vz / 2.0
	airborne = not holds or (z - ground > SKIN and (jumps or (was_airborne and not caught)))
	var braking := Braking.braking_distance(speed, movement.braking_friction, movement.braking_deceleration)
	probe.stand(x, y, z, tall)
	room = probe.free_travel(vx, vy, 0.0, braking)


func must_crouch(probe: Probe) -> bool:
	return ceiling - z < probe.height - SKIN


## A push into a wall turns along it. One straight at a wall ends in time to brake, so that a stop plays out.
func _steer(tall: float, braking: float, probe: Probe) -> void:
	if strength == 0.0:
		return
	if airborne:
		if z - ground < SKIN and sqrt(slope_x * slope_x + slope_y * slope_y) > probe.steepest:
			_let_go()
		return
	var near := braking + 2.0 * SKIN
	probe.stand(x, y, z, tall)
	if probe.free_travel(way_x, way_y, 0.0, near, Probe.WAIST_FEELER) >= near:
		return
	var into := minf(way_x * probe.wall_x + way_y * probe.wall_y, 0.0)
	way_x -= probe.wall_x * into
	way_y -= probe.wall_y * into
	var share := sqrt(way_x * way_x + way_y * way_y)
	if share <= HEAD_ON or probe.free_travel(way_x, way_y, 0.0, near, Probe.WAIST_FEELER) < near:
		_let_go()
		return
	way_x /= share
	way_y /= share
	top_speed *= share


func _let_go() -> void:
	way_x = 0.0
	way_y = 0.0
	strength = 0.0


## Sideways first, and then up or down.
func _move(tall: float, braking: float, probe: Probe, gravity: float, dt: float) -> void:
	var from_x := x
	var from_y := y
	var headroom := minf(tall, ceiling - ground) - 1e-4
	var size := sqrt(_shift_x * _shift_x + _shift_y * _shift_y)
	probe.stand(x, y, z, tall)
	var free := probe.free_travel(_shift_x, _shift_y, size, braking)
	if free >= size:
		room = free - size
		x += _shift_x
		y += _shift_y
	else:
		room = probe.slid(_shift_x, _shift_y, vx, vy, free)
		x += probe.slid_x
		y += probe.slid_y
		vx = probe.slid_vx
		vy = probe.slid_vy
	var holds := _support(tall + maxf(vz, 0.0) * dt, probe)
	if ceiling - ground < headroom:
		x = from_x
		y = from_y
		vx = 0.0
		vy = 0.0
		holds = _support(tall + maxf(vz, 0.0) * dt, probe)
	if holds and not airborne:
		z = ground
		return

	z = z + vz * dt - gravity * dt * dt / 2.0
	vz -= gravity * dt
	if z > ceiling - tall:
		z = ceiling - tall
		vz = minf(vz, 0.0)
	airborne = not (z <= ground and holds and vz <= 0.0)
	if z <= ground and not holds:  # on ground too steep to hold, what goes into it is lost, and the rest slides
		var into := maxf(slope_x * vx + slope_y * vy - vz, 0.0) / (1.0 + slope_x * slope_x + slope_y * slope_y)
		vx -= slope_x * into
		vy -= slope_y * into
		vz += into
	z = maxf(z, ground)
	if not airborne:
		vz = 0.0


## Finds the ground, its slope and the ceiling. Gives whether ground within a step can be stood on.
func _support(tall: float, probe: Probe) -> bool:
	var step := probe.step_height
	var top := z + step + SKIN
	var lowest := z - step - SKIN
	ground = maxf(probe.ground(x, y, top, DEEPEST), top - DEEPEST)
	slope_x = probe.slope_x
	slope_y = probe.slope_y
	ceiling = top + minf(probe.cast(Vector3(x, y, top), Vector3(0, 0, 1), tall + probe.height).w, DEEPEST)
	if ground >= lowest and probe.walkable:
		return true

	# The rim carries it over a crack, a bevel, and the first part of a ledge.
	var rim := -INF
	for place in RIM:
		var found := probe.ground(x + place.x * probe.radius, y + place.y * probe.radius, top, top - lowest)
		if probe.walkable and found >= lowest:
			rim = maxf(rim, found)
	if rim == -INF and not (ground >= lowest and _wedged(probe)):
		return false
	ground = maxf(ground, rim)
	slope_x = 0.0
	slope_y = 0.0
	return true


## On a steep slope whose way down is blocked. It stands there, or a ditch would hold it in the air for ever.
func _wedged(probe: Probe) -> bool:
	var size := probe.radius / 2.0
	var scale := -size / sqrt(slope_x * slope_x + slope_y * slope_y)
	probe.stand(x, y, z, probe.tallness(true))
	var free := probe.free_travel(slope_x * scale, slope_y * scale, size, 0.0)
	if free >= size:
		return false
	probe.slid(slope_x * scale, slope_y * scale, 0.0, 0.0, free)
	return (probe.slid_x * slope_x + probe.slid_y * slope_y) * scale < size * size / 4.0 + TINY
