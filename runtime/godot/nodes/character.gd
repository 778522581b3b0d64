@tool
class_name AimstrideCharacter
extends AimstrideBody
## A character that runs, aims and fires as it did in Blender's viewport.
##
## Set [member move], [member yaw], [member fire] and the other inputs, and it does the rest in each physics tick. It
## reads no device: an [AimstridePlayer], an AI or the network drives it. It walks on the shapes in its collision mask.
## [br][br]Montages, snapshots, ammunition and the status are in [member AimstrideBody.simulation].
## [br][br]Under the model's [Skeleton3D], add your own [SkeletonModifier3D] and [BoneAttachment3D] nodes as usual.

## A bullet, or one pellet, has left the muzzle. Both are in global space.
signal shot(origin: Vector3, direction: Vector3)
## One of its bullets has hit something. [param result] is as [method trace] gives it.
signal hit(result: Dictionary)
## A bullet has hit it. Any other body that declares this signal is told in the same way.
signal was_hit(result: Dictionary)
## A foot has come down, at this global position.
signal footstep(is_left: bool, place: Vector3)
## A shot, a reload or a change of weapon has changed the rounds in the magazine or in reserve.
signal ammo_changed(rounds: int, reserve: int)
## [param kind] is equip, unequip, stop, empty, reload or reloaded. [param seconds] is how long that will take.
signal weapon_notice(kind: String, seconds: float)
## Another animation set plays, as after a change of weapon. Its name is empty if none does.
signal linked(set_name: String)
## [member state] has changed.
signal state_changed(state: String)

enum Posing {
	BY_VISIBILITY,  ## Less often while far off or unseen. On a dedicated server, on demand.
	ALWAYS,  ## For every frame, as for a split screen.
	ON_DEMAND,  ## Only in [method update_pose]. Shots and hitboxes are right without it.
}

const Announcer := preload("announcer.gd")
const Bullets := preload("bullets.gd")
const EditorView := preload("editor_view.gd")
const Inspector := preload("inspector.gd")
const ModelView := preload("model_view.gd")
const PoseRate := preload("pose_rate.gd")
const Replication := preload("../play/replication.gd")
const Setup := preload("setup.gd")
const States := preload("../sim/states.gd")

## The .aimpack file that it plays.
@export var pack: AimstridePack:
	set(value):
		pack = value
		notify_property_list_changed()
		update_configuration_warnings()
## With [member number], it picks the spread and the recoil's sway.
@export var random_seed := 0
## Give each character its own, so that they neither idle nor spray alike.
@export var number := 0
## The settings that differ from the pack's, as the node gets ready. To change one at any time, use its own property:
## [code]set("movement/jog_speed", 5.0)[/code].
@export_storage var settings := {}
## The physics layers that bullets hit. With none, [signal hit] is never emitted.
@export_flags_3d_physics var shot_mask := 1
## When the skeleton is posed.
@export var posing := Posing.BY_VISIBILITY
## Further from the camera than this, it poses less often.
@export_range(1, 200, 1, "or_greater", "suffix:m") var full_rate_distance := 20.0

@export_group("Inputs")
## Right and forward of the aim. A length over 1 counts as 1.
@export var move := Vector2.ZERO
## Degrees to the right of -Z. If it is 0 as the node gets ready, it is taken from the node's rotation.
@export_range(-180, 180, 0.1, "degrees", "or_greater", "or_less") var yaw := 0.0
## Degrees up.
@export_range(-90, 90, 0.1, "degrees") var pitch := 0.0
## The trigger is held.
@export var fire := false
## Aim down the sights.
@export var ads := false
## Walk, and do not jog.
@export var walk := false
## Forward only. Fire, ADS, walk and crouch overrule it.
@export var sprint := false
## Under a low ceiling, it stays crouched.
@export var crouch := false
## A press jumps once.
@export var jump := false
## A press reloads once.
@export var reload := false
## A weapon's name in the pack, or its index. "" or -1 is none, and null keeps the one held: at first, the first.
@export var weapon: Variant = null:
	set(value):
		weapon = value
		if simulation:
			_inputs.weapon = Setup.weapon_index(simulation.pack, value)

## A global point to put the barrel on, instead of [member yaw] and [member pitch]. [constant Vector3.INF] is none.
var target := Vector3.INF
## Read-only: idle, start, cycle, stop, pivot, jump_start, jump_start_loop, jump_apex, fall_loop or fall_land.
var state: String:
	get:
		return States.STATE_NAMES[simulation.state.locomotion.state] if simulation else "idle"
	set(_value):
		push_error("%s: state is read-only. Set the inputs, such as move." % name)
## The model's skeleton. Null until the node is ready.
var skeleton: Skeleton3D
## Shows the model between ticks.
var view: ModelView

var _replica: Replication.Replica
var _tick_length: float
var _half_height: float
var _announcer: Announcer


# A main loop's script can load a scene before Godot has added the project's own loaders.
static func _static_init() -> void:
	if not (Engine.is_editor_hint() or "aimpack" in ResourceLoader.get_recognized_extensions_for_type("Resource")):
		ResourceLoader.add_resource_format_loader(AimstridePackLoader.new())


func _ready() -> void:
	set_physics_process(false)
	set_process(false)
	if Engine.is_editor_hint():
		add_child(EditorView.new(), false, INTERNAL_MODE_BACK)
		return
	var problem := Setup.pack_problem(pack)
	if problem:
		push_error("%s: %s" % [name, problem])
		return
	add_to_group(Bullets.CHARACTERS)
	_level = PhysicsLevel.new()
	add_child(_level, false, INTERNAL_MODE_BACK)
	_level.tree_exiting.connect(func() -> void: simulation.status())  # finishes the tick while rays can be cast
	simulation = Simulation.new(pack.compiled, random_seed, Engine.physics_ticks_per_second, number)
	_tick_length = 1.0 / simulation.rules.tick_rate
	_half_height = simulation.rules.capsule.height / 2.0
	_announcer = Announcer.new(self)
	for property: String in settings:
		_configure(property, settings[property])
	if posing == Posing.BY_VISIBILITY and OS.has_feature("dedicated_server"):
		posing = Posing.ON_DEMAND
	yaw = yaw if yaw else Axes.yaw_of(-global_basis.z)
	weapon = weapon
	skeleton = Setup.find_skeleton(self)
	_capsule = get_node_or_null(^"Capsule")
	_fit_capsule()
	if skeleton:
		view = ModelView.new(simulation, Setup.model_of(self, skeleton), skeleton)
		if view.writer.missing:
			push_error("%s: %s" % [name, Setup.missing_bones(view.writer.missing)])
	respawn(global_position)
	set_physics_process(true)
	set_process(view != null)


func _physics_process(delta: float) -> void:
	_read_inputs()
	var teleported := _read_body(delta)
	var events: Simulation.Events
	if _replica:
		events = _replica.advance(delta, _inputs)
	elif is_equal_approx(delta, _tick_length):
		events = simulation.start_step(_inputs)
	else:  # Engine.time_scale has changed it
		events = simulation.advance(delta, _inputs)
	var now := simulation.started
	_write_body(now)
	if view and teleported:
		view.jump()
	simulation.finish_in_turns(_end_tick)
	_announcer.announce(now, events)


func _process(delta: float) -> void:
	var pose_life := INF if posing == Posing.ON_DEMAND else 0.0
	if posing == Posing.BY_VISIBILITY:
		var camera := get_viewport().get_camera_3d()
		pose_life = PoseRate.pose_life(camera, _position + Vector3.UP * _half_height, _half_height, full_rate_distance)
	view.advance(delta, pose_life)


func _get_configuration_warnings() -> PackedStringArray:
	return Setup.warnings(self, pack)


func _validate_property(property: Dictionary) -> void:
	if property.name == &"weapon" and not weapon is String:
		Inspector.choose_weapon(pack, property)


func _get_property_list() -> Array[Dictionary]:
	return Inspector.settings(pack)


func _property_can_revert(property: StringName) -> bool:
	return Inspector.usual(pack, property) != null


func _property_get_revert(property: StringName) -> Variant:
	return Inspector.usual(pack, property)


func _get(property: StringName) -> Variant:
	return settings.get(String(property), Inspector.usual(pack, property)) if property.contains("/") else null


func _set(property: StringName, value: Variant) -> bool:
	if property == &"movement" and value is Dictionary:  # as a scene that was saved with 0.2.0 has it
		return value.keys().all(func(key: String) -> bool: return _set("movement/" + key, value[key]))
	var usual: Variant = Inspector.usual(pack, property) if property.contains("/") else null
	if usual != null and (not simulation or _configure(property, value) == OK):
		settings = settings.merged({String(property): value}, true)  # a copy, since a scene's instances share theirs
		if is_same(value, usual):
			settings.erase(String(property))
	return usual != null


## Make it new at this global position: at rest, with full magazines, and aiming as the inputs say.
func respawn(place: Vector3) -> void:
	_read_inputs()
	_level.collision_mask = collision_mask
	if _level.stand_in > -INF:
		_level.stand_in = place.y
		simulation.level = _level.cast_over_stand_in if place.y else Callable()
	simulation.reset(_inputs, Axes.SWAP * place)
	_jumped()


## Pose the skeleton now, as of the last tick.
func update_pose() -> void:
	if view:
		view.follow(simulation.state, _position)
		view.show(1.0, 0.0)


## The first thing along a ray, other than itself: the dictionary of [method PhysicsDirectSpaceState3D.intersect_ray],
## with [code]shooter[/code] and [code]part[/code]. Characters are hit by their hitboxes, of which part names one.
func trace(origin: Vector3, direction: Vector3, reach := 1000.0) -> Dictionary:
	return Bullets.trace(self, origin, direction.normalized(), reach, shot_mask)


## Take up a state from [code]simulation.snapshot()[/code], which may come from another machine, or from Python.
func load_snapshot(data: PackedByteArray) -> Error:
	var result := simulation.load_snapshot(data)
	_jumped()
	return result


## Show what a server says in the messages of play/replication.gd. Also set its position, velocity and [member fire].
func receive(messages: Array) -> Error:
	if not _replica:
		_replica = Replication.Replica.new(simulation)
	return _replica.receive(messages)


func _configure(property: String, value: Variant) -> Error:
	var result: Error = simulation.callv(&"configure", Inspector.tables(property, value))
	_fit_capsule()
	return result


func _end_tick() -> void:
	var now := simulation.state
	if view:
		view.follow(now, _position)
	_announcer.announce_rest(now)


func _jumped() -> void:
	_was_moved = false
	_write_body(simulation.state)
	reset_physics_interpolation()
	if view:
		view.jump()
		view.show(1.0, INF if posing == Posing.ON_DEMAND else 0.0)


func _read_inputs() -> void:
	_inputs.move = move
	_inputs.yaw = yaw
	_inputs.pitch = pitch
	_inputs.fire = fire
	_inputs.ads = ads
	_inputs.walk = walk
	_inputs.sprint = sprint
	_inputs.crouch = crouch
	_inputs.jump = jump
	_inputs.reload = reload
	_inputs.target = Axes.SWAP * target if target.is_finite() else Inputs.NONE
