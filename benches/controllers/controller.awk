# Writes a controller with `states` states, laid out as Unity's editor does.
#
# Each state leads to the next on an int and back to the first at an exit time. Any State leads to
# the last on a trigger. Every fourth controller has a flicker, so that findings are timed too.

function object(class, name, id) {
    printf "--- !u!%d &%d\n%s:\n", class, id, name
    print "  m_ObjectHideFlags: 1"
    print "  m_CorrespondingSourceObject: {fileID: 0}"
    print "  m_PrefabInstance: {fileID: 0}"
    print "  m_PrefabAsset: {fileID: 0}"
}

function parameter(name, type) {
    printf "  - m_Name: %s\n    m_Type: %d\n", name, type
    print "    m_DefaultFloat: 0\n    m_DefaultInt: 0\n    m_DefaultBool: 0"
    print "    m_Controller: {fileID: 9100000}"
}

# With no parameter, it has an exit time instead.
function transition(id, target, name, mode, threshold) {
    object(1101, "AnimatorStateTransition", id)
    print "  m_Name: "
    if (name == "") {
        print "  m_Conditions: []"
    } else {
        printf "  m_Conditions:\n  - m_ConditionMode: %d\n", mode
        printf "    m_ConditionEvent: %s\n    m_EventTreshold: %s\n", name, threshold
    }
    printf "  m_DstStateMachine: {fileID: 0}\n  m_DstState: {fileID: %d}\n", STATE + target
    print "  m_Solo: 0\n  m_Mute: 0\n  m_IsExit: 0\n  serializedVersion: 3"
    print "  m_TransitionDuration: 0.25\n  m_TransitionOffset: 0"
    printf "  m_ExitTime: 0.%d\n  m_HasExitTime: %d\n", 70 + id % 29, name == ""
    print "  m_HasFixedDuration: 1\n  m_InterruptionSource: 0\n  m_OrderedInterruption: 1"
    print "  m_CanTransitionToSelf: 1"
}

function state(place) {
    object(1102, "AnimatorState", STATE + place)
    printf "  m_Name: State %d\n  m_Speed: 1\n  m_CycleOffset: 0\n  m_Transitions:\n", place
    printf "  - {fileID: %d}\n  - {fileID: %d}\n", FORTH + place, BACK + place
    print "  m_StateMachineBehaviours: []\n  m_Position: {x: 50, y: 50, z: 0}\n  m_IKOnFeet: 0"
    print "  m_WriteDefaultValues: 1\n  m_Mirror: 0\n  m_SpeedParameterActive: 0"
    print "  m_MirrorParameterActive: 0\n  m_CycleOffsetParameterActive: 0"
    print "  m_TimeParameterActive: 0"
    printf "  m_Motion: {fileID: 7400000, guid: %032d, type: 2}\n", place + 1
    print "  m_Tag: \n  m_SpeedParameter: \n  m_MirrorParameter: \n  m_CycleOffsetParameter: "
    print "  m_TimeParameter: "
}

BEGIN {
    MACHINE = 110700000; STATE = 110200000; FORTH = 110100000; BACK = 110110000; ANY = 110120000
    print "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:"
    object(91, "AnimatorController", 9100000)
    print "  m_Name: Generated\n  serializedVersion: 5\n  m_AnimatorParameters:"
    parameter("speed", 1); parameter("step", 3); parameter("hit", 9)
    print "  m_AnimatorLayers:\n  - serializedVersion: 5\n    m_Name: Base Layer"
    printf "    m_StateMachine: {fileID: %d}\n    m_SyncedLayerIndex: -1\n", MACHINE

    object(1107, "AnimatorStateMachine", MACHINE)
    print "  m_Name: Base Layer\n  m_ChildStates:"
    for (place = 0; place < states; place++) {
        printf "  - serializedVersion: 1\n    m_State: {fileID: %d}\n", STATE + place
        printf "    m_Position: {x: %d, y: 120, z: 0}\n", 240 * place
    }
    printf "  m_ChildStateMachines: []\n  m_AnyStateTransitions:\n  - {fileID: %d}\n", ANY
    print "  m_EntryTransitions: []\n  m_StateMachineTransitions: {}"
    printf "  m_DefaultState: {fileID: %d}\n", STATE

    transition(ANY, states - 1, "hit", 1, 0)
    for (place = 0; place < states; place++) {
        state(place)
        transition(FORTH + place, (place + 1) % states, "step", 6, place)
        if (place == 0) {
            transition(BACK, 2, "speed", 3, 1)
        } else if (place == 2) {
            transition(BACK + place, 0, "speed", 4, states % 4 == 0 ? 2 : 0.5)
        } else {
            transition(BACK + place, 0, "")
        }
    }
}
