@tool
extends Node
## Inspects and changes a character in the editor, as a user would, and prints what it saw.


func _ready() -> void:
	await _wait(30)
	var course: Node = load("res://hero_course.tscn").instantiate()
	var character: AimstrideCharacter = course.get_node("Character")
	var bare := AimstrideCharacter.new()
	var skeleton: Skeleton3D = character.find_child("Skeleton3D")
	var head := skeleton.find_bone("head")
	var found := {"guns": []}
	var heights := []
	get_tree().root.add_child(course)
	EditorInterface.inspect_object(character)
	for crouched in 2:
		character.crouch = crouched
		character.weapon = crouched
		await _wait(5)
		heights.append(skeleton.get_bone_global_pose(head).origin.y)
		found.guns.append([character.find_child("Rifle").visible, character.find_child("Pistol").visible])
	found["crouch sinks"] = heights[0] - heights[1]
	character.propagate_notification(NOTIFICATION_EDITOR_PRE_SAVE)
	found["saved at rest"] = skeleton.get_bone_global_pose(head).is_equal_approx(skeleton.get_bone_global_rest(head))
	for property in character.get_property_list():
		if property.name == "weapon":
			found.weapons = property.hint_string
	found.usual = character.get("movement/jog_speed")
	character.set("movement/jog_speed", 5.0)
	found.changed = character.settings
	character.set("movement/jog_speed", character.property_get_revert("movement/jog_speed"))
	found.reverted = character.settings
	found.warnings = [character._get_configuration_warnings(), bare._get_configuration_warnings()]
	bare.free()
	print("FOUND ", JSON.stringify(found))
	get_tree().quit()


func _wait(frames: int) -> void:
	for frame in frames:
		await get_tree().process_frame
