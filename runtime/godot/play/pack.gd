extends RefCounted
## A compiled pack, which any number of characters share. `formats/pack/archive.gd` reads one.
##
## `tables` and `rules` have the keys of docs/pack-format.md. Each array is flat, with its last axis varying fastest:
## a PackedFloat64Array, a PackedInt64Array, or for flags a PackedByteArray. Its shape is under its key plus "_shape".
## Every plain number is a float.

var error := ""  ## Why the pack cannot be played, or empty.
var path := ""
var tables := {}
var rules := {}
var set_names := PackedStringArray()
var weapon_names := PackedStringArray()

var _shared := {}


## `script.new(self)`, made once for all characters: for tables that are worked out from the pack.
func shared(script: GDScript) -> RefCounted:
	if not _shared.has(script):
		_shared[script] = script.new(self)
	return _shared[script]
