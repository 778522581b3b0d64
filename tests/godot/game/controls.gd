extends Node
## Plays the course by made-up events of the keyboard and of a gamepad, and prints what came of them.

var _game: Node = load("res://hero_course.tscn").instantiate()


func _ready() -> void:
	add_child(_game)
	var character: AimstrideCharacter = _game.get_node("Character")
	var player: AimstridePlayer = _game.get_node("Player")
	var target: Node3D = _game.get_node("Course/Target 1")
	var found := {"hits": [], "rises": []}
	for first_person in 2:
		for turn in 30:  # the camera moves as it turns
			var line: Vector3 = (target.get_node("Shape").global_position - player.camera.global_position).normalized()
			player.look = Vector2(rad_to_deg(atan2(line.x, -line.z)), rad_to_deg(asin(line.y)))
			await _wait(1)
		await _push(JOY_AXIS_TRIGGER_RIGHT, 1.0, 2)
		await _wait(160)
		found.hits.append(target.hits)
		var before := player.camera.global_position.y
		await _press(KEY_SPACE, 11)
		found.rises.append(player.camera.global_position.y - before)
		await _wait(80)
		await _press(KEY_V, 2)
	player.look = Vector2.ZERO
	await _press(KEY_D, 40)
	found.by_key = character.global_position.x
	await _push(JOY_AXIS_LEFT_Y, -1.0, 40)
	found.by_stick = -character.global_position.z
	await _push(JOY_AXIS_RIGHT_X, 1.0, 15)
	found.turned = player.look.x
	await _press(KEY_Q, 2)
	found.weapon = character.simulation.status().weapon
	print("FOUND ", JSON.stringify(found))
	get_tree().quit()


func _press(key: Key, frames: int) -> void:
	for down: bool in [true, false]:
		var event := InputEventKey.new()
		event.physical_keycode = key
		event.pressed = down
		Input.parse_input_event(event)
		await _wait(frames if down else 1)


func _push(axis: JoyAxis, way: float, frames: int) -> void:
	for value: float in [way, 0.0]:
		var event := InputEventJoypadMotion.new()
		event.axis = axis
		event.axis_value = value
		Input.parse_input_event(event)
		await _wait(frames if value else 1)


func _wait(frames: int) -> void:
	for frame in frames:
		await get_tree().process_frame
