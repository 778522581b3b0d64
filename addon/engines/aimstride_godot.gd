# SPDX-License-Identifier: MIT
# Sets up Aimstride's glTF exports in Godot 4.4 and later. Keep each .aimstride.json beside its
# .glb, choose this file under Import > Import Script, and press Reimport.
# It replaces only the tracks, markers and blend points that it made.
@tool
extends EditorScenePostImport

const SUFFIX := ".aimstride.json"
const CURVES_NODE := "AimstrideCurves"  # read a curve with $AimstrideCurves.get_meta("Distance")
const TAG := "aimstride"
const MAX_BLEND_POINTS := 64


func _post_import(scene: Node) -> Object:
	var file := get_source_file().get_file()
	var exported := _find_export(file)
	var players := scene.find_children("*", "AnimationPlayer")
	if exported.is_empty() or players.is_empty():
		push_warning("Aimstride: %s has no clips, or no sidecar from an export for Godot." % file)
		return scene
	var player := players[0] as AnimationPlayer
	var holder := _curve_holder(player.get_node(player.root_node), scene, exported.takes)
	for take: Dictionary in exported.takes:
		var animation_name := _imported_name(player, take.name)
		if take.file == file and player.has_animation(animation_name):
			_set_up(player.get_animation(animation_name), take, holder)
	if exported.file == file:
		for blend: Dictionary in exported.aim:
			_save_blend_space(blend, player)
	return scene


func _find_export(file: String) -> Dictionary:
	var folder := get_source_file().get_base_dir()
	for candidate in DirAccess.get_files_at(folder):
		if not (candidate.ends_with(SUFFIX) and file.begins_with(candidate.trim_suffix(SUFFIX))):
			continue
		var sidecar = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join(candidate)))
		if not (sidecar is Dictionary and sidecar.get("format") == 1):
			continue
		for key: String in ["export", "other_export"]:
			var found: Dictionary = sidecar.get(key, {"file": "", "takes": []})
			if found.file == file or found.takes.any(func(take): return take.file == file):
				return found
	return {}


# Godot replaces some characters in a name, and drops a suffix such as _Loop unless that clashes.
func _imported_name(player: AnimationPlayer, take: String) -> String:
	var others := RegEx.create_from_string("(*UCP)\\W")
	var hint := RegEx.create_from_string("(?i)[-_](loop_mode|loop|cycle)(?=[\\d\\s_]*$)")
	for wanted: String in [take, hint.sub(take, "")]:
		for candidate in player.get_animation_list():
			if others.sub(candidate, "_", true) == others.sub(wanted, "_", true):
				return candidate
	return ""


func _curve_holder(parent: Node, scene: Node, takes: Array) -> Node:
	var holder := parent.get_node_or_null(CURVES_NODE)
	if holder == null:
		holder = Node.new()
		holder.name = CURVES_NODE
		parent.add_child(holder)
		holder.owner = scene
	for take: Dictionary in takes:
		for curve: Dictionary in take.curves:
			holder.set_meta(_identifier(curve.name), 0.0)
	return holder


func _identifier(text: String) -> String:
	return RegEx.create_from_string("^(?=\\d)|\\W").sub(text, "_", true)


func _set_up(animation: Animation, take: Dictionary, holder: Node) -> void:
	animation.length = take.duration
	if take.loop and animation.loop_mode == Animation.LOOP_NONE:
		animation.loop_mode = Animation.LOOP_LINEAR
	for curve: Dictionary in take.curves:
		var path := NodePath("%s:metadata/%s" % [holder.name, _identifier(curve.name)])
		var track := animation.find_track(path, Animation.TYPE_VALUE)
		if track >= 0:
			animation.remove_track(track)
		track = animation.add_track(Animation.TYPE_VALUE)
		animation.track_set_path(track, path)
		animation.track_set_imported(track, true)
		animation.track_set_interpolation_loop_wrap(track, false)
		var values: Array = curve["values"]
		for frame in values.size():
			animation.track_insert_key(track, frame / float(take.rate), float(values[frame]))
	_set_markers(animation, take.markers)
	if not animation.is_built_in():  # "Save to File" has written it already
		ResourceSaver.save(animation)


# A marker's name holds one time only, so they are numbered: L_0, R_0, L_1.
func _set_markers(animation: Animation, markers: Array) -> void:
	for earlier: String in animation.get_meta(TAG, []):
		if animation.has_marker(earlier):
			animation.remove_marker(earlier)
	var counts := {}
	var names := []
	for marker: Dictionary in markers:
		counts[marker.name] = counts.get(marker.name, -1) + 1
		names.append("%s_%d" % [marker.name, counts[marker.name]])
		var time: float = marker.time
		while animation.get_marker_at_time(time) != &"":  # and a time holds one marker only
			time += 0.001
		animation.add_marker(names[-1], time)
	animation.set_meta(TAG, names)


func _save_blend_space(blend: Dictionary, player: AnimationPlayer) -> void:
	var path := "%s_AO_%s.tres" % [get_source_file().get_basename(), blend.name.validate_filename()]
	var space := AnimationNodeBlendSpace2D.new()
	if ResourceLoader.exists(path):
		space = load(path)
	for point in range(space.get_blend_point_count() - 1, -1, -1):
		if space.get_blend_point_node(point).has_meta(TAG):
			space.remove_blend_point(point)
	# Points on one line make no triangles, so a single row or column is doubled.
	var widen := Vector2(float(blend.yaws.size() == 1), float(blend.pitches.size() == 1)) * 180.0
	if space.get_blend_point_count() == 0:
		space.x_label = "Yaw"
		space.y_label = "Pitch"
		space.min_space = Vector2(blend.yaws.min(), blend.pitches.min()) - widen
		space.max_space = Vector2(blend.yaws.max(), blend.pitches.max()) + widen
	for sample: Dictionary in blend.samples:
		for shift: Vector2 in [widen] if widen == Vector2.ZERO else [-widen, widen]:
			if space.get_blend_point_count() == MAX_BLEND_POINTS:
				push_warning("Aimstride: %s has more poses than a blend space holds." % blend.name)
				return
			var node := AnimationNodeAnimation.new()
			node.animation = _imported_name(player, sample.take)
			node.set_meta(TAG, true)
			space.add_blend_point(node, Vector2(sample.yaw, sample.pitch) + shift)
	ResourceSaver.save(space, path)
