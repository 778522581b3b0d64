# Plays an imported character as a game would, and writes down what it sees.
# Arguments: the scene, a JSON file of {function: [arguments, ...]}, and the file for the answers.
extends SceneTree

var packed: PackedScene
var scene: Node3D
var player: AnimationPlayer
var skeleton: Skeleton3D


func _initialize() -> void:
	packed = load(OS.get_cmdline_user_args()[0])


func _process(_delta: float) -> bool:
	var arguments := OS.get_cmdline_user_args()
	var questions: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(arguments[1]))
	_instantiate()
	var answers := {"bones": range(skeleton.get_bone_count()).map(skeleton.get_bone_name), "loops": {}}
	for clip in player.get_animation_list():
		answers.loops[clip] = player.get_animation(clip).loop_mode != Animation.LOOP_NONE
	for question: String in questions:
		_instantiate()
		answers[question] = questions[question].map(func(each): return callv(question, each))
	FileAccess.open(arguments[2], FileAccess.WRITE).store_string(JSON.stringify(answers))
	return true


# Where each bone is at each of these times.
func poses(clip: String, times: Array) -> Array:
	player.get_animation(clip).loop_mode = Animation.LOOP_NONE  # or its end would show its start
	player.play(clip)
	var found := []
	for time: float in times:
		player.seek(time, true)
		found.append(_bone_places())
	return found


func node_place(clip: String, time: float, node: String) -> Array:
	poses(clip, [time])
	skeleton.notification(Skeleton3D.NOTIFICATION_UPDATE_SKELETON)
	return _numbers(scene.find_child(node).global_position)


func node_property(clip: String, time: float, node: String, property: String) -> Variant:
	if clip:
		poses(clip, [time])
	return scene.find_child(node).get(property)


# The curves at a time, after whichever clip was asked for before.
func curves(clip: String, time: float) -> Dictionary:
	player.play(clip)
	player.seek(time, true)
	var holder := scene.get_node("AimstrideCurves")
	var values := {}
	for curve in holder.get_meta_list():
		values[curve] = holder.get_meta(curve)
	return values


func markers(clip: String) -> Dictionary:
	var animation := player.get_animation(clip)
	var times := {}
	for marker in animation.get_marker_names():
		times[marker] = animation.get_marker_time(marker)
	return times


# Moves the character by its root motion, as Godot's manual shows.
func root_motion(clip: String, bone: String, step: float, steps: int) -> Dictionary:
	_instantiate()
	player.root_motion_track = "%s:%s" % [scene.get_path_to(skeleton), bone]
	player.play(clip)
	player.advance(0.0)
	for _step in steps:
		player.advance(step)
		scene.quaternion *= player.get_root_motion_rotation()
		var heading := player.get_root_motion_rotation_accumulator().inverse() * scene.quaternion
		scene.position += heading * player.get_root_motion_position()
	return {
		"place": _numbers(scene.position),
		"up": _numbers(scene.basis.y),
		"front": _numbers(scene.basis.z),
		"bones": _bone_places(),
	}


# Applies a blend space to a clip as our manual shows, and gives a bone's direction at each aim.
func aim(space: String, reference: String, bone: String, angles: Array) -> Array:
	var graph := AnimationNodeBlendTree.new()
	graph.add_node("Aim", load(packed.resource_path.get_base_dir().path_join(space)))
	for clip: String in ["Body", "Reference"]:
		graph.add_node(clip, AnimationNodeAnimation.new())
		graph.get_node(clip).animation = reference
	graph.add_node("Sub", AnimationNodeSub2.new())
	graph.add_node("Add", AnimationNodeAdd2.new())
	graph.connect_node("Sub", 0, "Aim")
	graph.connect_node("Sub", 1, "Reference")
	graph.connect_node("Add", 0, "Body")
	graph.connect_node("Add", 1, "Sub")
	graph.connect_node("output", 0, "Add")
	var tree := AnimationTree.new()
	tree.tree_root = graph
	scene.add_child(tree)
	tree.anim_player = tree.get_path_to(player)
	tree.set("parameters/Sub/sub_amount", 1.0)
	tree.set("parameters/Add/add_amount", 1.0)
	var found := []
	for pair: Array in angles:
		for property in tree.get_property_list():
			if property.name.match("parameters/Aim/*blend_position"):
				tree.set(property.name, Vector2(pair[0], pair[1]))
		tree.advance(0.01)
		found.append(_numbers(skeleton.get_bone_global_pose(skeleton.find_bone(bone)).basis.y))
	tree.free()
	return found


func _instantiate() -> void:
	if scene:
		scene.free()
	scene = packed.instantiate()
	root.add_child(scene)
	player = scene.get_node("AnimationPlayer")
	skeleton = scene.find_children("*", "Skeleton3D")[0]


func _bone_places() -> Array:
	var places := []
	for bone in skeleton.get_bone_count():
		places.append(_numbers(skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin))
	return places


func _numbers(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]
