extends RefCounted
## Handling a weapon: when its reload, unequip, equip and shot play, and how it lags behind a fast look.
## It follows the weapon's state and never changes it, so no bullet depends on it.

enum { RELOAD, UNEQUIP, EQUIP, FIRE }

const Arsenal := preload("../weapons/arsenal.gd")
const Inertia := preload("inertialization.gd")
const Rules := preload("rules.gd")
const WeaponState := preload("../weapons/state.gd")

const NO_CLIP := preload("clip_table.gd").NO_CLIP
const SETTLED := preload("../maths/damping.gd").SETTLED
const PAST_MOVES := 3  # that can show at once
const MOVE_BLEND := 0.15  # seconds
const SHOT_BLEND := 0.06
const LONGEST_UNEQUIP := 0.2  # seconds, on a weapon that may fire as soon as it is drawn
const LONGEST_EQUIP := 0.4
const FAST_LOOK := 200.0  # degrees a second: a weapon keeps up with a slower one
const LAG_SHARE := 0.15  # of the faster part of a look that it misses
const LAG_SPRING := 24.0  # radians a second
const SIGHTED_LAG := 0.3  # the share of the most lag that ADS allows

# Clips are numbered as the pack's `moves`.
var move := NO_CLIP  # the reload, unequip or equip that is playing
var start := 0.0
var seconds := 1.0  # that it is fitted to. After them it holds its last frame
var inertia := Inertia.new(3, PAST_MOVES)  # of past moves: each one's clip, its progress, and its progress a second
var shots := PackedInt64Array([NO_CLIP, NO_CLIP])  # the clips of the last shot and the one before
var shot_at := PackedFloat64Array([0, 0])
var held := 0  # the set whose weapon is in the hand: the linked one, once the last has been put away
var draw_at := INF  # when it will have been; infinite if no weapon is being put away
var lag := Vector2.ZERO  # yaw and pitch, from the aim
var lag_speed := Vector2.ZERO

# The weapon at the tick's start.
var _began := 0.0
var _weapon := 0
var _shots := 0


## The clip, progress from 0 to 1, and weight of each past move, and then of the one that is playing.
func moves(now: float) -> PackedVector3Array:
	var shown := PackedVector3Array()
	var weights := inertia.weights_at(now)
	for place in PAST_MOVES:
		var age := inertia.ages[place] + now - inertia.began
		var progress := inertia.sources[PAST_MOVES + place] + inertia.sources[2 * PAST_MOVES + place] * age
		shown.append(Vector3(inertia.sources[place], progress, weights[place]))
	shown.append(Vector3(move, (now - start) / seconds, 1.0 - weights.dot(Vector4.ONE)))
	return shown


## Of the last shot, 0, or the one before, 1. Each fades as its clip ends or the next one comes.
func shot_weight(number: int, rules: Rules, now: float) -> float:
	var end := shot_at[number] + rules.move_seconds[shots[number]]
	return smoothstep(0.0, SHOT_BLEND, (minf(end, shot_at[0] + SHOT_BLEND) if number else end) - now)


func shown_set(linked: int) -> int:
	return linked if draw_at == INF else held


## Call this before the weapon's step, and `step_handling` after it.
func watch(weapons: WeaponState) -> void:
	_began = weapons.time
	_weapon = weapons.weapon
	_shots = weapons.shots


## `look` is the tick's change of yaw and pitch.
func step_handling(weapons: WeaponState, linked: int, look: Vector2, rules: Rules, dt: float) -> void:
	if _began == 0.0:  # a character starts as its first inputs say: no draw, and no turn
		_weapon = weapons.weapon
		look = Vector2.ZERO
	var shot := weapons.shots != _shots
	var moving := move != NO_CLIP or weapons.weapon != _weapon or weapons.reload_end != INF or draw_at != INF
	var plays := (moving or shot) and rules.techniques.weapon_moves and rules.move_seconds.size() > 1
	if not plays:
		move = NO_CLIP
		draw_at = INF
	elif moving:
		_step_moves(weapons, linked, shot, rules)
	if draw_at == INF:
		held = linked
	if shot and plays:
		shots = PackedInt64Array([rules.move_clips[4 * held + FIRE], shots[0]])
		shot_at = PackedFloat64Array([weapons.last_shot, shot_at[0]])

	var missed := look - look.clampf(-FAST_LOOK * dt, FAST_LOOK * dt)
	if missed or lag:
		var most := rules.techniques.weapon_lag * (SIGHTED_LAG if weapons.stance & Arsenal.ADS else 1.0)
		_step_lag(missed, 0.0 if shot or weapons.trigger else most, dt)


func _step_moves(weapons: WeaponState, linked: int, shot: bool, rules: Rules) -> void:
	var now := weapons.time
	var old := rules.move_clips.slice(4 * held, 4 * held + 4)
	var new := rules.move_clips.slice(4 * linked, 4 * linked + 4)
	var lengths := rules.move_seconds

	# Where the weapon has a wait after it is drawn, the two moves share that.
	var stretch := maxf(rules.arsenal.equip_time[weapons.weapon] / (LONGEST_UNEQUIP + LONGEST_EQUIP), 1.0)
	var away := minf(lengths[old[UNEQUIP]], LONGEST_UNEQUIP) * stretch
	var stowing := draw_at != INF
	var begins := weapons.weapon != _weapon and not (stowing or shot)
	var goes_on := stowing or (move == old[EQUIP] and now < start + seconds - MOVE_BLEND)
	if begins or shot:
		draw_at = _began + away if begins else INF
	if draw_at <= now:
		_play(new[EQUIP], draw_at, minf(lengths[new[EQUIP]], LONGEST_EQUIP) * stretch)
		draw_at = INF
	elif begins:
		_play(old[UNEQUIP], _began, away)
	elif shot or move == NO_CLIP or not goes_on:
		var reload_time := rules.arsenal.reload_time[weapons.weapon]
		var reloading := weapons.reload_end != INF and now < weapons.reload_end - MOVE_BLEND
		_play(new[RELOAD] if reloading else NO_CLIP, weapons.reload_end - reload_time, reload_time)


func _play(clip: int, at: float, length: float) -> void:
	if clip == NO_CLIP:
		at = 0.0
		length = 1.0
	if clip != move or at != start:
		var rate := float(move != NO_CLIP) / seconds
		inertia.switch(Vector4(move, (_began - start) * rate, rate, 0.0), _began, MOVE_BLEND)
	move = clip
	start = at
	seconds = Vector2(length, 0.0).x  # 32 bits, as in Python, or a move would end a tick apart


func _step_lag(missed: Vector2, most: float, dt: float) -> void:
	var decay := exp(-LAG_SPRING * dt)
	lag -= missed * LAG_SHARE
	var drive := (lag_speed + lag * LAG_SPRING) * dt
	lag = ((lag + drive) * decay).clampf(-most, most)
	var moving := Vector2(float(absf(lag.x) > SETTLED), float(absf(lag.y) > SETTLED))
	lag *= moving
	lag_speed = (lag_speed - drive * LAG_SPRING) * moving * decay
