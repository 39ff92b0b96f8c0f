//! Runs on the graph: those that are played by hand, and those of games that are running.
//!
//! Either is the text of a script, with a `Tape` that finds its steps.

mod difference;
mod inputs;
mod instance;
mod live;
mod log;
mod moment;
mod play;
mod scripts;
mod sources;
mod stage;
mod tape;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use self::live::Live;
use self::play::Play;
pub use self::scripts::results as script_results;
pub use self::sources::Refusal;
use self::stage::Stage;
use super::folder::{Folder, Key, Opened};
use super::lock;
use crate::analysis::{DEFAULT_BUDGET, facts};
use crate::model::name::code;
use crate::model::{Clause, Condition, Machine};
use crate::script::Script;
use crate::script::parse::parse_in;
use crate::tasks::Error;
use crate::tasks::input::{problems_in, state_named};

const MOST_PLAYS: usize = 16;

pub struct Runs {
    /// By tab and machine, the least recently used first.
    plays: Mutex<Vec<((String, Key), Play)>>,
    live: Mutex<Live>,
}

impl Runs {
    pub fn new(live: Option<PathBuf>) -> Self {
        Self { plays: Mutex::default(), live: Mutex::new(Live::new(live)) }
    }

    /// It looks all the time, and not only when a page asks, so that no restart goes unseen.
    pub fn follow_games(&self) -> ! {
        loop {
            let is_behind = lock(&self.live).follow();
            thread::sleep(Duration::from_millis(if is_behind { 1 } else { 20 }));
        }
    }

    pub fn follows_files(&self) -> bool {
        lock(&self.live).has_a_path()
    }

    pub fn feed(&self, name: &str, lines: &[u8]) -> Result<(), Refusal> {
        lock(&self.live).feed(name, lines)
    }

    pub fn watch(&self, opened: &Arc<Opened>, wish: &Value) -> Result<Value, Error> {
        lock(&self.live).show(opened, wish, &Stage::new(&opened.definition()?.machine))
    }

    /// Saves a game's run as a test.
    pub fn keep(
        &self,
        folder: &Folder,
        opened: &Arc<Opened>,
        wish: &Value,
    ) -> Result<Value, Error> {
        let stage = &Stage::new(&opened.definition()?.machine);
        let test = Play::of(&self.recorded(opened, wish, stage)?, opened, stage)?.as_test(stage)?;
        scripts::save(folder, opened, text(&wish["name"]), &test)
    }

    pub fn play(
        &self,
        folder: &Folder,
        opened: &Arc<Opened>,
        wish: &Value,
    ) -> Result<Value, Error> {
        let stage = &Stage::new(&opened.definition()?.machine);
        let script = match text(&wish["do"]) {
            "start" => Some(parse(text(&wish["text"]), stage)?),
            "open" => Some(scripts::read(folder, opened, text(&wish["name"]), stage)?),
            "reach" => Some(parse(&way_to(text(&wish["name"]), stage.machine())?, stage)?),
            "take" => Some(self.recorded(opened, wish, stage)?),
            _ => None,
        };
        let started = script.map(|it| Play::of(&it, opened, stage)).transpose()?;

        let (owner, mut plays) = ((text(&wish["tab"]).to_owned(), opened.key()), lock(&self.plays));
        let kept = plays.iter().position(|it| it.0 == owner).map(|place| plays.remove(place).1);
        if plays.len() == MOST_PLAYS {
            plays.remove(0);
        }
        let place = plays.len();
        plays.push((owner, started.or(kept).unwrap_or_else(|| Play::new(opened))));
        let play = &mut plays[place].1;

        play.keep_up_with(opened, stage)?;
        match text(&wish["do"]) {
            "go" => play.go_to(wish["step"].as_u64().unwrap_or(0)),
            "advance" => play.advance(wish["steps"].as_u64().unwrap_or(1), stage)?,
            "back" => play.go_back(),
            "next" => play.go_to_next_move(stage)?,
            "give" => play.give(&parse(text(&wish["text"]), stage)?, stage)?,
            "save" => {
                let test = play.as_test(stage)?;
                return scripts::save(folder, opened, text(&wish["name"]), &test);
            }
            _ => {}
        }
        play.show(stage)
    }

    fn recorded(&self, opened: &Opened, wish: &Value, stage: &Stage) -> Result<Script, Error> {
        let (name, step) = (text(&wish["instance"]), wish["step"].as_u64().unwrap_or(0));
        let recording = lock(&self.live).text_to(&opened.key(), name, step, stage)?;
        parse(&recording, stage)
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn parse(text: &str, stage: &Stage) -> Result<Script, Error> {
    parse_in(text, stage.scope()).map_err(|it| problems_in(Path::new("-"), String::new(), it))
}

/// The script of `fsm find`.
fn way_to(state: &str, machine: &Machine) -> Result<String, Error> {
    let goal = Clause::of(Condition::In(state_named(machine, state)?));
    match facts::find(machine, goal, DEFAULT_BUDGET) {
        Ok(Some(script)) => Ok(script),
        Ok(None) => Err(Error::new(format!("no run is in {} after a tick", code(state)))),
        Err(_) => {
            Err(Error::new(format!("the budget ran out before a way to {} was found", code(state))))
        }
    }
}
