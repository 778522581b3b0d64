extends RefCounted
## Emits a character's signals for what a tick did.

const Axes := preload("axes.gd")
const Simulation := preload("../play/simulation.gd")
const States := preload("../sim/states.gd")
const WeaponEvents := preload("../weapons/events.gd")

var _character: Node3D
var _simulation: Simulation
var _footstep: Signal
var _state := 0
var _planted := 3  # a bit for each foot
var _ammo := Vector2i(-1, -1)


func _init(character: Node3D) -> void:
	_character = character
	_simulation = character.simulation
	_footstep = character.footstep


## A listener may step or reset the simulation, so the events are read before any is told.
func announce(state: Simulation.State, events: Simulation.Events) -> void:
	if events.shots or events.notices or events.links:
		var shots := events.shots.duplicate()
		var notices := events.notices.duplicate()
		for set_name: String in events.links.duplicate():
			_character.linked.emit(set_name)
		for each: WeaponEvents.Shot in shots:
			_fire(Axes.SWAP * each.origin, Axes.SWAP * each.direction(), each.reach)
		for each: WeaponEvents.WeaponNotice in notices:
			_character.weapon_notice.emit(WeaponEvents.Notice.keys()[each.kind].to_lower(), each.seconds)
		_count_ammo()
	elif state.weapons.reload_end < INF:
		_count_ammo()


## For the rest of the tick.
func announce_rest(state: Simulation.State) -> void:
	var before := _state
	_state = state.locomotion.state
	if before != _state and States.STATE_NAMES[before] != States.STATE_NAMES[_state]:
		_character.state_changed.emit(States.STATE_NAMES[_state])
	if _footstep.has_connections():
		_count_steps()


func _count_steps() -> void:
	var status := _simulation.status()
	var before := _planted
	_planted = int(status.planted[0]) + 2 * int(status.planted[1])
	for foot in 2:
		if _planted & ~before & (1 << foot):
			_footstep.emit(foot == 0, Axes.SWAP * status.feet[foot])


func _fire(origin: Vector3, direction: Vector3, reach: float) -> void:
	_character.shot.emit(origin, direction)
	if not (_character.shot_mask and _character.is_inside_tree()):
		return
	var result: Dictionary = _character.trace(origin, direction, reach)
	if result:
		_character.hit.emit(result)
		if is_instance_valid(result.collider) and result.collider.has_signal(&"was_hit"):
			result.collider.emit_signal(&"was_hit", result)


func _count_ammo() -> void:
	var ammo := _simulation.ammo()
	if Vector2i(ammo[0], ammo[1]) != _ammo:
		_ammo = Vector2i(ammo[0], ammo[1])
		_character.ammo_changed.emit(ammo[0], ammo[1])
