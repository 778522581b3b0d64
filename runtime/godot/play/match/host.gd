extends RefCounted
## The half of a simulation that deals with respawns, snapshots, ammunition and hits.
##
## A call that is refused changes nothing. It pushes an error, keeps the text in `error`, and gives other than OK.

const Arsenal := preload("../../weapons/arsenal.gd")
const Clock := preload("../clock.gd")
const Columns := preload("columns.gd")
const Hits := preload("hits.gd")
const Inputs := preload("../../sim/inputs.gd")
const Layers := preload("../layers.gd")
const Pack := preload("../pack.gd")
const Past := preload("past.gd")
const Poser := preload("../poser.gd")
const Rules := preload("../../sim/rules.gd")
const Slots := preload("../../model/slots.gd")
const Snapshot := preload("snapshot.gd")
const State := preload("../../sim/step.gd")
const TickInputs := preload("../../sim/tick_inputs.gd")
const Turns := preload("../turns.gd")

var pack: Pack
var rules: Rules
## A tick changes it in place. `place`, `reset` and `load_snapshot` put in a new one.
var state: State:
	get:
		if _rest.left:
			_rest.finish()
		return started
## The same. But after `start_step`, only its aim, capsule and weapons are sure to be up to date.
var started: State
var version := 0  ## Rises whenever the state changes.
var error := ""  ## Why the last call that was refused was.
## Whether each tick is kept for a second, so that `hitscan` can rewind.
var rewinds: bool:
	get:
		return _past != null
	set(value):
		if value != rewinds:
			_past = Past.new(rules) if value else null
			if value:
				_past.remember(state)

var tick: int:
	get:
		return started.tick
var time: float:
	get:
		return started.tick / rules.tick_rate

var _rest := Turns.new()  # of the last tick
var _seed: int
var _number: int
var _snapshots: Snapshot
var _hits: Hits
var _past: Past
var _poser: Poser
var _layers: Layers


## Makes the character new, with full magazines, and the first weapon unless the inputs name one.
func reset(inputs := Inputs.new(), position := Vector3.ZERO) -> Error:
	if _refuses(inputs, position) != OK:
		return ERR_INVALID_PARAMETER
	var first := Inputs.new()
	first.copy_from(inputs)
	if first.weapon == Inputs.KEEP and pack.weapon_names:
		first.weapon = 0
	var new := State.new(rules, State.WeaponState.new(rules.arsenal, _seed, _number))
	new.tick = state.tick if state else 0
	new.weapons.time = new.tick / rules.tick_rate
	new.linked = pack.set_names.find(Slots.DEFAULT_SET)
	new.locomotion.idle_phase = State.LocomotionState.idle_phase_of(_number)
	new.move.put(position)
	new.stand(first, INF)
	return _become(new)


func snapshot() -> PackedByteArray:
	return _snapshot_codec().write(state)


## Also takes the snapshot's time. It may come from the Python runtime.
func load_snapshot(data: PackedByteArray) -> Error:
	var loaded := _snapshot_codec().read(data)
	return _become(loaded) if loaded else _refuse(_snapshots.problem)


## A copy of the state, which later ticks leave alone. It takes several ticks' time.
func save() -> State:
	return pack.shared(Columns).copied(state)


## Goes back to what this simulation's `save` gave, any number of times.
func restore(saved: State) -> Error:
	if saved.rules != rules:
		return _refuse("that state was saved by another simulation. Use a snapshot.")
	return _become(pack.shared(Columns).copied(saved))


## The rounds in the magazine and in reserve, for the weapon held or the one named.
func ammo(weapon := "") -> Array[int]:
	var row := _ammo_row(weapon)
	return [state.weapons.rounds[row], state.weapons.reserve[row]]


## -1 keeps a number. Rounds past the magazine's size are refused. Empty hands are left alone.
func set_ammo(rounds := -1, reserve := -1, weapon := "") -> Error:
	var row := _ammo_row(weapon)
	if row == Arsenal.UNARMED:
		return ERR_INVALID_PARAMETER if weapon else OK
	if rounds > rules.arsenal.magazine[row] or mini(rounds, reserve) < -1:
		return _refuse("the weapon cannot hold %d rounds and %d in reserve." % [rounds, reserve])
	if rounds >= 0:
		state.weapons.rounds[row] = rounds
	if reserve >= 0:
		state.weapons.reserve[row] = reserve
	version += 1
	return OK


## Two points for each of the pack's hitboxes: the centres of its caps, in the world.
func hitboxes() -> PackedVector3Array:
	return pack.shared(Hits).capsule_ends(state, _posed().model_pose())


## Whether a ray with a unit direction passes close enough to hit. It is much quicker than `hitscan`.
func is_near(origin: Vector3, direction: Vector3, reach: float) -> bool:
	if not _hits:
		_hits = pack.shared(Hits)
	return _hits.is_near(started, origin, direction, reach)


## Where a ray first enters a hitbox: now, or with `rewinds`, as the character stood `at` a time in the last second.
## Only a ray that passes near takes a pose. The level is not asked: give the distance to it as `reach`.
func hitscan(origin: Vector3, direction: Vector3, reach := INF, at := INF) -> Hits.Hit:
	var hits: Hits = pack.shared(Hits)
	var hit := Hits.Hit.new()
	var ago := 0.0 if at == INF else state.tick - floorf(at * rules.tick_rate + Clock.ROUNDING)
	hit.distance = reach
	if not (origin.is_finite() and direction.is_finite() and direction and reach >= 0.0):
		_refuse("a ray needs a finite origin, a direction that is not zero, and a reach of 0 or more.")
	elif not (ago >= 0.0 and ago <= (_past.ticks_kept if _past else 0)):
		var kept := "the last second" if _past else "no past, until its `rewinds` is set"
		_refuse("at is %s, but the time is %s, and the simulation keeps %s." % [at, time, kept])
	else:
		var then := _past.at(state.tick - int(ago), state) if ago else state
		if state.present and then.present and hits.is_near(then, origin, direction.normalized(), reach):
			hits.scan(hits.capsule_ends(then, _posed(then).model_pose(), origin), direction.normalized(), hit)
	return hit


# The poser, showing the present or a past state. It is made when first needed, so a server never pays for it.
func _posed(shown := state, handled := true) -> Poser:
	if not _poser:
		_poser = Poser.new(pack)
		_poser.override(_layers)
	_poser.compose(shown, version if shown == started and handled else -1, handled)
	return _poser


func _ammo_row(weapon: String) -> int:
	if weapon and not weapon in pack.weapon_names:
		_refuse('there is no weapon "%s". The weapons are: %s.' % [weapon, ", ".join(pack.weapon_names)])
	return pack.weapon_names.find(weapon) if weapon else state.weapons.weapon


func _snapshot_codec() -> Snapshot:
	if not _snapshots:
		_snapshots = Snapshot.new(pack, rules)
	return _snapshots


func _become(new: State) -> Error:
	_rest.finish()
	started = new
	version += 1
	return OK


func _refuses(inputs: Inputs, position := Vector3.ZERO) -> Error:
	var problem := TickInputs.check_inputs(inputs, rules.weapon_sets.size() - 1)
	if not position.length() < TickInputs.LARGEST:
		problem = "position is %s, but must be finite." % position
	return _refuse(problem) if problem else OK


func _refuse(problem: String) -> Error:
	error = problem
	push_error("Aimstride: " + problem)
	return ERR_INVALID_PARAMETER
