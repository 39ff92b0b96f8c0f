//! One layer as Unity has it: states in nested machines. It is found by walking down from the
//! layer, because deleted states and transitions often stay in the file.

use rustc_hash::FxHashMap;

use super::conditions::{Conditions, Term};
use super::dialect::{Fields, Node};
use super::objects::{self, Object, Objects};
use super::reads::Reads;
use crate::formats::scripted::{Budget, Namer, legal_name, note_once};
use crate::model::{Problem, Span, Text, limits};

/// The place of the layer's own machine among its groups.
pub const TOP: usize = 0;

#[derive(Default)]
pub struct Layer {
    pub groups: Vec<Group>,
    pub states: Vec<State>,
    pub any_state: Vec<Link>,
    pub group_places: FxHashMap<i64, usize>,
    pub state_places: FxHashMap<i64, usize>,
    pub approximations: Vec<String>,
}

impl Layer {
    /// The names of `group` and of those around it, the outermost first, without the layer's own.
    pub fn path_to(&self, group: usize) -> Vec<String> {
        let outwards = std::iter::successors(Some(group), |&inner| self.groups[inner].parent);
        let mut names: Vec<String> =
            outwards.filter(|&it| it != TOP).map(|it| self.groups[it].name.clone()).collect();
        names.reverse();
        names
    }
}

/// The layer's machine, or a sub-state machine.
#[derive(Default)]
pub struct Group {
    pub name: String,
    pub parent: Option<usize>,
    /// A script is attached to it or to a group around it, and so runs for each state in it.
    pub has_behaviour: bool,
    pub default_state: Option<i64>,
    pub from_entry: Vec<Link>,
    /// Tried when a transition reaches this group's Exit. They belong to its parent.
    pub from_exit: Vec<Link>,
}

pub struct State {
    /// With the path of its group: `Air/Fall`.
    pub name: Text,
    pub group: usize,
    /// The clip's own name is in another file, so the state's stands for it.
    pub plays: Option<Text>,
    pub has_behaviour: bool,
    pub links: Vec<Link>,
    /// Within its group.
    pub position: Option<[i32; 2]>,
}

/// Of `{x: 270, y: 120, z: 0}`, rounded.
fn position(node: Node) -> Option<[i32; 2]> {
    let mut numbers =
        node.written().split([',', '}']).map(|it| it.split_once(':')?.1.trim().parse::<f64>().ok());
    Some([numbers.next()??, numbers.next()??].map(|it| it.round() as i32))
}

/// A transition that is switched on.
pub struct Link {
    pub span: Span,
    /// Its conditions and its exit time.
    pub terms: Vec<Term>,
    pub target: Target,
    pub can_reenter: bool,
}

#[derive(Clone, Copy)]
pub enum Target {
    State(i64),
    Entry(i64),
    Exit,
    Nowhere,
}

pub struct Walk<'w, 'a> {
    pub objects: &'w Objects<'a>,
    pub conditions: Conditions<'w, 'a>,
    pub reads: &'w mut Reads<'a>,
    pub budget: &'w mut Budget,
    pub layer: Layer,
    pub namer: Namer,
}

impl<'a> Walk<'_, 'a> {
    pub fn top(&mut self, machine: Object<'a>) -> Result<(), Problem> {
        self.group(machine, None, "", 0)
    }

    fn group(
        &mut self,
        machine: Object<'a>,
        parent: Option<usize>,
        parent_path: &str,
        depth: usize,
    ) -> Result<(), Problem> {
        if depth > limits::NESTING {
            let message = format!("state machines may nest {} levels deep", limits::NESTING);
            return Err(Problem::limit(machine.span, message));
        }
        let fields = self.open(&machine)?;
        let path = match parent {
            Some(_) => format!("{parent_path}{}/", legal_name(&fields.text("m_Name"))),
            None => String::new(),
        };
        self.budget.spend(0, path.len(), machine.span)?;
        let place = self.layer.groups.len();
        self.layer.group_places.insert(machine.id, place);
        let default_state = self.objects.follow(fields.get("m_DefaultState"), &[objects::STATE])?;
        let from_entry = self.links(fields.get("m_EntryTransitions"))?;
        let default_state = default_state.map(|it| it.id);
        let name = legal_name(&fields.text("m_Name")).to_owned();
        self.layer.groups.push(Group {
            name,
            parent,
            default_state,
            from_entry,
            ..Group::default()
        });
        let any_state = self.links(fields.get("m_AnyStateTransitions"))?;
        self.layer.any_state.extend(any_state);
        self.layer.groups[place].has_behaviour = self.behaviours(&fields)?
            || parent.is_some_and(|it| self.layer.groups[it].has_behaviour);

        for child in fields.items("m_ChildStates") {
            let state = self.objects.follow(child.fields().get("m_State"), &[objects::STATE])?;
            if let Some(state) = state.filter(|it| !self.layer.state_places.contains_key(&it.id)) {
                self.layer.groups[place].default_state.get_or_insert(state.id);
                self.state(
                    state,
                    place,
                    &path,
                    child.fields().get("m_Position").and_then(position),
                )?;
            }
        }
        for child in fields.items("m_ChildStateMachines") {
            let reference = child.fields().get("m_StateMachine");
            let child = self.objects.follow(reference, &[objects::STATE_MACHINE])?;
            if let Some(child) = child.filter(|it| !self.layer.group_places.contains_key(&it.id)) {
                self.group(child, Some(place), &path, depth + 1)?;
            }
        }
        self.exits_of_children(fields.get("m_StateMachineTransitions"), place)
    }

    fn exits_of_children(&mut self, map: Option<Node<'a>>, parent: usize) -> Result<(), Problem> {
        let Some(map) = map else { return Ok(()) };
        // Old files repeat the key `data` where new ones have a list.
        let repeated = map.fields();
        for pair in map.items().chain(repeated.all("data")).map(Node::fields) {
            let id = pair.get("first").map(Node::reference).transpose()?.flatten();
            let child = id.and_then(|id| self.layer.group_places.get(&id).copied());
            // The key may be left over from a machine that was moved or deleted.
            if let Some(child) = child.filter(|&it| self.layer.groups[it].parent == Some(parent)) {
                let links = self.links(pair.get("second"))?;
                self.layer.groups[child].from_exit.extend(links);
            }
        }
        Ok(())
    }

    fn state(
        &mut self,
        state: Object<'a>,
        group: usize,
        path: &str,
        position: Option<[i32; 2]>,
    ) -> Result<(), Problem> {
        let fields = self.open(&state)?;
        self.budget.spend(0, path.len(), state.span)?;
        let own_name = fields.text("m_Name");
        let span = fields.get("m_Name").map_or(state.span, Node::span);
        let name = self.namer.claim(&format!("{path}{}", legal_name(&own_name)));
        let has_motion = fields.get("m_Motion").is_some_and(|it| it.written() != "{fileID: 0}");
        let plays = has_motion.then(|| Text::new(name.clone(), span));
        self.reads.add_state(&fields, self.objects)?;
        let has_behaviour = self.behaviours(&fields)? || self.layer.groups[group].has_behaviour;
        let links = self.links(fields.get("m_Transitions"))?;
        self.layer.state_places.insert(state.id, self.layer.states.len());
        self.layer.states.push(State {
            name: Text::new(name, span),
            group,
            plays,
            has_behaviour,
            links,
            position,
        });
        Ok(())
    }

    /// The transitions of one list that mute and solo leave on.
    fn links(&mut self, list: Option<Node<'a>>) -> Result<Vec<Link>, Problem> {
        const CLASSES: [u32; 2] = [objects::STATE_TRANSITION, objects::PLAIN_TRANSITION];
        let mut all = Vec::new();
        let mut has_solo = false;
        for reference in list.into_iter().flat_map(Node::items) {
            if let Some(transition) = self.objects.follow(Some(reference), &CLASSES)? {
                let fields = self.open(&transition)?;
                has_solo |= fields.flag("m_Solo")?;
                all.push((transition, fields));
            }
        }
        let mut active = Vec::with_capacity(all.len());
        for (transition, fields) in &all {
            let tests: Vec<_> = fields.items("m_Conditions").map(Node::fields).collect();
            self.budget.spend(0, Budget::TEST * tests.len(), transition.span)?;
            self.reads.names.extend(tests.iter().map(|it| it.text("m_ConditionEvent")));
            if fields.flag("m_Mute")? || has_solo && !fields.flag("m_Solo")? {
                self.note("transitions that Mute or Solo switches off are left out");
            } else {
                active.push((transition, fields, tests));
            }
        }
        let mut links = Vec::with_capacity(active.len());
        for (place, (transition, fields, tests)) in active.iter().enumerate() {
            let mut link = self.link(transition.span, fields, tests)?;
            if place + 1 < active.len() && !link.terms.is_empty() && yields_to_later(fields)? {
                link.terms.push(self.conditions.uninterrupted(transition.id, link.span));
            }
            links.push(link);
        }
        Ok(links)
    }

    fn link(&mut self, span: Span, fields: &Fields, tests: &[Fields<'a>]) -> Result<Link, Problem> {
        if tests.len() >= limits::CONDITION_TERMS {
            let message = format!("a condition may have {} terms", limits::CONDITION_TERMS);
            return Err(Problem::limit(span, message));
        }
        let terms = tests.iter().map(|test| self.conditions.term(test, span));
        let mut terms = terms.collect::<Result<Vec<_>, _>>()?;
        if fields.flag("m_HasExitTime")? {
            let time = fields.number("m_ExitTime")?.unwrap_or(0.0);
            let place = fields.get("m_ExitTime").map_or(span, Node::span);
            terms.push(self.conditions.exit_time(time, place));
            self.note(
                "each exit time is a cue for the game to set, such as `exit_time_0_75`; it holds \
                 until the state is left, where in Unity it holds for one frame",
            );
        }
        if fades(fields)? {
            self.note("cross-fades take no time, and so hold up no other transition");
        }
        let state = self.objects.follow(fields.get("m_DstState"), &[objects::STATE])?;
        let group =
            self.objects.follow(fields.get("m_DstStateMachine"), &[objects::STATE_MACHINE])?;
        let target = match (state, group) {
            _ if fields.flag("m_IsExit")? => Target::Exit,
            (Some(state), _) => Target::State(state.id),
            (None, Some(group)) => Target::Entry(group.id),
            (None, None) => Target::Nowhere,
        };
        Ok(Link { span, terms, target, can_reenter: fields.flag("m_CanTransitionToSelf")? })
    }

    fn open(&mut self, object: &Object<'a>) -> Result<Fields<'a>, Problem> {
        let fields = object.fields();
        self.budget.spend(1, object.size() + Budget::FIELD * fields.count(), object.span)?;
        Ok(fields)
    }

    /// A script that holds a parameter's name uses that parameter. Returns whether there is a script.
    fn behaviours(&mut self, holder: &Fields<'a>) -> Result<bool, Problem> {
        for reference in holder.items("m_StateMachineBehaviours") {
            self.note("the scripts attached to states (StateMachineBehaviours) are left out");
            let found = reference.reference()?.and_then(|id| self.objects.find(id));
            let Some(script) = found.filter(|it| it.class == objects::BEHAVIOUR) else { continue };
            self.budget.spend(0, script.size(), script.span)?;
            for value in script.values() {
                if self.conditions.is_declared(&value) {
                    self.reads.names.insert(value);
                }
            }
        }
        Ok(holder.items("m_StateMachineBehaviours").next().is_some())
    }

    fn note(&mut self, sentence: &str) {
        note_once(&mut self.layer.approximations, sentence);
    }
}

/// Whether the transitions below it in its list may interrupt its cross-fade.
fn yields_to_later(transition: &Fields) -> Result<bool, Problem> {
    // The values of Interruption Source that include the source state.
    const FROM_SOURCE: [i64; 3] = [1, 3, 4];
    let source = transition.number("m_InterruptionSource")?;
    Ok(source.is_some_and(|it| FROM_SOURCE.contains(&it))
        && !transition.flag("m_OrderedInterruption")?
        && fades(transition)?)
}

fn fades(transition: &Fields) -> Result<bool, Problem> {
    Ok(transition.number::<f32>("m_TransitionDuration")?.is_some_and(|it| it > 0.0))
}
