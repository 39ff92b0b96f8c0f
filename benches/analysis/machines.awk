# Writes a seeded machine. Set `shape` and `states` with -v.

# Park and Miller's generator, which is exact in any awk.
function below(bound) {
    seed = seed * 16807 % 2147483647
    return seed % bound
}

function bool_term(count) {
    return (below(2) ? "not " : "") "b" below(count)
}

function float_term() {
    return "f" below(20) (below(2) ? " > " : " <= ") below(100)
}

function transition(from, to, rest) {
    print "  - {from: s" from ", to: s" to ", " rest "}"
}

function declare(prefix, count, type,    i) {
    for (i = 0; i < count; i++) print "  " prefix i ": " type
}

function list_states(    i) {
    print "states:"
    declare("s", states, "")
    print "transitions:"
}

# Four transitions a state. The last needs neither a trigger nor time, so flicker has to be sought.
function wide(    i) {
    print "params:"
    declare("b", 48, "bool"); declare("f", 20, "float"); declare("t", 32, "trigger")
    list_states()
    for (i = 0; i < states; i++) {
        transition(i, (i + 1) % states, "when: t" below(32) " and " bool_term(48))
        transition(i, below(states), "when: " float_term() " and " bool_term(48) ", after: " (1 + below(600)) "s")
        transition(i, below(states), "when: t" below(32) " and " float_term())
        transition(i, below(states), "when: " bool_term(48) " and " bool_term(48) " and " float_term())
    }
}

function buttons(    i, j) {
    print "params:"
    declare("k", 16, "button")
    list_states()
    for (i = 0; i < states; i++)
        for (j = 0; j < 16; j++)
            transition(i, (i + j + 1) % states, "when: " (j % 4 ? "pressed" : "released") "(k" j ")")
}

function counter(    i) {
    print "vars: {n: {type: int, min: 0, max: 1000}}"
    list_states()
    for (i = 0; i < states; i++) transition(i, (i + 1) % states, "on: next, do: n += 1")
    transition(1, 0, "when: n == 1000, after: 600s, do: n = 0")
}

function guarded(    i) {
    print "params:"
    declare("b", 20, "bool")
    list_states()
    for (i = 0; i < 1600; i++)
        transition(i % states, i < states ? (i + 1) % states : below(states), \
            "on: e" below(3) ", when: " bool_term(20) " and (" bool_term(20) " or " bool_term(20) ")")
}

# Only the distance to the last state tells two states apart.
function chain(    i) {
    print "states:"
    declare("s", states - 1, "")
    print "  s" states - 1 ": {enter: done}\ntransitions:"
    for (i = 1; i < states; i++) transition(i - 1, i, "on: next")
}

# A random acceptor over four symbols. The same one goes to the file `fst`, for OpenFst.
function acceptor(    i, symbol, to) {
    print "states:"
    for (i = 0; i < states; i++) {
        accepts[i] = below(2)
        print "  s" i ":" (accepts[i] ? " {enter: accept}" : "")
    }
    print "transitions:"
    for (i = 0; i < states; i++) {
        for (symbol = 1; symbol <= 4; symbol++) {
            to = symbol == 1 ? (i + 1) % states : below(states)
            transition(i, to, "on: e" symbol)
            print i, to, symbol > fst
        }
    }
    for (i = 0; i < states; i++) if (accepts[i]) print i > fst
}

BEGIN {
    seed = 2024
    print "initial: s0"
    if (shape == "wide") wide()
    if (shape == "buttons") buttons()
    if (shape == "counter") counter()
    if (shape == "guarded") guarded()
    if (shape == "chain") chain()
    if (shape == "acceptor") acceptor()
}
