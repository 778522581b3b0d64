extends RefCounted
## Reads an .aimpack. Each function gives a pack, whose `error` says if it cannot be played.

const Decoder := preload("codec.gd")
const Pack := preload("../../play/pack.gd")

const FORMAT := 2
const REVISION := 3
const TABLES := ["body", "set_names", "clip_table", "frames", "layers", "move_table", "montages", "height"]
const RULES := ["movement", "turn", "play", "arsenal", "weapon_sets"]
const DAMAGED := "is damaged, or is not an .aimpack (%s). Export it again."


static func load_pack(path: String) -> Pack:
	if not FileAccess.file_exists(path):
		return _refused(path, "does not exist.")
	var contents := _json(path, "pack.json")
	if not contents:
		return _refused(path, DAMAGED % "it has no table of contents")
	var problem := _problem(contents)
	if problem:
		return _refused(path, problem)
	var decoder := Decoder.new(_member(path, "arrays.bin"))
	var pack := Pack.new()
	pack.path = path
	pack.tables = decoder.decode(contents.tables)
	pack.rules = decoder.decode(contents.rules)
	if decoder.damage:
		return _refused(path, DAMAGED % decoder.damage)
	pack.set_names = PackedStringArray(pack.tables.set_names)
	for weapon: Dictionary in pack.rules.arsenal.weapons:
		pack.weapon_names.append(weapon.name)
	return pack


## By name, the clips that the tables were compiled from. Their arrays are not read.
static func source_clips(path: String) -> Dictionary:
	return _json(path, "source.json").get("clips", {})


## One of those with its arrays. If they are damaged, that is an error, and it is empty.
static func with_arrays(path: String, source_clip: Dictionary) -> Dictionary:
	var decoder := Decoder.new(_member(path, "source.bin"))
	var clip: Dictionary = decoder.decode(source_clip)
	if decoder.damage:
		push_error("%s: %s" % [path, DAMAGED % decoder.damage])
	return {} if decoder.damage else clip


## Empty if it cannot be read.
static func _member(path: String, name: String) -> PackedByteArray:
	var zip := ZIPReader.new()
	return zip.read_file(name) if zip.open(path) == OK and name in zip.get_files() else PackedByteArray()


static func _json(path: String, name: String) -> Dictionary:
	var json := JSON.new()
	return json.data if json.parse(_member(path, name).get_string_from_utf8()) == OK and json.data is Dictionary else {}


static func _problem(contents: Dictionary) -> String:
	var format: Variant = contents.get("format")
	var revision: Variant = contents.get("revision", 0.0)
	if not (format is float and revision is float):
		return DAMAGED % "it names no format"
	if format > FORMAT or (format == FORMAT and revision > REVISION):
		return "was made by a newer Aimstride. Copy addons/aimstride from that version into this project."
	if format < FORMAT or revision < REVISION:
		return "was made by an older Aimstride. Export it again."
	var tables: Variant = contents.get("tables")
	var rules: Variant = contents.get("rules")
	var whole: bool = tables is Dictionary and rules is Dictionary and tables.has_all(TABLES) and rules.has_all(RULES)
	return "" if whole else DAMAGED % "a table is missing"


static func _refused(path: String, problem: String) -> Pack:
	var pack := Pack.new()
	pack.error = "%s: %s" % [path, problem]
	return pack
