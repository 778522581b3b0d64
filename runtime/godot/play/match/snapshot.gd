extends RefCounted
## A character's state as bytes, which the Python runtime reads and writes too. docs/match.md gives the layout.

const Columns := preload("columns.gd")
const Montage := preload("../../sim/montage.gd")
const MontageClips := preload("../montage_clips.gd")
const Pack := preload("../pack.gd")
const Rules := preload("../../sim/rules.gd")
const State := preload("../../sim/step.gd")

const MAGIC := "AS"
const VERSION := 3
const HEADER := 11  # bytes: the magic, the version, the fingerprint and the checksum
const MOST_UNPACKED := 1 << 20  # bytes
const NEW_LINE := 10
const MISFIT := "that snapshot does not fit this runtime."

var problem := ""  ## Why the last `read` gave null.

var _pack: Pack
var _rules: Rules
var _columns: Columns
var _made_for: PackedByteArray  # four bytes that tell packs, and tick rates, apart
var _unread := StreamPeerBuffer.new()


func _init(pack: Pack, rules: Rules) -> void:
	_pack = pack
	_rules = rules
	_columns = pack.shared(Columns)
	var names := PackedStringArray(pack.tables.body.skeleton.names) + pack.set_names + pack.weapon_names
	var numbers := PackedFloat64Array([rules.tick_rate, PackedFloat32Array([pack.rules.movement.jog_speed])[0]])
	numbers += rules.clip_table.duration + pack.tables.clip_table.feet + rules.arsenal.interval
	numbers += PackedFloat64Array(Array(rules.arsenal.magazine))
	_made_for = _digest("\n".join(names).to_utf8_buffer() + numbers.to_byte_array())


func write(state: State) -> PackedByteArray:
	var whole := PackedInt64Array()
	var real := PackedFloat64Array()
	_columns.list(state, whole, real)
	var shape := Columns.shape_of(state)
	for montage in state.montages:
		shape.append(montage.cue())
	var text := JSON.stringify(shape, "", false, true) + "\n"
	var body := (text.to_utf8_buffer() + _packed(whole) + _packed(real)).compress(FileAccess.COMPRESSION_DEFLATE)
	var head := MAGIC.to_ascii_buffer() + PackedByteArray([VERSION]) + _made_for
	return head + _digest(head + body) + body


func read(data: PackedByteArray) -> State:
	problem = _refusal(data)
	if problem:
		return null
	var body := data.slice(HEADER).decompress_dynamic(MOST_UNPACKED, FileAccess.COMPRESSION_DEFLATE)
	var end := body.find(NEW_LINE)
	var state := _blank(JSON.parse_string(body.slice(0, end).get_string_from_utf8()))
	if not state:
		return null
	var whole := PackedInt64Array()
	var real := PackedFloat64Array()
	_columns.list(state, whole, real)
	_unread.data_array = body.slice(end + 1)
	if not (_unpack(whole) and _unpack(real) and _unread.get_available_bytes() == 0):
		problem = MISFIT
		return null
	_columns.fill(state, whole, real)
	return state


func _refusal(data: PackedByteArray) -> String:
	var marked := data.size() > HEADER and data.slice(0, 2) == MAGIC.to_ascii_buffer()
	if not marked or data.slice(7, HEADER) != _digest(data.slice(0, 7) + data.slice(HEADER)):
		return "those bytes are damaged, or are not a snapshot."
	if data[2] != VERSION:
		return "that snapshot has version %d, and this runtime reads version %d." % [data[2], VERSION]
	if data.slice(3, 7) != _made_for:
		return "that snapshot was taken with another pack or tick rate. Use the same on both sides."
	return ""


func _blank(shape: Variant) -> State:
	if not (shape is Array and shape.size() >= 3):
		problem = MISFIT
		return null
	var state := Columns.blank(_rules, shape)
	for cue: Variant in shape.slice(3):
		state.montages.append(Montage.new())
		var clips: Dictionary = _pack.shared(MontageClips).among(cue[0]) if cue is Array and cue else {}
		problem = state.montages[-1].take_cue(cue, clips, _pack.tables.body.skeleton.names) if cue is Array else MISFIT
		if problem:
			return null
	return state


## A bit for each number that is narrow, a bit for each that is wide, and then those numbers. The others are 0.
static func _packed(values: Variant) -> PackedByteArray:
	var is_real := values is PackedFloat64Array
	var count: int = values.size()
	var exact: Variant = PackedFloat32Array(Array(values)) if is_real else values
	var bits := PackedByteArray()
	var narrow := StreamPeerBuffer.new()
	var wide: Variant = values.slice(0, 0)
	bits.resize((2 * count + 7) >> 3)
	for number in count:
		var value: Variant = values[number]
		var bit := number
		if value == 0:
			continue
		if is_real and exact[number] == value:
			narrow.put_float(value)
		elif not is_real and value >= -128 and value < 128:
			narrow.put_8(value)
		else:
			wide.append(value)
			bit += count
		bits[bit >> 3] |= 128 >> (bit & 7)
	return bits + narrow.data_array + wide.to_byte_array()


## Fills `values` from the bytes that are left, and gives whether there were enough.
func _unpack(values: Variant) -> bool:
	var is_real := values is PackedFloat64Array
	var count: int = values.size()
	if _unread.get_available_bytes() < (2 * count + 7) >> 3:
		return false
	var bits: PackedByteArray = _unread.get_data((2 * count + 7) >> 3)[1]
	values.fill(0)
	for bit in 2 * count:
		if not bits[bit >> 3] & (128 >> (bit & 7)):
			continue
		if _unread.get_available_bytes() < (8 if bit >= count else 4 if is_real else 1):
			return false
		if is_real:
			values[bit % count] = _unread.get_float() if bit < count else _unread.get_double()
		else:
			values[bit % count] = _unread.get_8() if bit < count else _unread.get_64()
	return true


static func _digest(data: PackedByteArray) -> PackedByteArray:
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	hashing.update(data)
	return hashing.finish().slice(0, 4)
