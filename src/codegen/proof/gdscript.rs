//! Random machines in GDScript, as Godot 3 runs it and as gdtoolkit reads Godot 4's.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use regex::Regex;
use serde_json::{Map, Value, json};

use super::{Folder, every_extra, reload_until_advance, source};
use crate::codegen::{Extras, Language, generate};
use crate::formats::machine_from;

/// Awkward names cannot all be in the style that the linter wants.
const LINT: &str =
    "disable: [class-name, class-variable-name, constant-name, enum-name, enum-element-name,
  function-name, function-variable-name]";

const OPENING: &str = "\
\tvar game = Engine.get_meta(\"game\")
\tvar spare = FsmScriptLog.new()
\tvar recorder = get_script().new()
\trecorder.connect(\"recorded\", game, \"note\")
";
const RELOAD: &str = "game.reload(machine, script_log)";

/// Each call of the test's machine is made of a recorder too, and followed by a save and a load.
fn as_game(source: &str) -> String {
    let source = source.replace(" \\\n", " ");
    let (head, rest) = source.split_once("func _fsm_test_random() -> bool:\n").unwrap();
    let (body, tail) = rest.split_once("\treturn script_log.passes\n").unwrap();
    let mut game = format!("{head}func _fsm_test_random() -> bool:\n{OPENING}");
    let (mut reload, mut has_started) = (reload_until_advance(RELOAD), false);
    for line in body.lines() {
        game += &format!("{line}\n");
        let statement = line.trim_start();
        let margin = &line[..line.len() - statement.len()];
        let call = statement.replacen("script_log.step(machine)", "machine", 1);
        if let Some(method) = call.strip_prefix("machine.") {
            has_started |= method.starts_with("start(");
            game += &format!("{margin}recorder.{}\n", method.replacen("(script_log", "(spare", 1));
            game += &format!("{margin}{}\n", if has_started { reload(&call) } else { "" });
        }
    }
    format!("{game}\t{RELOAD}\n\treturn script_log.passes\n{tail}")
}

/// The seeds whose names and texts have no NUL.
pub fn possible(seeds: Range<u64>) -> Vec<u64> {
    seeds
        .filter(|&seed| !source(seed, Language::GdScript, every_extra()).contains("\\ufffd"))
        .collect()
}

/// Leaves each seed's recording and last save in the folder.
pub fn play(seeds: &[u64]) -> Folder {
    let mut folder = Folder::new();
    let named = |seed, name: &str, extras| {
        source(
            seed,
            Language::GdScript,
            Extras { namespace: Some(format!("{name}{seed}")), ..extras },
        )
    };
    // The linter is slow, and a test is most of a file.
    for &seed in seeds.iter().take(12) {
        folder.write(&format!("linted_{seed}.gd"), named(seed, "Linted", every_extra()));
    }
    folder.write("gdlintrc", LINT);
    folder.run("gdlint", ".");
    for &seed in seeds {
        folder.write(&format!("plain_{seed}.gd"), named(seed, "Plain", Extras::default()));
        folder.write(&format!("game_{seed}.gd"), as_game(&named(seed, "Game", every_extra())));
    }
    folder.write("play.gd", include_str!("../../../tests/languages/godot/play.gd"));
    folder.write("game.gd", include_str!("../../../tests/languages/godot/game.gd"));
    let godot = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/languages/godot/run.sh");
    assert!(folder.run(godot, "play.gd").contains("all passed"));
    folder
}

/// What a script without `extends` may not declare: the classes and global functions, and the
/// members of `RefCounted`.
fn reserved_by(api: &Value) -> BTreeSet<&str> {
    fn items(list: &Value) -> impl Iterator<Item = &Value> {
        list.as_array().into_iter().flatten()
    }
    let bases =
        items(&api["classes"]).filter(|it| it["name"] == "Object" || it["name"] == "RefCounted");
    let members = bases.flat_map(|class| {
        let values = items(&class["enums"]).flat_map(|it| items(&it["values"]));
        ["methods", "signals", "constants"]
            .into_iter()
            .flat_map(|key| items(&class[key]))
            .chain(values)
    });
    let globals = ["classes", "builtin_classes", "utility_functions", "global_enums"]
        .into_iter()
        .flat_map(|key| items(&api[key]));
    globals.chain(members).filter_map(|it| it["name"].as_str()).collect()
}

#[test]
#[ignore = "needs Godot 4's extension_api.json in $GODOT_API"]
fn nothing_is_named_as_godot_4_has_reserved() {
    let api = std::fs::read_to_string(std::env::var("GODOT_API").unwrap()).unwrap();
    let api: Value = serde_json::from_str(&api).unwrap();
    let reserved = reserved_by(&api);
    let stems = reserved.iter().map(|it| it.trim_start_matches("get_").trim_start_matches("set_"));
    // The mark is no part of an identifier, and keeps a name from being a word of conditions.
    let words = || stems.clone().map(|it| format!("{it}!"));
    let enums: Map<_, _> =
        words().map(|it| (it, json!({"type": "enum", "values": ["a"]}))).collect();
    let consts: Map<_, _> = words().map(|it| (it, json!(1))).collect();
    let machines = [("params", enums), ("consts", consts)].map(|(key, names)| {
        let machine =
            machine_from(&json!({"initial": "a", "states": ["a"], key: names}).to_string());
        generate(&machine, Language::GdScript, &every_extra())
    });
    let random =
        crate::testing::seeds(60).map(|seed| source(seed, Language::GdScript, every_extra()));
    let declaration = Regex::new(
        r"(?m)^\s*(?:static )?(?:func|var|const|enum|signal|class|for) (\w+)|[(,] ?(\w+): \w+[,) ]",
    )
    .unwrap();
    for source in machines.into_iter().chain(random) {
        let code =
            source.lines().filter(|it| !it.trim_start().starts_with('#') && !it.contains("expect"));
        for found in code.flat_map(|line| declaration.captures_iter(line)) {
            let name = found.get(1).or(found.get(2)).unwrap().as_str();
            assert!(!reserved.contains(name), "{}", &found[0]);
        }
    }
}
