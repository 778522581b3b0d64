extends "state.gd"
## One tick's decisions, in order. They change the state in place.

const Angles := preload("../maths/angles.gd")
const Arsenal := preload("../weapons/arsenal.gd")
const Gait := preload("gait.gd")
const TickContext := preload("parts/tick_context.gd")
const WeaponEvents := preload("../weapons/events.gd")

# A game's position has jumped if it is further from where its velocity leads than these two together.
const LEAST_JUMP := 0.15  # of the leg
const POSITION_LAG := 0.06  # seconds of travel: positions may come less often than ticks

## The other part of a tick, in order.
var rest: Array[Callable]

var _steps: Array[Callable] = [_step_clips, _step_feet, _step_ground, _step_legs]
var _steps_in_jump: Array[Callable]
var _context := TickContext.new()
var _left: LegsState.Leg
var _right: LegsState.Leg
var _probe: Rules.Probe
var _movement: Rules.Movement
var _turning: Rules.TurnSettings
var _layers: PackedInt64Array
var _move_scale: PackedFloat64Array
var _weapon_count: int  # with empty hands
var _dt: float
# What `step` leaves for the rest.
var _last_body_yaw: float
var _yaw_change: float
var _pitch_change: float
var _facing: float
var _last_z: float  # the body's


func _init(own_rules: Rules, own_weapons: WeaponState) -> void:
	super(own_rules, own_weapons)
	_left = legs.left
	_right = legs.right
	_probe = rules.capsule
	_movement = rules.movement
	_turning = rules.turn
	_layers = rules.clip_table.upper_body
	_move_scale = rules.arsenal.move_scale
	_weapon_count = rules.weapon_sets.size()
	_dt = 1.0 / rules.tick_rate
	_steps_in_jump.assign(range(_steps.size()).map(func(number: int) -> Callable: return _with_body.bind(number)))
	_context.dt = _dt
	_context.move = move
	_context.flight = flight
	_context.turn = turn
	_context.left = feet.left
	_context.right = feet.right
	_context.clip_table = rules.clip_table
	_context.movement = rules.movement
	_context.techniques = rules.techniques


## Stands a new state at rest where `move` is, already aiming and holding as the inputs say.
## The legs face the aim, unless `facing` is finite.
func stand(inputs: Inputs, facing: float) -> void:
	var table := rules.clip_table
	var crouch := inputs.crouch
	var in_level := _in_level(inputs)
	if inputs.position != Inputs.NONE:
		move.put(inputs.position)
	if in_level:
		move.stand_on(_probe, inputs.position == Inputs.NONE)
		crouch = crouch or move.must_crouch(_probe)
	weapons.weapon = _take(inputs, crouch, now)
	facing = yaw if facing == INF else facing
	locomotion.clip = table.clip_of(linked, LocomotionState.IDLE, gait, 0)
	locomotion.time = table.idle_time(locomotion.clip, locomotion.idle_phase, now)
	locomotion.heading = yaw
	feet.stand(table, table.frame(locomotion.clip, locomotion.time), move, facing)
	upper_body.layer = _upper_body_layer(inputs.ads, crouch, move.airborne)
	warp.squat = float(crouch and not table.is_crouched[locomotion.clip])
	turn.held = Angles.wrapped(yaw - facing)
	handling.held = linked
	mix_clips(now)
	legs.stand(warp.squat, move, facing)
	if in_level:
		_find_ground()


## The part of a tick that a game acts on: the aim, the capsule and the weapon. `rest` must follow.
func step(inputs: Inputs, events: WeaponEvents) -> void:
	var last_yaw := yaw
	var last_pitch := pitch
	_last_body_yaw = yaw - turn.held - turn.easing
	var crouch := inputs.crouch
	tick += 1
	var end := (tick + ahead) / rules.tick_rate
	if inputs.position != Inputs.NONE:
		_teleport(inputs.position, inputs.velocity)
	_context.climb = ground.climb if ground else Vector2.ZERO
	if _in_level(inputs):
		crouch = crouch or move.must_crouch(_probe)
		if not ground:
			_find_ground()
	else:
		ground = null
	var held := _take(inputs, crouch, end)
	_yaw_change = Angles.wrapped(yaw - last_yaw)
	_context.now = end
	_context.aim_yaw = yaw
	_context.gait = gait
	_context.linked = linked
	_context.turn_rate = _turning.speed / TurnState.CLIP_SPEED

	var told := inputs.authority
	_context.turn_begins = turn.turn_by_clip(_yaw_change, locomotion, _context, _turning)
	if told and told.body_yaw != INF:
		turn.correct(Angles.wrapped(yaw - told.body_yaw), told.turning)
	_context.yaw_offset = turn.held + turn.easing
	_context.told = told.state if told else LocomotionState.NO_STATE
	_move(inputs, held)

	var under_way := move.strength > 0.0 or move.airborne
	if _context.was_airborne:
		landing.step_landing(_context, crouch or under_way)
	_step_weapon(inputs, held, crouch, under_way, events)
	_pitch_change = pitch - last_pitch
	rest = _steps_in_jump if flight.lag else _steps


func drop_finished_montages() -> void:
	for number in range(montages.size() - 1, -1, -1):
		if montages[number].end <= now:
			montages.remove_at(number)


## Takes one of `_steps` with the movement as the body makes it, while that lags in a jump.
func _with_body(number: int) -> void:
	flight.lower()
	_steps[number].call()
	flight.restore()
	if number == 0:
		flight.from_stride(locomotion.clip, locomotion.time, locomotion.rate)


func _step_clips() -> void:
	locomotion.step_locomotion(_context)
	handling.step_handling(weapons, linked, Vector2(_yaw_change, _pitch_change), rules, _dt)
	if not montages.is_empty():
		drop_finished_montages()


func _step_feet() -> void:
	_facing = yaw - _context.yaw_offset
	var feet_lag := (feet.left.offset.z + feet.right.offset.z) / 2.0
	var jumped := warp.step_warp(locomotion, _context, _facing, _yaw_change, feet_lag)
	feet.step_feet(warp, jumped, Vector2(_left.rise, _right.rise), locomotion, _context, _last_body_yaw)
	clip_mix.mix(_context.now)
	legs.read_clips(clip_mix)
	legs.uncross(feet, warp, _facing, _context.now - locomotion.inertia.began, locomotion.state == LocomotionState.IDLE)


func _step_ground() -> void:
	if not ground:
		return
	var stepped := move.z - _last_z
	if stepped:
		var flown := ground.flown(stepped, _context)
		ground.raise(flown)
		stepped -= flown
	ground.step_ground(stepped, feet, locomotion, _context, _facing + warp.angle)
	ground.feel_wall(_context, pitch)


func _step_legs() -> void:
	legs.step_legs(feet, warp, _facing, ground, clip_mix, _context)
	if ground:  # the legs may have moved the feet
		_left.line.z += ground.left.support(feet.left, _left.ankle, _left.rise, ground.grade, _dt)
		_right.line.z += ground.right.support(feet.right, _right.ankle, _right.rise, ground.grade, _dt)


## Takes the aim, the gait and the linked set from the inputs. Gives the weapon to hold.
func _take(inputs: Inputs, crouch: bool, time: float) -> int:
	target = inputs.target
	push = inputs.move
	told_recoil = inputs.authority.recoil if inputs.authority else Vector2.INF
	if target == Inputs.NONE:
		yaw = Angles.wrapped(inputs.yaw)
		pitch = clampf(Angles.wrapped(inputs.pitch), -90.0, 90.0)
	else:
		yaw = Angles.yaw_of(target.x - move.x, target.y - move.y)
		pitch = Angles.pitch_of(target.x - move.x, target.y - move.y, target.z - move.z - rules.clip_table.aim_height)
	gait = Gait.choose_gait(inputs, crouch, weapons.last_shot, time)
	if inputs.weapon == Inputs.KEEP or inputs.weapon == weapons.weapon:
		return weapons.weapon
	# A weapon links its set as it is taken up. In between, the game may link another. A replica is told its links.
	if not inputs.authority:
		linked = rules.weapon_sets[inputs.weapon]
	return inputs.weapon


## Whether there is a level, or else a plane that the inputs give.
func _in_level(inputs: Inputs) -> bool:
	if inputs.ground == INF:
		return not _probe.level.is_null()
	_probe.plane_point = Vector3(inputs.position.x, inputs.position.y, inputs.ground)
	_probe.plane_normal = inputs.normal.normalized()
	return true


func _find_ground() -> void:
	ground = GroundState.new(move, _probe)
	ground.stand(feet, legs.left.ankle, legs.right.ankle, rules.clip_table.leg_length)


## A character whose position jumps, as in a respawn, is moved there with its feet before the tick.
func _teleport(position: Vector3, velocity: Vector3) -> void:
	var drift := (velocity + move.velocity) / (2.0 * rules.tick_rate)
	var x := position.x - move.x - drift.x
	var y := position.y - move.y - drift.y
	if sqrt(x * x + y * y) <= LEAST_JUMP * rules.clip_table.leg_length + POSITION_LAG * move.speed:
		return
	var z := position.z - move.z - drift.z
	move.x += x
	move.y += y
	move.z += z
	feet.carry(x, y)
	if ground:
		ground.raise(z)


func _move(inputs: Inputs, held: int) -> void:
	var scale := _move_scale[posmod(held, _weapon_count) + (_weapon_count if inputs.ads else 0)]
	var was_airborne := move.airborne
	var last_vz := move.vz
	if flight.lag:
		flight.lower()
	_context.was_airborne = move.airborne
	_context.last_vz = move.vz
	_context.last_height = move.z - move.ground
	_last_z = move.z
	if flight.lag:
		flight.restore()
	move.make_wish(push, yaw, _movement.speed(gait) * scale, _movement)
	if inputs.position != Inputs.NONE:
		move.follow_game(inputs.position, inputs.velocity, _dt)
		if ground:
			move.over_ground(was_airborne, last_vz, gait == Gait.CROUCH, _probe, _movement)
	elif ground:
		move.step_in_level(inputs.jump, gait == Gait.CROUCH, _probe, _movement, _dt)
	else:
		move.step_movement(inputs.jump, _movement, _dt)
	if flight.time or move.airborne:
		var may_push := rules.techniques.push_off and rules.leg_ik and rules.clip_table.pushes[linked] != 0
		flight.step_flight(may_push, _probe if ground else null)


## Also changes the upper body's layer. Such a change ends with the weapon's own move of its sights.
func _step_weapon(inputs: Inputs, held: int, crouch: bool, under_way: bool, events: WeaponEvents) -> void:
	var stance := int(inputs.ads) * Arsenal.ADS + int(crouch) * Arsenal.CROUCH + int(move.airborne) * Arsenal.AIR
	var sighting := (stance ^ weapons.stance) & Arsenal.ADS != 0 and held == weapons.weapon
	var began := weapons.time
	var pace := move.speed / _movement.jog_speed
	handling.watch(weapons)
	weapons.step_weapon(_context.now, held, inputs.fire, inputs.reload, yaw, pitch, pace, stance, events)
	var layer := _upper_body_layer(inputs.ads, crouch, under_way)
	if layer == upper_body.layer:
		return
	var seconds := rules.techniques.stance_time
	if rules.arsenal.ads_time[held] > 0.0:
		seconds = maxf(weapons.sights_end - began, UpperBodyState.QUICKEST_SIGHTS if sighting else seconds)
	upper_body.change(layer, began, seconds)


func _upper_body_layer(ads: bool, crouch: bool, under_way: bool) -> int:
	var pace := 1 + int(gait == Gait.SPRINT) if under_way else 0
	return _layers[((linked * 2 + int(ads)) * 2 + int(crouch)) * 3 + pace]
