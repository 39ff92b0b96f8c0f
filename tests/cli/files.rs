//! Which files are found, and which are written.

use crate::support::Project;

fn hero() -> Project {
    Project::new().with_fixture("hero.fsm.yaml").with("a.sim", "tick")
}

#[test]
fn a_gitignore_above_the_repository_hides_nothing() {
    let project = Project::new().with(".gitignore", "ai/").with("game/ai/a.fsm.yaml", "broken");
    project.fsm(&["lint", "game"]).exits(2).complains("no machine found");
    project.write("game/.git/HEAD", "");
    project.fsm(&["lint", "game"]).exits(1).prints("a.fsm.yaml");
}

#[test]
fn a_report_in_xml_replaces_the_last_one_but_never_a_scene() {
    let project = hero().with_fixture("hero.scene.xml");
    for _ in 0..2 {
        project.fsm(&["lint", "--format", "junit", "-o", "junit.xml"]).exits(0);
    }
    project.fsm(&["lint", "-o", "hero.scene.xml"]).exits(2).complains("only reads");
    project.fsm(&["gen", "hero.fsm.yaml", "-o", "hero.scene.xml"]).exits(2).complains("only reads");
}

#[test]
fn a_scene_is_not_replaced_even_if_its_machine_lies_past_the_size_limit() {
    let project = hero().with_fixture("hero.scene.xml");
    project.write("hero.scene.xml", " ".repeat(33 << 20) + &project.read("hero.scene.xml"));
    project.fsm(&["list", "-o", "hero.scene.xml"]).exits(2).complains("only reads");
}

#[test]
fn a_script_in_a_new_folder_above_finds_its_machine() {
    let project = hero();
    project.fsm(&["test", "--generate", "hero.fsm.yaml", "-o", "lost/../tests/new"]).exits(0);
    assert!(project.read("tests/new/hero-tour.sim").contains("machine ../../hero.fsm.yaml\n"));
}

#[test]
fn a_page_that_cannot_be_written_stops_the_run_before_it_starts() {
    let sim = |more: &[&str]| hero().fsm(&[&["sim", "hero.fsm.yaml", "a.sim"], more].concat());
    sim(&["-o", "a.html", "--html", "./a.html"]).exits(2).complains("one place");
    sim(&["--html", "lost/a.html"]).exits(2).complains("cannot write").never_says("start in");
}

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::Write;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use super::*;

    fn command(project: &Project, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsm"));
        command.current_dir(project.path("")).args(args).stderr(Stdio::null());
        command
    }

    #[test]
    fn a_stream_that_leads_to_a_file_is_added_to() {
        for stream in ["/dev/stdout", "/dev/fd/1"] {
            let project = hero().with("log", "earlier\n");
            let log = File::options().append(true).open(project.path("log")).unwrap();
            let mut dot = command(&project, &["dot", "hero.fsm.yaml", "-o", stream]);
            assert!(dot.stdout(log).status().unwrap().success());
            assert!(project.read("log").starts_with("earlier\ndigraph"), "{stream}");
        }
    }

    #[test]
    fn a_link_is_written_through_even_if_it_leads_to_nothing_yet() {
        let project = hero().with("real/other", "");
        std::os::unix::fs::symlink("real/a.dot", project.path("link.dot")).unwrap();
        project.fsm(&["dot", "hero.fsm.yaml", "-o", "link.dot"]).exits(0);
        assert!(project.read("real/a.dot").starts_with("digraph"));
    }

    fn entries(project: &Project) -> usize {
        std::fs::read_dir(project.path("")).unwrap().count()
    }

    /// Starts a trace that waits for more rows, and returns once its temporary file is there.
    fn start_trace(project: &Project, shell_setup: &str) -> Child {
        let before = entries(project);
        let line = format!("{shell_setup} exec \"$0\" sim hero.fsm.yaml -o trace");
        let mut shell = Command::new("sh");
        shell.args(["-c", &line, env!("CARGO_BIN_EXE_fsm")]).current_dir(project.path(""));
        let mut sim = shell.stdin(Stdio::piped()).spawn().unwrap();
        sim.stdin.as_ref().unwrap().write_all(b"speed,state\n0,idle\n0,idle\n").unwrap();
        while entries(project) == before {
            assert_eq!(sim.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(5));
        }
        sim
    }

    fn send(signal: i32, child: &Child) {
        let line = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    #[test]
    fn an_interrupted_output_leaves_the_old_file_and_no_other() {
        const SIGTERM: i32 = 15;
        let project = hero().with("trace", "old");
        let before = entries(&project);
        let mut sim = start_trace(&project, "");
        let _open_input = sim.stdin.take();
        send(SIGTERM, &sim);
        assert_eq!(sim.wait().unwrap().signal(), Some(SIGTERM));
        assert_eq!((entries(&project), project.read("trace").as_str()), (before, "old"));
    }

    #[test]
    fn a_run_under_nohup_outlives_its_terminal() {
        const SIGHUP: i32 = 1;
        let project = hero();
        let mut sim = start_trace(&project, "trap '' HUP;");
        send(SIGHUP, &sim);
        std::thread::sleep(Duration::from_millis(100));
        assert!(sim.wait().unwrap().success());
        assert!(project.read("trace").contains("2 ticks in idle"));
    }

    #[test]
    fn renames_at_once_all_take_effect() {
        let states: Vec<String> = (0..2_000).map(|i| format!("s{i}")).collect();
        let definition = format!("initial: s0\nstates: [{}]", states.join(", "));
        let project = Project::new().with("a.fsm.yaml", definition);
        let start = |i| {
            let arguments = ["rename", "a.fsm.yaml", &format!("s{i}"), &format!("renamed{i}")];
            command(&project, &arguments).stdout(Stdio::null()).spawn().unwrap()
        };
        for mut rename in [1, 2, 3, 4, 5, 6].map(start) {
            assert!(rename.wait().unwrap().success());
        }
        assert_eq!(project.read("a.fsm.yaml").matches("renamed").count(), 6);
    }

    #[test]
    fn a_linked_folder_that_is_passed_over_is_named() {
        let project = Project::new().with("elsewhere/a.fsm.yaml", "broken");
        project.write("game/ai/b.fsm.yaml", "{initial: s, states: s}");
        for (link, target) in [("shared", "../elsewhere"), ("again", "ai"), (".hidden", "..")] {
            std::os::unix::fs::symlink(target, project.path("game").join(link)).unwrap();
        }
        for (command, code) in [("lint", 0), ("list", 0), ("test", 2)] {
            let run = project.fsm(&[command, "game"]).exits(code);
            run.complains("game/shared is a link").never_says("again").never_says(".hidden");
        }
        project.fsm(&["lint", "game/shared"]).exits(1).never_says("is a link");
        project.fsm(&["lint", "game", "game/shared"]).exits(1).never_says("is a link");
    }

    #[test]
    fn a_file_on_stdin_is_played_to_its_end_with_nobody_reading_the_trace() {
        let rows = "11,run\n0,idle\n".repeat(20_000);
        let project = hero().with("a.csv", format!("speed,state\n{rows}0,run\n"));
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut sim = command(&project, &["sim", "hero.fsm.yaml"]);
        sim.stdin(File::open(project.path("a.csv")).unwrap()).stdout(writer);
        assert_eq!(sim.status().unwrap().code(), Some(1));
    }
}
