//! Random machines in TypeScript.

use std::env;
use std::ops::Range;

use super::{Folder, as_game, every_extra, reload_until_advance, source, with_tuning};
use crate::codegen::{Extras, Language};

const START: &str = "const machine = Machine.";
const OPENING: &str = "const spare = new ScriptLog();
    const recorder = new Recorder((line) => (played.recording += line), $ARGUMENTS);";
const RELOAD: &str =
    "machine.copyFrom(Machine.load(JSON.parse(JSON.stringify(machine.save()))$TUNING).clone());";
const ENDING: &str = "played.save = JSON.stringify(machine.save());";

/// Stricter than `--strict`, as the templates of web games are.
const SETTINGS: &str = r#"{"compilerOptions": {
    "strict": true, "noUnusedLocals": true, "noUnusedParameters": true, "noImplicitOverride": true,
    "noImplicitReturns": true, "noFallthroughCasesInSwitch": true, "noUncheckedIndexedAccess": true,
    "exactOptionalPropertyTypes": true, "erasableSyntaxOnly": true, "allowUnreachableCode": false,
    "target": "es2020", "module": "es2020", "lib": ["es2020"], "types": []
}}"#;

/// Leaves each seed's recording and last save in the folder.
pub fn play(seeds: Range<u64>) -> Folder {
    let mut folder = Folder::new();
    let mut main = "import { writeFileSync } from 'node:fs';\n".to_owned();
    for seed in seeds {
        let reload = with_tuning(RELOAD, seed, ", machine.tuning");
        let mut reload = reload_until_advance(&reload);
        let game = as_game(
            &source(seed, Language::TypeScript, every_extra()),
            START,
            [OPENING, ENDING],
            |call| {
                call.replacen("machine", "recorder", 1).replace("log.step()", "spare.step()")
                    + reload(call)
            },
        );
        folder.write(
            &format!("game_{seed}.ts"),
            game + r#"export const played = { recording: "", save: "" };"#,
        );
        folder.write(
            &format!("plain_{seed}.ts"),
            source(seed, Language::TypeScript, Extras::default()),
        );
        main += &format!(
            "(await import('./plain_{seed}.js')).runTests();
            const game{seed} = await import('./game_{seed}.js');
            game{seed}.runTests();
            writeFileSync('{seed}.sim', game{seed}.played.recording);
            writeFileSync('{seed}.json', game{seed}.played.save);\n"
        );
    }
    folder.write("main.js", main);
    folder.write("package.json", r#"{"type": "module"}"#);
    folder.write("tsconfig.json", SETTINGS);
    folder.run(env::var("TSC").unwrap_or("tsc".to_owned()), "");
    folder.run("node", "main.js");
    folder
}
