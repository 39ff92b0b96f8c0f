# Writes a file of some `shape`, which is past a limit or close to one. Set it with -v.

function repeat(text, count,    i) {
    for (i = 0; i < count; i++) printf "%s", text
}

function head() {
    print "initial: s0\nparams: {a: bool, x: float}"
}

function states(count,    i) {
    print "states:"
    for (i = 0; i < count; i++) print "  s" i ":"
}

function ring(count,    i) {
    head()
    states(count)
    print "transitions:"
    for (i = 0; i < count; i++) {
        print "- {from: s" i ", to: s" (i + 1) % count ", on: e" i % 50 ", when: x > " i % 20 "}"
        print "- {from: s" i ", to: s" int(i / 2) ", when: a, after: 1}"
    }
}

function start_transition(key) {
    head()
    states(2)
    printf "transitions:\n- from: s0\n  to: s1\n  %s: ", key
}

function aliases(    level) {
    print "a0: &a0 [x, x, x, x, x, x, x, x, x]"
    for (level = 1; level <= 12; level++) {
        printf "a%d: &a%d [", level, level
        repeat("*a" (level - 1) ", ", 9)
        print "]"
    }
}

function scene(content, count) {
    printf "<node kind=\"StateMachine\" start=\"s\">"
    repeat(content, count)
    print "</node>"
}

# It changes on every tick, and never comes back to where it was.
function counter(    i) {
    head()
    print "vars: {n: {type: int, min: 0, max: 2000000000}}\nstates: {s0: {update: n += 1}, s1: }"
    print "transitions:"
    for (i = 0; i < 100; i++) print "- {from: s0, to: s1, when: x > " i "}"
}

function unity(count,    i) {
    print "%YAML 1.1\n--- !u!91 &1\nAnimatorController:\n  m_AnimatorLayers:"
    print "  - m_StateMachine: {fileID: 2}\n--- !u!1107 &2\nAnimatorStateMachine:\n  m_ChildStates:"
    for (i = 0; i < count; i++) print "  - m_State: {fileID: " 10 + i "}"
    for (i = 0; i < count; i++) print "--- !u!1102 &" 10 + i "\nAnimatorState:\n  m_Name: s" i
}

function godot(count,    i) {
    print "[gd_resource type=\"AnimationNodeStateMachine\" format=3]"
    print "[sub_resource type=\"AnimationNodeAnimation\" id=\"a\"]\n[resource]"
    for (i = 0; i < count; i++) print "states/s" i "/node = SubResource(\"a\")"
}

BEGIN {
    if (shape == "size") { head(); repeat("# Twenty bytes each\n", 1700000) }
    if (shape == "yaml-nesting") { printf "a: "; repeat("[\"]\", ", 2400000) }
    if (shape == "aliases") aliases()
    if (shape == "values") { head(); print "transitions:"; repeat("- {from: s, to: t}\n", 1500000) }
    if (shape == "states") { head(); states(2000000) }
    if (shape == "wildcards") {
        head(); states(100000); print "transitions:"; repeat("- {from: \"*\", to: s0}\n", 100000)
    }
    if (shape == "condition-nesting") { start_transition("when"); repeat("((((((((((", 3000000) }
    if (shape == "condition-terms") { start_transition("when"); repeat("a or ", 6000000) }
    if (shape == "late-duration") { ring(240000); print "- {from: s0, to: s1, after: 1e12}" }
    if (shape == "late-ticks") { repeat("tick\n", 6000000); print "tick 10000000000" }
    if (shape == "unity-states") unity(350000)
    if (shape == "godot-states") godot(800000)
    if (shape == "xml-nesting") scene("<a>", 10000000)
    if (shape == "xml-states") scene("<state name=\"s\"/>", 1900000)
    if (shape == "busy-ticks") print "tick 1000000000"
    if (shape == "counter") counter()
    if (shape == "ring") ring(count)
}
