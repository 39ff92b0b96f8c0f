# Builds seeded random state machines, saves each as a scene, and plays it in the engine. What the
# engine did is saved beside the scene, as a script for `fsm test`.
#
#   godot3-server --path FOLDER --script record.gd
extends SceneTree

const MACHINES := 300
const STEPS := 40
const STATES := ["idle", "run", "Start", "End", "big jump", "über"]
const CONDITIONS := ["go", "hit", "on floor"]
# Every clip lasts a second. Short frames never add up to that, and a long one ends the clip.
const SHORT_FRAME := 0.001
const LONG_FRAME := 2.0
const SYNC := AnimationNodeStateMachineTransition.SWITCH_MODE_SYNC
const AT_END := AnimationNodeStateMachineTransition.SWITCH_MODE_AT_END

var random := RandomNumberGenerator.new()


func _initialize() -> void:
	call_deferred("record_all")


func record_all() -> void:
	for number in MACHINES:
		random.seed = number
		var scene := PackedScene.new()
		var path: String = "res://%d.tscn" % number
		var built := build_scene()
		scene.pack(built)
		ResourceSaver.save(path, scene)
		built.free()

		var character: Node = load(path).instance()
		root.add_child(character)
		var script := File.new()
		script.open("res://%d.sim" % number, File.WRITE)
		script.store_line("machine %d.tscn" % number)
		play(character.get_node("Tree"), script)
		script.close()
		character.free()
	quit()


func build_scene() -> Node:
	var character := Node.new()
	character.name = "Character"
	var player := AnimationPlayer.new()
	player.name = "Player"
	player.add_animation("clip", Animation.new())
	var tree := AnimationTree.new()
	tree.name = "Tree"
	tree.tree_root = build_machine()
	tree.anim_player = NodePath("../Player")
	tree.process_mode = AnimationTree.ANIMATION_PROCESS_MANUAL
	for child in [player, tree]:
		character.add_child(child)
		child.owner = character
	return character


func build_machine() -> AnimationNodeStateMachine:
	var machine := AnimationNodeStateMachine.new()
	var states := STATES.slice(0, random.randi_range(1, STATES.size() - 1))
	for state in states:
		var node := AnimationNodeAnimation.new()
		node.animation = "clip"
		machine.add_node(state, node, Vector2(random.randf(), random.randf()) * 500)
	machine.set_start_node(states[0])
	for _attempt in states.size() * 3:
		var from: String = pick(states)
		var to: String = pick(states)
		if from == to or machine.has_transition(from, to):
			continue
		var edge := AnimationNodeStateMachineTransition.new()
		# The very first frame can take two edges, so none may be open then.
		edge.auto_advance = from != states[0] and chance(0.2)
		edge.advance_condition = pick(CONDITIONS) if chance(0.7) else ""
		edge.switch_mode = random.randi_range(0, 2)
		edge.priority = random.randi_range(0, 2)
		edge.disabled = chance(0.15)
		machine.add_transition(from, to, edge)
	return machine


func play(tree: AnimationTree, script: File) -> void:
	tree.active = true
	var playback: AnimationNodeStateMachinePlayback = tree.get("parameters/playback")
	tree.advance(SHORT_FRAME)
	var has_ended := false
	for _step in STEPS:
		for condition in CONDITIONS:
			var property: String = "parameters/conditions/%s" % condition
			if is_read(tree.tree_root, condition) and chance(0.3):
				tree.set(property, not tree.get(property))
				script.store_line("set `%s` = %s" % [condition, str(tree.get(property)).to_lower()])
		var is_long := chance(0.3)
		var step := "tick"
		var source := playback.get_current_node()
		var edge := pick_edge_from(tree.tree_root, source)
		if edge >= 0 and chance(0.25):
			var target: String = tree.tree_root.get_transition_to(edge)
			# `fsm` takes a travel one edge at a time, and keeps none waiting.
			is_long = is_long or tree.tree_root.get_transition(edge).switch_mode == AT_END
			playback.travel(target)
			step = "send `travel_%s`" % target
		has_ended = has_ended or is_long
		if has_ended:
			script.store_line("set anim_done")
		tree.advance(LONG_FRAME if is_long else SHORT_FRAME)
		script.store_line(step)
		script.store_line("expect state `%s`" % playback.get_current_node())
		has_ended = has_ended and keeps_position(tree.tree_root, source, playback.get_current_node())


# Whether the next clip starts where the last one was.
func keeps_position(machine: AnimationNodeStateMachine, from: String, to: String) -> bool:
	for place in machine.get_transition_count():
		if machine.get_transition_from(place) == from and machine.get_transition_to(place) == to:
			return machine.get_transition(place).switch_mode == SYNC
	return true


# Those that `auto_advance` overrides are no parameters in `fsm`.
func is_read(machine: AnimationNodeStateMachine, condition: String) -> bool:
	for place in machine.get_transition_count():
		var edge := machine.get_transition(place)
		if edge.advance_condition == condition and not edge.auto_advance:
			return true
	return false


# Its place, or -1 if there is none.
func pick_edge_from(machine: AnimationNodeStateMachine, state: String) -> int:
	var places := []
	for place in machine.get_transition_count():
		if machine.get_transition_from(place) == state:
			places.append(place)
	return -1 if places.empty() else places[random.randi() % places.size()]


func pick(names: Array) -> String:
	return names[random.randi() % names.size()]


func chance(probability: float) -> bool:
	return random.randf() < probability
