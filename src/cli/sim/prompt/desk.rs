//! A run that is made by hand, a line at a time. A line that fails leaves no mark on it.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::status;
use crate::cli::error::Error;
use crate::cli::input::{Loaded, display_name};
use crate::cli::output::Writer;
use crate::cli::signals::CtrlC;
use crate::files::overwrite::Product;
use crate::model::name::{clipped, code, counted, nearest, printable};
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{Machine, Problem, Span};
use crate::render::{Severity, Style, Tint};
use crate::script::parse::{COMMANDS, parse_file};
use crate::sim::trace::{Text, Trace};
use crate::sim::warnings::Warnings;
use crate::sim::words::leaves;
use crate::sim::{Command, Expectation, Failure, Session};
use crate::tasks::{machine_line, play};

/// What the prompt understands besides the lines of a script.
pub const WORDS: [&str; 6] = ["why", "show", "undo", "save", "help", "quit"];

const HELP: &str = "\
set speed = 12, jump    set parameters
send EVENT [f = 1, …]   send an event, with its fields
press, release, tap B   work buttons; tap is press, tick, release, tick
tick [N] [dt=33ms]      let ticks pass
tick until C within 2s  let ticks pass until a condition holds
wait 0.5s               let time pass
travel STATE            go straight to a state
tune sight = 20         change knobs; `preset NAME` sets them all
seed 7, roll 0.1, 0.9   seed the dice, or queue the next rolls
expect state STATE      check the run; also path, actions, calls, plays, data, that, suspended
repeat N … end          run the lines between them N times
include FILE            run a script
why                     say what stops each transition
show                    show the state, the values and the path
undo [N]                take back the last line, or the last N
save FILE               write the run as a script for `fsm test`
quit                    leave; so does Ctrl-D. Ctrl-C stops a running line
";

const TAKEN_BACK: &str = "the run is back where it was before this line";

pub struct Desk<'a> {
    file: &'a Path,
    loaded: &'a Loaded,
    names: Names,
    says_why: bool,
    style: Style,
    /// Every line that has been kept, as it was typed.
    lines: Vec<(Command, String)>,
    /// The lines of a `repeat` whose `end` has yet to come, and how many `end`s that takes.
    block: (String, usize),
    session: Session<'a>,
    warnings: Warnings,
    /// Files that `save` has written, or has warned that it would replace.
    replaceable: Vec<PathBuf>,
    /// `--force`, for `save`.
    pub force: bool,
    pub ctrl_c: CtrlC,
}

impl<'a> Desk<'a> {
    pub fn start(
        file: &'a Path,
        loaded: &'a Loaded,
        says_why: bool,
        style: Style,
        out: &mut dyn Write,
    ) -> io::Result<Self> {
        let hint = "Tab completes names, `help` lists the commands, Ctrl-D leaves.";
        writeln!(out, "{}", style.paint(Tint::Dim, hint))?;
        let (machine, format) = (&loaded.machine, Text::new(style.color));
        let mut trace = Trace::new(machine, &format, says_why, out);
        let mut session = Session::new(machine);
        session.begin(&mut trace);
        trace.finish(None)?;
        write!(out, "{}", status::exits(&session, style))?;
        Ok(Self {
            file,
            loaded,
            names: Names::of(machine),
            says_why,
            style,
            lines: Vec::new(),
            block: (String::new(), 0),
            session,
            warnings: Warnings::default(),
            replaceable: Vec::new(),
            force: false,
            ctrl_c: CtrlC::default(),
        })
    }

    pub fn prompt(&self) -> String {
        if self.block.1 > 0 {
            return "...> ".to_owned();
        }
        format!("{}> ", clipped(&leaves(self.session.runner()), 30))
    }

    /// Answers what was typed, which is several lines if it was pasted.
    pub fn answer(&mut self, lines: &str, out: &mut dyn Write) -> io::Result<ControlFlow<()>> {
        self.ctrl_c.clear();
        for line in lines.split(['\n', '\r']).map(str::trim) {
            let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            let reply = match word.to_lowercase().as_str() {
                "quit" | "exit" | "q" => return Ok(ControlFlow::Break(())),
                "help" | "?" => Ok(HELP.to_owned()),
                "why" => Ok(status::why(&self.session, self.style)),
                "show" => Ok(status::all(&self.session, self.style)),
                "undo" => self.undo(rest.trim()),
                "save" => self.save(rest.trim()),
                _ => self.read(line, word, out),
            };
            match reply {
                Ok(reply) => write!(out, "{reply}")?,
                Err(Error::Output(error)) => return Err(error),
                Err(error) => {
                    write!(out, "{}", error.render(self.style))?;
                    break;
                }
            }
            if self.ctrl_c.is_pressed() {
                break;
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn machine(&self) -> &'a Machine {
        &self.loaded.machine
    }

    /// Runs a line, or keeps it until its block is whole.
    fn read(&mut self, line: &str, word: &str, out: &mut dyn Write) -> Result<String, Error> {
        let scope = Scope { machine: self.machine(), names: &self.names };
        let depth = match word.to_lowercase().as_str() {
            "repeat" => self.block.1 + 1,
            "end" => self.block.1.saturating_sub(1),
            _ => self.block.1,
        };
        let text = format!("{}{}{line}", self.block.0, "  ".repeat(depth.min(self.block.1)));
        // As if it ended here, so that a mistake shows on the line that makes it.
        let whole = text.clone() + &"\nend".repeat(depth);
        let script = parse_file(Path::new("-"), &whole, scope).map_err(|mut mistakes| {
            if mistakes.text != whole {
                return Error::from(mistakes);
            }
            mistake(mistakes.problems.remove(0), word, scope)
        })?;
        if depth > 0 {
            self.block = (text + "\n", depth);
            return Ok(String::new());
        }
        self.block = (String::new(), 0);
        if script.files.paths().len() == 1 {
            let Some((command, _)) = script.lines.into_iter().next() else {
                return Ok(String::new());
            };
            return self.run(command, &text, out);
        }
        // What is included is kept written out, as the run may be saved to any folder.
        let (mut setup, mut reply) = (script.lines, String::new());
        let rest = setup.split_off(setup.iter().take_while(|(it, _)| it.sets_up()).count());
        for (command, _) in setup {
            let line = command.spell(self.machine());
            reply = self.run(command, &line, out)?;
        }
        if rest.is_empty() {
            return Ok(reply);
        }
        let lines = rest.iter().map(|(command, _)| command.spell(self.machine()));
        let text = lines.collect::<Vec<_>>().join("\n");
        self.run(Command::Repeat(1, rest), &text, out)
    }

    /// As in a script, so that a saved run does the same.
    fn set_up(&mut self, command: Command, line: &str) -> String {
        self.lines.push((command, line.to_owned()));
        let warnings = self.replay();
        let exits = status::exits(&self.session, self.style);
        format!(
            "{}this comes before the start, which is made again\n{exits}",
            self.warn_of(&warnings)
        )
    }

    fn warn_of(&self, warnings: &[(Span, String)]) -> String {
        let label = self.style.severity(Severity::Warning, "warning:");
        warnings.iter().map(|(_, it)| format!("{label} {it}\n")).collect()
    }

    fn run(&mut self, command: Command, line: &str, out: &mut dyn Write) -> Result<String, Error> {
        if command.sets_up() && self.lines.iter().all(|(it, _)| it.sets_up()) {
            return Ok(self.set_up(command, line));
        }
        let (stops, format) = (self.session.path().length, Text::new(self.style.color));
        let mut trace = Trace::new(self.machine(), &format, self.says_why, out);
        let ticks_before = self.session.ticks();
        let mut observers = (&mut self.ctrl_c, (&mut self.warnings, &mut trace));
        let outcome = self.session.run(&command, &mut observers);
        trace.finish(None)?;
        if self.ctrl_c.is_pressed() {
            // The terminal has shown `^C`.
            writeln!(out)?;
        }
        match outcome {
            Ok(()) if self.ctrl_c.is_pressed() && matches!(command, Command::Repeat(..)) => {
                self.replay();
                return Ok(format!("stopped; {TAKEN_BACK}\n"));
            }
            Ok(()) => {}
            Err(Failure::Unmet(mismatch)) => {
                if matches!(command, Command::Expect(_)) {
                    return Err(Error::new(mismatch.to_string()));
                }
                self.replay();
                return Err(Error::with_help(mismatch.to_string(), TAKEN_BACK));
            }
            Err(Failure::TooBusy) => {
                self.replay();
                let Problem { message, help, .. } = play::too_busy(Span::default());
                return Err(Error::Message { message, help });
            }
        }
        let warnings = self.warnings.take();
        let mut reply = self.warn_of(&warnings);
        if self.session.path().length > stops {
            reply += &status::exits(&self.session, self.style);
        } else if matches!(command, Command::Expect(_)) {
            reply += &(self.style.paint(Tint::Green, "ok") + "\n");
        }
        match self.part_that_ran(&command, self.session.ticks() - ticks_before) {
            Some(part) => {
                let line = part.spell(self.machine());
                reply += &format!("stopped, and kept as {}; `undo` takes it back\n", code(&line));
                self.lines.push((part, line));
            }
            None => self.lines.push((command, line.to_owned())),
        }
        Ok(reply)
    }

    /// What `command` came to, if Ctrl-C stopped it after `count` ticks.
    fn part_that_ran(&self, command: &Command, count: u64) -> Option<Command> {
        if !self.ctrl_c.is_pressed() {
            return None;
        }
        match *command {
            Command::Tick { dt, .. } => Some(Command::Tick { count, dt }),
            Command::Wait(_) | Command::TickUntil { .. } => Some(Command::Tick { count, dt: None }),
            _ => None,
        }
    }

    fn undo(&mut self, count: &str) -> Result<String, Error> {
        let wanted: usize = if count.is_empty() { Ok(1) } else { count.parse() }.map_err(|_| {
            Error::new(format!("expected a number of lines, found {}", code(count)))
        })?;
        let undone = self.lines.split_off(self.lines.len().saturating_sub(wanted));
        let what = match &undone[..] {
            [] => return Err(Error::new("there is nothing to undo")),
            [(_, line)] => code(line.lines().next().unwrap_or_default()),
            several => counted(several.len(), "line"),
        };
        self.replay();
        Ok(format!("took back {what}\n{}", status::exits(&self.session, self.style)))
    }

    /// Makes the run again from the lines that are kept.
    fn replay(&mut self) -> Vec<(Span, String)> {
        self.warnings = Warnings::default();
        self.session = Session::new(self.machine());
        for (command, _) in &self.lines {
            // Each of them has succeeded from this very state.
            _ = self.session.run(command, &mut self.warnings);
        }
        self.session.begin(&mut self.warnings);
        self.warnings.take()
    }

    fn save(&mut self, name: &str) -> Result<String, Error> {
        let path = script_path(name)?;
        let writer = Writer { product: Product::Script, inputs: &[self.file], force: self.force };
        writer.check(&path)?;
        if !self.replaceable.contains(&path) {
            self.replaceable.push(path.clone());
            if path.exists() {
                let message = format!("{} exists", display_name(&path));
                return Err(Error::with_help(message, "save it again to replace it"));
            }
        }
        let mut lines = vec![machine_line::spell(&path, self.file, self.loaded)];
        lines.extend(self.lines.iter().map(|(_, line)| line.clone()));
        lines.push(Command::Expect(self.outcome()).spell(self.machine()));
        lines.dedup_by(|a, b| a == b && a.starts_with("expect"));
        writer.write(&path, (lines.join("\n") + "\n").as_bytes())?;
        Ok(format!(
            "saved {} to {}\n",
            counted(lines.len(), "line"),
            printable(&display_name(&path))
        ))
    }

    /// What makes a saved run a test.
    fn outcome(&self) -> Expectation {
        const READABLE_STOPS: u64 = 100;
        match self.session.path() {
            path if path.length <= READABLE_STOPS => Expectation::Path(path.states.clone()),
            _ => Expectation::State(self.session.runner().state()),
        }
    }
}

/// A path as people type it. `fsm test` finds it by its extension.
fn script_path(name: &str) -> Result<PathBuf, Error> {
    let name = name.trim_matches(['"', '\'']);
    if name.is_empty() {
        return Err(Error::with_help("`save` needs a file", "as in `save jump.sim`"));
    }
    let in_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = in_home.unwrap_or(PathBuf::from(name));
    Ok(if path.extension().is_none() { path.with_extension("sim") } else { path })
}

/// The line is right above, so the message needs no excerpt.
fn mistake(problem: Problem, first_word: &str, scope: Scope) -> Error {
    let meant = nearest(first_word, COMMANDS.into_iter().chain(WORDS));
    let is_name =
        scope.find_variable(first_word).is_some() || scope.find_event(first_word).is_some();
    let help = match meant.filter(|it| WORDS.contains(it) && !is_name) {
        Some(word) => Some(format!("did you mean {}?", code(word))),
        None => problem.help,
    };
    Error::Message { message: problem.message, help }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::input::load;
    use crate::script;

    /// What the prompt says to the last of `lines`, followed by the next prompt.
    fn reply_to(lines: &[&str]) -> String {
        reply_of("hero.fsm.yaml", lines)
    }

    fn reply_of(fixture: &str, lines: &[&str]) -> String {
        let file = &Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(fixture);
        let loaded = load(file, None).unwrap();
        let mut out = Vec::new();
        let mut desk = Desk::start(file, &loaded, false, Style::default(), &mut out).unwrap();
        for line in lines {
            out.clear();
            assert!(desk.answer(line, &mut out).unwrap().is_continue());
        }
        String::from_utf8(out).unwrap() + &desk.prompt()
    }

    #[test]
    fn a_move_shows_what_would_leave_the_new_state() {
        let reply = reply_to(&["set speed = 12", "tick"]);
        assert!(reply.contains("idle → run"), "{reply}");
        assert!(
            reply.ends_with("2 → idle  when speed <= 10\n  3 → jump  when jump\nrun> "),
            "{reply}"
        );
    }

    #[test]
    fn why_looks_at_the_next_tick() {
        let reply = reply_to(&["set speed = 8", "why"]);
        assert!(reply.contains("1 → run   speed is 8, needs > 10\n"), "{reply}");
        let reply = reply_to(&["set speed = 12, jump", "why"]);
        assert!(reply.contains("→ run   the next tick takes it\n"), "{reply}");
        assert!(reply.contains("→ jump  transition 1 came first\n"), "{reply}");
    }

    #[test]
    fn regions_and_timers_are_shown() {
        let reply_to =
            |last| reply_of("nested/climber.fsm.yaml", &["set dash", "tick 12", "set dash", last]);
        let reply = reply_to("why");
        assert!(
            reply.contains("cooldown has 0.2 s to run\n") && reply.contains(" 3 body → dashing "),
            "{reply}"
        );
        assert!(reply.ends_with("idle + lowered> "), "{reply}");
        let reply = reply_to("show");
        assert!(
            reply.contains("timers: coyote is stopped, cooldown has 0.217 s to run\n"),
            "{reply}"
        );
    }

    #[test]
    fn a_repeat_runs_at_its_end_and_is_undone_whole() {
        let lines = ["repeat 2", "tikc", "repeat 3", "tick", "end", "end", "show", "undo", "show"];
        assert_eq!(reply_to(&lines[..1]), "...> ");
        assert!(reply_to(&lines[..2]).contains("did you mean `tick`?"));
        assert!(reply_to(&lines[..7]).contains("after 6 ticks"));
        assert!(reply_to(&lines).contains("after 0 ticks"));
        assert!(reply_to(&["tick until in(run) within 1s", "show"]).contains("after 0 ticks"));
    }

    #[test]
    fn undo_takes_back_lines_but_not_slips() {
        let reply = reply_to(&["set speed = 12\ntick", "tikc", "expect state jump", "undo"]);
        assert!(reply.starts_with("took back `tick`\n") && reply.ends_with("idle> "), "{reply}");
        assert!(reply_to(&["set speed = 12", "tick", "undo 5", "tick"]).ends_with("idle> "));
        assert!(reply_to(&["undo"]).contains("nothing to undo"));
        assert!(reply_to(&["udno"]).contains("did you mean `undo`?"));
    }

    /// A terminal at which Ctrl-C is pressed once it has shown enough.
    #[cfg(unix)]
    struct Impatient {
        shown: usize,
    }

    #[cfg(unix)]
    impl Write for Impatient {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.shown += bytes.len();
            if self.shown > 1_000 {
                signal_hook::low_level::raise(signal_hook::consts::SIGINT)?;
            }
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[cfg(unix)]
    #[test]
    fn ctrl_c_stops_the_line_and_keeps_the_run_so_far() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let file = root.join("fixtures/faulty/threshold-flicker.fsm.yaml");
        let loaded = load(&file, None).unwrap();
        let mut desk =
            Desk::start(&file, &loaded, false, Style::default(), &mut io::sink()).unwrap();
        desk.ctrl_c.catch();
        let pasted = "set speed = 11\ntick 1000000 dt=5ms\nset speed = 0";
        assert!(desk.answer(pasted, &mut Impatient { shown: 0 }).unwrap().is_continue());
        let ticks = desk.session.ticks();
        assert!((1..1_000_000).contains(&ticks), "{ticks}");

        assert!(desk.answer("tick 2", &mut io::sink()).unwrap().is_continue());
        let lines: Vec<&str> = desk.lines.iter().map(|(_, line)| line.as_str()).collect();
        assert_eq!(lines, ["set speed = 11", &format!("tick {ticks} dt=0.005s"), "tick 2"]);
        desk.replay();
        assert_eq!(desk.session.ticks(), ticks + 2);
    }

    #[test]
    fn a_saved_run_is_a_test_and_replaces_a_file_only_when_told_twice() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.sim");
        std::fs::write(&path, "mine").unwrap();
        let save = format!("save {}", folder.path().join("run").display());
        assert!(reply_to(&[&save]).contains("exists"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "mine");

        reply_to(&["set speed = 12", "sett x", "tick", &save, &save]);
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(text.ends_with("\nset speed = 12\ntick\nexpect path idle -> run\n"), "{text}");
        let line = script::parse::machine_line(&text).unwrap().unwrap();
        assert!(machine_line::resolve(&path, &line).is_file(), "{text}");
    }
}
