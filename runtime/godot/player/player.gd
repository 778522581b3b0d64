@tool
class_name AimstridePlayer
extends Node
## Drives an [AimstrideCharacter] from the keyboard and mouse or a gamepad, with a camera and a crosshair.
##
## To rebind a control, add its action to the project's Input Map. Each is [code]aimstride_[/code] and then one of:
## forward, back, left, right, look_up, look_down, look_left, look_right, fire, ads, walk, sprint, crouch, jump, reload,
## weapon and camera.

const Actions := preload("actions.gd")
const Axes := preload("../nodes/axes.gd")
const FollowCamera := preload("camera.gd")
const Hud := preload("hud.gd")

const MOST_PITCH := 85.0
const NEAREST_TARGET := 2.5  # heights ahead of the character: the barrel would swing about for anything nearer
const FURTHEST_TARGET := 100.0  # metres
const FOCUSING := 25.0  # 1/s

## Whom it drives. Set it before the node is ready.
@export var character: AimstrideCharacter:
	set(value):
		character = value
		update_configuration_warnings()
## Look from the eye, and not over the shoulder.
@export var first_person := false
## Degrees for each pixel that the mouse moves.
@export_range(0.01, 1, 0.01) var mouse_sensitivity := 0.15
## Degrees a second with the stick pushed all the way.
@export_range(30, 720, 1) var stick_speed := 200.0
## Push forward to look down.
@export var invert_pitch := false
## Draw the crosshair and the ammunition.
@export var show_hud := true
## List the keys.
@export var show_keys := true
## Below this height, the character is put back where it started.
@export var lowest := -50.0

## Where the camera looks, without recoil: degrees to the right, and degrees up.
var look := Vector2.ZERO
## Null until the node is ready.
var camera: FollowCamera

var _hud := Hud.new() if not Engine.is_editor_hint() else null
var _start: Vector3
var _last_recoil := Vector2.ZERO
var _nearness := 1.0 / FURTHEST_TARGET  # of the point under the crosshair, in 1/m
var _click_is_for_focus := false
var _was_first_person := false


func _ready() -> void:
	_listen(false)
	if Engine.is_editor_hint():
		return
	var layer := CanvasLayer.new()
	layer.add_child(_hud)
	add_child(layer)
	if not character:
		push_error("%s: %s" % [name, _get_configuration_warnings()[0]])
		return
	if not character.is_node_ready():
		await character.ready
	if not character.simulation:
		_hud.ammunition = AimstrideCharacter.Setup.pack_problem(character.pack)
		return
	Actions.add_missing()
	look = Vector2(character.yaw, character.pitch)
	_start = character.global_position
	camera = FollowCamera.new(character)
	add_child(camera)
	camera.make_current()
	character.hit.connect(_on_hit)
	character.tree_exiting.connect(_listen.bind(false))
	character.tree_entered.connect(_listen.bind(true))
	process_physics_priority = character.process_physics_priority - 1  # inputs come before the tick
	process_priority = character.process_priority + 1  # and the camera after the pose
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	_listen(true)
	_process(0.0)


func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_turn(event.screen_relative * mouse_sensitivity)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel") and event is InputEventKey:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event is InputEventMouseButton and event.pressed and Input.mouse_mode == Input.MOUSE_MODE_VISIBLE:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
		_click_is_for_focus = Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"aimstride_camera"):
		first_person = not first_person
	elif event.is_action_pressed(&"aimstride_weapon") and character.simulation.pack.weapon_names:
		character.weapon = (
			(character.simulation.state.weapons.weapon + 1) % character.simulation.pack.weapon_names.size()
		)


func _physics_process(delta: float) -> void:
	if character.global_position.y < lowest:
		character.respawn(_start)
	_click_is_for_focus = _click_is_for_focus and Actions.held(&"aimstride_fire")
	character.fire = Actions.held(&"aimstride_fire") and not _click_is_for_focus
	for button: String in ["ads", "walk", "sprint", "crouch", "jump", "reload"]:
		character.set(button, Actions.held("aimstride_" + button))
	if first_person != _was_first_person:  # an eye that waited for a jump's push would feel late
		_was_first_person = first_person
		character.simulation.configure({}, {}, {"push_off": character.get(&"play/push_off") and not first_person})
	character.yaw = look.x
	character.pitch = look.y
	character.move = Input.get_vector(&"aimstride_left", &"aimstride_right", &"aimstride_back", &"aimstride_forward")
	var looking := Axes.facing(look.x, look.y)
	camera.feel(looking)
	_aim_at_crosshair(-looking.z, delta)
	_last_recoil = character.simulation.state.camera_recoil()


func _process(delta: float) -> void:
	var stick := Input.get_vector(
		&"aimstride_look_left", &"aimstride_look_right", &"aimstride_look_up", &"aimstride_look_down"
	)
	_turn(stick * stick.length() * stick_speed * delta)
	var status := character.simulation.status()
	var share := character.view.share if character.view else 1.0
	var seen := look + _last_recoil.lerp(Vector2(status.recoil_yaw, status.recoil_pitch), share)
	camera.first_person = first_person
	camera.follow(Axes.facing(seen.x, seen.y), status.held_set, delta)
	_hud.visible = show_hud
	_hud.show_keys = show_keys
	_hud.gap = _hud.size.x / 2.0 * tan(deg_to_rad(status.spread)) / tan(deg_to_rad(camera.fov / 2.0))
	var rounds := "reloading" if status.reloading else str(status.ammo)
	_hud.ammunition = "%s  %s" % [status.weapon, rounds] if status.weapon else ""


func _get_configuration_warnings() -> PackedStringArray:
	return [] if character else ["It drives nobody. Set Character to an AimstrideCharacter."]


# The camera is beside the barrel, so the barrel is aimed at the point under the crosshair.
func _aim_at_crosshair(forward: Vector3, delta: float) -> void:
	if first_person and camera.sighted > 0.0:  # the camera is on the sights
		character.target = Vector3.INF
		return
	var height := character.simulation.rules.capsule.height
	var feet := character.global_position
	var abreast := camera.position + forward * (feet + Vector3.UP * height - camera.position).dot(forward)
	var found := character.trace(abreast, forward, FURTHEST_TARGET)
	var distance := maxf(abreast.distance_to(found.position), NEAREST_TARGET * height) if found else FURTHEST_TARGET
	_nearness = lerpf(_nearness, 1.0 / distance, 1.0 - exp(-FOCUSING * delta))
	character.target = abreast + forward / _nearness
	character.move = character.move.rotated(deg_to_rad(Axes.yaw_of(character.target - feet) - look.x))


# Right and down, in degrees. A zoomed view turns more slowly.
func _turn(by: Vector2) -> void:
	by *= lerpf(1.0, FollowCamera.ADS_ZOOM, camera.sighted)
	look.x = wrapf(look.x + by.x, -180.0, 180.0)
	look.y = clampf(look.y + (by.y if invert_pitch else -by.y), -MOST_PITCH, MOST_PITCH)


func _on_hit(result: Dictionary) -> void:
	if result.collider.has_signal(&"was_hit"):
		_hud.mark_hit()


func _listen(on: bool) -> void:
	set_process(on)
	set_physics_process(on)
	set_process_input(on)
	set_process_unhandled_input(on)
