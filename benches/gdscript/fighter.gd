# fighter.fsm.yaml by hand, with signals for entered and exited.
signal entered(state)
signal exited(state)

enum State { IDLE, RUN, JUMP, FALL, ATTACK, HURT }
enum Event { MOVE, STOP, JUMP, LAND, ATTACK, HIT }

var grounded: bool = false
var stamina: int = 0
var _state: int = State.IDLE


func set_grounded(value: bool) -> void:
	grounded = value


func set_stamina(value: int) -> void:
	stamina = value


func get_state() -> int:
	return _state


func send(event: int) -> void:
	match event:
		Event.MOVE:
			if _state == State.IDLE:
				_change(State.RUN)
		Event.STOP:
			if _state == State.RUN or _state == State.ATTACK or _state == State.HURT:
				_change(State.IDLE)
			elif _state == State.JUMP:
				_change(State.FALL)
		Event.JUMP:
			if grounded and (_state == State.IDLE or _state == State.RUN):
				_change(State.JUMP)
		Event.LAND:
			if grounded and _state == State.FALL:
				_change(State.IDLE)
		Event.ATTACK:
			if _state == State.IDLE and stamina >= 20:
				_change(State.ATTACK)
		Event.HIT:
			if _state == State.IDLE or _state == State.RUN or _state == State.ATTACK:
				_change(State.HURT)


func _change(state: int) -> void:
	emit_signal("exited", _state)
	_state = state
	emit_signal("entered", state)
