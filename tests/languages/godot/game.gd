# Keeps a machine's recording, and puts its twin through JSON after every call.
var recording: String = ""
var json: String = ""


func note(line: String) -> void:
	recording += line


func reload(machine: Object, host: Object) -> void:
	json = _spell(machine.save())
	if not machine.load_save(parse_json(json), host):
		printerr("ERROR: refused ", json)


# Godot 3's own JSON has six decimals, and leaves control characters as they are.
func _spell(value) -> String:
	var items: PoolStringArray = PoolStringArray()
	match typeof(value):
		TYPE_DICTIONARY:
			for key in value:
				items.append(_spell(key) + ":" + _spell(value[key]))
			return "{" + items.join(",") + "}"
		TYPE_ARRAY:
			for item in value:
				items.append(_spell(item))
			return "[" + items.join(",") + "]"
		TYPE_REAL:
			var exponent: int = int(floor(log(abs(value)) / log(10.0))) - 15 if value else 0
			return str(int(round(value / pow(10.0, exponent)))) + "e" + str(exponent)
		TYPE_STRING:
			var text: String = value.replace("\\", "\\\\").replace('"', '\\"')
			for code in range(1, 32):
				text = text.replace(char(code), "\\u%04x" % code)
			return '"' + text + '"'
	return to_json(value)
