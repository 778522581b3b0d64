extends RefCounted
## Lists a pack's settings and weapons in the inspector. A setting's property is named as "movement/jog_speed".

const PackResource := preload("pack_resource.gd")
const Settings := preload("../settings.gd")
const Setup := preload("setup.gd")

const TABLES: Array[String] = ["movement", "turn", "play"]  # in the order that `configure` takes them


## Those that are numbers or flags. They are not stored, since the character keeps only what differs from the pack.
static func settings(pack: PackResource) -> Array[Dictionary]:
	var found: Array[Dictionary] = [{"name": "", "type": TYPE_NIL, "usage": PROPERTY_USAGE_GROUP}]  # ends the last
	for table: String in [] if Setup.pack_problem(pack) else TABLES:
		var values: Dictionary = pack.compiled.rules[table]
		for key: String in values:
			var property := {"name": table + "/" + key, "type": typeof(values[key]), "usage": PROPERTY_USAGE_EDITOR}
			if property.type == TYPE_FLOAT:
				property.hint = PROPERTY_HINT_RANGE
				property.hint_string = (
					"%s,100,0.01,or_greater,hide_slider" % (0.0 if key in Settings.MAY_BE_0 else 0.01)
				)
			if property.type != TYPE_STRING:
				found.append(property)
	return found


## The pack's own value of a setting. Null for any other property.
static func usual(pack: PackResource, property: String) -> Variant:
	var table := property.get_base_dir()
	if table not in TABLES or Setup.pack_problem(pack):
		return null
	return pack.compiled.rules[table].get(property.get_file())


## The arguments of `configure` that change one setting.
static func tables(property: String, value: Variant) -> Array:
	return TABLES.map(
		func(table: String) -> Dictionary:
			return {property.get_file(): value} if table == property.get_base_dir() else {}
	)


## Makes a property a menu of the pack's weapons.
static func choose_weapon(pack: PackResource, property: Dictionary) -> void:
	if Setup.pack_problem(pack):
		return
	property.type = TYPE_INT
	property.hint = PROPERTY_HINT_ENUM
	property.hint_string = ""
	for weapon in pack.compiled.weapon_names:
		property.hint_string += weapon.replace_chars(",:", ord(" ")) + ","
	property.hint_string += "None:-1"
	property.usage &= ~PROPERTY_USAGE_NIL_IS_VARIANT
