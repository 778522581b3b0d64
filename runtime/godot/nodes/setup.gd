extends RefCounted
## Finds a character's parts, and says what is wrong with them.

const Inputs := preload("../sim/inputs.gd")
const Pack := preload("../play/pack.gd")
const PackResource := preload("pack_resource.gd")
const SkeletonWriter := preload("skeleton_writer.gd")


static func warnings(character: Node3D, pack: PackResource) -> PackedStringArray:
	var found := PackedStringArray()
	var skeleton := find_skeleton(character)
	if pack_problem(pack):
		found.append(pack_problem(pack))
	elif skeleton:
		var missing := SkeletonWriter.new(pack.compiled, skeleton).missing
		if missing:
			found.append(missing_bones(missing))
	if not skeleton:
		found.append("There is no Skeleton3D under it, so nothing shows. Add the model that was made with the pack.")
	if not character.get_node_or_null(^"Capsule") is CollisionShape3D:
		found.append("It has no CollisionShape3D named Capsule, so no shape is fitted to it as it crouches.")
	if not character.scale.is_equal_approx(Vector3.ONE):
		found.append("Its scale is ignored. Scale the rig in Blender, and make the character again.")
	for node in character.find_children("*", "AnimationTree"):
		if node.active:
			found.append("%s may pose the same bones. Turn it off, and play clips as montages." % node.name)
	return found


static func pack_problem(pack: PackResource) -> String:
	return pack.compiled.error if pack else "It has no pack. Set Pack to an .aimpack file."


static func missing_bones(names: PackedStringArray) -> String:
	var some := ", ".join(names.slice(0, 4))
	return "The model lacks %d of the pack's bones (%s). Use the model that was made with it." % [names.size(), some]


static func find_skeleton(character: Node) -> Skeleton3D:
	var found := character.find_children("*", "Skeleton3D", true, false)
	return found[0] if found else null


## The character's child that the skeleton is in.
static func model_of(character: Node, skeleton: Skeleton3D) -> Node3D:
	var model: Node = skeleton
	while model.get_parent() != character:
		model = model.get_parent()
	return model


## As `Inputs.weapon`. One that the pack lacks is an error, and keeps the weapon that is held.
static func weapon_index(pack: Pack, weapon: Variant) -> int:
	if weapon == null:
		return Inputs.KEEP
	if weapon is String or weapon is StringName:
		if weapon == "" or weapon in pack.weapon_names:
			return pack.weapon_names.find(weapon)
	elif (weapon is int or weapon is float) and weapon == int(weapon) and weapon >= -1:
		if weapon < pack.weapon_names.size():
			return int(weapon)
	push_error("The pack has no weapon %s. It has: %s." % [var_to_str(weapon), ", ".join(pack.weapon_names)])
	return Inputs.KEEP
