# Writes a Unity project of `size` characters into `folder`. `controller` is the file to copy for each.
#
# A character has a controller, a prefab, three scripts and sixty tiles, each with a
# `.meta` file. Ten characters share a scene of about 1 MB. One script in thirty has a slip.

function guid(kind, number) { return sprintf("a%03d%028d", kind, number) }

function create(name, id) {
    close(file)
    file = folder "/" name ".meta"
    printf "fileFormatVersion: 2\nguid: %s\nDefaultImporter:\n  assetBundleName: \n", id >file
    close(file)
    file = folder "/" name
}

function asset(name, id) {
    create(name, id)
    print "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:" >file
}

function component(id, script, fields,    field) {
    printf "--- !u!114 &%d\nMonoBehaviour:\n  m_ObjectHideFlags: 0\n", id >file
    printf "  m_Script: {fileID: 11500000, guid: %s, type: 3}\n  m_Name: \n", script >file
    for (field = 0; field < fields; field++) {
        printf "  value%d: %d.5\n  label%d: text %d of %d\n", field, field, field, field, id % 50 >file
    }
}

function script(name, id, number, call,    method) {
    create("Assets/" number "/" name number ".cs", id)
    printf "using UnityEngine;\n\npublic class %s%d : MonoBehaviour\n{\n", name, number >file
    print "    [SerializeField] Animator animator;\n    float speed;" >file
    for (method = 0; method < 30; method++) {
        printf "    // Moves on.\n    void Step%d(float time)\n    {\n", method >file
        printf "        if (speed > %d) { speed -= time; Debug.Log(\"slower\"); }\n    }\n", method >file
    }
    printf "    void Update() { %s }\n}\n", call >file
}

function character(number,    place, slip) {
    system("mkdir -p '" folder "/Assets/" number "'")
    create("Assets/" number "/Hero.controller", guid(1, number))
    printf "%s", controller_text >file
    slip = number % 10 == 0 ? "hurt" : "hit"
    script("Motor", guid(2, number), number, "animator.SetFloat(\"speed\", speed); animator.SetTrigger(\"" slip "\");")
    script("Brain", guid(3, number), number, "GetComponent<Motor" number ">().enabled = true;")
    script("Sound", guid(4, number), number, "speed = 0;")
    asset("Assets/" number "/Hero.prefab", guid(5, number))
    printf "--- !u!95 &1\nAnimator:\n  m_Controller: {fileID: 9100000, guid: %s, type: 2}\n", guid(1, number) >file
    for (place = 2; place < 100; place++) component(place, guid(2 + place % 3, number), 10)
    for (place = 0; place < 60; place++) {
        asset("Assets/" number "/Tile" place ".asset", guid(6, number * 60 + place))
        component(1, guid(9, 0), 12)
    }
}

BEGIN {
    while ((getline line <controller) > 0) controller_text = controller_text line "\n"
    system("mkdir -p '" folder "/Assets' '" folder "/ProjectSettings'")
    settings = folder "/ProjectSettings/EditorBuildSettings.asset"
    print "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1045 &1\nEditorBuildSettings:\n  m_Scenes:" >settings
    for (number = 0; number < size; number++) {
        character(number)
        if (number % 10 != 9) continue
        printf "  - enabled: 1\n    path: Assets/%d.unity\n", number >settings
        asset("Assets/" number ".unity", guid(7, number))
        for (place = 1; place < 2000; place++) {
            component(place, place <= 10 ? guid(5, number + 1 - place) : guid(9, 0), 10)
        }
    }
}
