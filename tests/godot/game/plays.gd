extends Node
## Plays the scripts of a JSON file, one after another, on hero.tscn. It notes what each frame shows, in Godot's axes.
##
## A script has `frames`, and may have a `level` scene, `start` properties, `at` (properties by tick), `carry` (a
## velocity by which the game moves the body), `camera` (a position, looking along -Z), `bones` to note, and a tick
## in which the character `leaves` the tree.

var _shots := []
var _signals := []


## Tips a bone, as a game's own modifier would.
class Nod:
	extends SkeletonModifier3D

	func _process_modification_with_delta(_delta: float) -> void:
		var head := get_skeleton().find_bone("head")
		get_skeleton().set_bone_pose_rotation(
			head, get_skeleton().get_bone_pose_rotation(head) * Quaternion(Vector3.RIGHT, 0.5)
		)


func _ready() -> void:
	var paths := OS.get_cmdline_user_args()
	var found := []
	for script: Dictionary in JSON.parse_string(FileAccess.get_file_as_string(paths[0])):
		var stage := Node3D.new()
		add_child(stage)
		found.append(await _play(script, stage))
		stage.free()
	FileAccess.open(paths[1], FileAccess.WRITE).store_string(JSON.stringify(found))
	get_tree().quit()


func _play(script: Dictionary, stage: Node3D) -> Dictionary:
	if "level" in script:
		stage.add_child(load(script.level).instantiate())
	if "camera" in script:
		stage.add_child(Camera3D.new())
		stage.get_child(-1).position = _value(script.camera)
	for properties: Dictionary in script.get("others", []):
		_add(stage, properties)
	var character := _add(stage, script.get("start", {}))
	_listen(character)
	if script.get("nods"):
		character.skeleton.add_child(Nod.new())
	var drive := _drive.bind(character, script)
	get_tree().physics_frame.connect(drive)
	var frames := []
	await get_tree().process_frame
	for frame in int(script.frames):
		await get_tree().process_frame
		if character.is_inside_tree():
			frames.append(_seen(character, script))
	get_tree().physics_frame.disconnect(drive)
	return {"frames": frames, "shots": _shots, "signals": _signals}


func _add(stage: Node3D, properties: Dictionary) -> AimstrideCharacter:
	var character: AimstrideCharacter = load("res://hero.tscn").instantiate()
	for key: String in properties:
		character.set(key, _value(properties[key]))
	stage.add_child(character)
	return character


func _listen(character: AimstrideCharacter) -> void:
	_shots = []
	_signals = []
	character.shot.connect(func(origin: Vector3, way: Vector3) -> void: _shots.append([_list(origin), _list(way)]))
	character.hit.connect(func(hit: Dictionary) -> void: _signals.append(["hit", hit.collider.name, hit.part]))
	character.footstep.connect(func(is_left: bool, _place: Vector3) -> void: _signals.append(["footstep", is_left]))
	character.ammo_changed.connect(func(rounds: int, _reserve: int) -> void: _signals.append(["ammo", rounds]))
	character.weapon_notice.connect(func(kind: String, _seconds: float) -> void: _signals.append(["notice", kind]))
	character.linked.connect(func(set_name: String) -> void: _signals.append(["linked", set_name]))


func _drive(character: AimstrideCharacter, script: Dictionary) -> void:
	var now: Dictionary = script.get("at", {}).get(str(character.simulation.tick), {})
	for key: String in now:
		character.set(key, _value(now[key]))
	if character.simulation.tick == script.get("leaves", -1):  # between a tick's start and its end
		_take_out.call_deferred(character)
	if "carry" in script:
		character.velocity = _value(script.carry)
		character.move_and_slide()


func _take_out(character: Node) -> void:
	get_tree().process_frame.connect(character.get_parent().add_child.bind(character), CONNECT_ONE_SHOT)
	character.get_parent().remove_child(character)


func _seen(character: AimstrideCharacter, script: Dictionary) -> Dictionary:
	var skeleton := character.skeleton
	var seen := {
		"tick": character.simulation.tick, "state": character.state, "position": _list(character.global_position)
	}
	seen.bones = script.get("bones", []).map(
		func(bone: String) -> Array:
			return _matrix(skeleton.global_transform * skeleton.get_bone_global_pose(skeleton.find_bone(bone)))
	)
	seen.nodes = script.get("nodes", []).map(
		func(node: String) -> Array: return _matrix(character.find_child(node).global_transform)
	)
	seen.shown = script.get("nodes", []).filter(func(node: String) -> bool: return character.find_child(node).visible)
	return seen


static func _value(given: Variant) -> Variant:
	if given is Array:
		return Vector2(given[0], given[1]) if given.size() == 2 else Vector3(given[0], given[1], given[2])
	return given


static func _list(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]


static func _matrix(place: Transform3D) -> Array:
	return [place.basis.x, place.basis.y, place.basis.z, place.origin].map(_list)
