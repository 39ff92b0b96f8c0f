//! Random machines in C#.

use std::ops::Range;
use std::path::Path;

use super::{Folder, as_game, every_extra, reload_until_advance, source, with_tuning};
use crate::codegen::{Extras, Language};

const START: &str = "Machine machine = Machine.";
const OPENING: &str = "var spare = new ScriptLog();
    var recorder = new Recorder(global::Game.Recording = new System.IO.StringWriter(), $ARGUMENTS);";
const RELOAD: &str =
    "machine = Machine.FromSave((Save)global::Game.Reload(machine.ToSave())$TUNING);";

/// .NET Standard has no JSON library, so the program that has one lends it.
const GAME: &str = "
    public static class Game {
        public static System.IO.StringWriter Recording;
        public static System.Func<object, object> Reload;
    }";

const MAIN: &str = r#"
    using System.IO;
    using System.Text.Json;
    string json = "";
    int status = 0;
    Game.Reload = save => JsonSerializer.Deserialize(json = JsonSerializer.Serialize(save), save.GetType());
    void Play(int seed, System.Func<int> plain, System.Func<int> game) {
        if ((plain() | game()) != 0) {
            System.Console.WriteLine($"in seed {seed}");
            status = 1;
        }
        File.WriteAllText($"{seed}.sim", Game.Recording.ToString());
        File.WriteAllText($"{seed}.json", json);
    }
"#;

/// Leaves each seed's recording and last save in the folder.
pub fn play(seeds: Range<u64>) -> Folder {
    let mut folder = Folder::new();
    let (mut main, mut files) = (MAIN.to_owned(), String::new());
    for seed in seeds {
        let named = |name: &str, extras| {
            source(
                seed,
                Language::CSharp,
                Extras { namespace: Some(format!("{name}{seed}")), ..extras },
            )
        };
        let ending = with_tuning(RELOAD, seed, ", machine.Tuning");
        let mut reload = reload_until_advance(&ending);
        let game = as_game(&named("Game", every_extra()), START, [OPENING, &ending], |call| {
            call.replacen("machine", "recorder", 1).replace("log.Step()", "spare.Step()")
                + reload(call)
        });
        folder.write(&format!("game_{seed}.cs"), game);
        folder.write(&format!("plain_{seed}.cs"), named("Plain", Extras::default()));
        files += &format!(" game_{seed}.cs plain_{seed}.cs");
        main += &format!(
            "Play({seed}, Plain{seed}.Machine.ScriptTests.Main, Game{seed}.Machine.ScriptTests.Main);\n"
        );
    }
    folder.write("game.cs", GAME);
    folder.write("main.cs", main + "return status;");
    let csc = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/languages/csharp.sh");
    folder.run(&csc, &format!("library machines.dll -define:FSM_TESTS -doc:machines.xml -nowarn:CS1591 game.cs {files}"));
    folder.run(&csc, "program main.dll -r:machines.dll main.cs");
    folder.run("dotnet", "main.dll");
    folder
}
