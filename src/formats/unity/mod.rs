//! Unity's Animator Controllers, as text from Unity 5 on. Each layer is a machine.

pub mod assets;
mod conditions;
mod dialect;
mod flatten;
mod inspector;
mod layer;
mod objects;
mod profile;
mod reads;
mod routes;

use memchr::memmem;
use rustc_hash::FxHashSet;

use self::conditions::{Conditions, Declared};
use self::dialect::{Fields, Node};
use self::layer::{Layer, TOP, Walk};
use self::objects::{Object, Objects};
pub use self::profile::{ENGINE, PROFILE};
use self::reads::Reads;
use super::reading::{Reading, Unreadable, conflict_markers};
use super::scripted::{Budget, Namer, cut_short};
use crate::model::{Draft, Origin, Problem, Span};

/// Whether `text` is in Unity's dialect of YAML, as its scenes and other assets are too.
pub fn is_text_asset(text: &str) -> bool {
    let starts = |line: &str| line.starts_with("%TAG !u! ") || line.starts_with(objects::HEADER);
    text.trim_start().lines().take(2).any(starts)
}

/// Whether `text` opens as Unity's binary files do: with sizes, and then the editor's version.
pub fn is_binary_asset(text: &str) -> bool {
    let header: String = text.chars().take(64).collect();
    let is_version = |field: &str| {
        field.starts_with(|c: char| c.is_ascii_digit()) && field.matches('.').count() == 2
    };
    header.starts_with('\0') && header.split('\0').any(is_version)
}

pub fn holds_controller(text: &str) -> bool {
    text.contains(&format!("{}{} ", objects::HEADER, objects::CONTROLLER))
}

pub fn reason_to_skip(text: &str) -> Option<Unreadable> {
    if !is_text_asset(text) && text.contains('\0') {
        return Some((
            "it is in Unity's binary format",
            "in Project Settings > Editor, set Asset Serialization Mode to Force Text",
        ));
    }
    is_from_unity_4(text).then_some((
        "it is in the format of Unity 4",
        "open the project in Unity 5 or later, and save the controller again",
    ))
}

/// Unity 5 put `Animator` before the names of the classes.
fn is_from_unity_4(text: &str) -> bool {
    let has = |line: &str| memmem::find(text.as_bytes(), line.as_bytes()).is_some();
    (has("\nStateMachine:") || has("\n  m_Layers:") && !has("\n  m_AnimatorLayers:"))
        && holds_controller(text)
}

pub fn read(text: &str, default_name: &str) -> Reading {
    read_controllers(text, default_name).unwrap_or_else(Reading::from)
}

fn read_controllers(text: &str, default_name: &str) -> Result<Reading, Problem> {
    if let Some(conflict) = conflict_markers(text) {
        return Err(conflict);
    }
    let objects = Objects::split(text)?;
    objects.check_ending(text)?;
    if objects.of_class(objects::CONTROLLER).next().is_none() {
        return Err(without_controller(text));
    }
    let mut reading = Reading::default();
    let mut budget = Budget::default();
    for controller in objects.of_class(objects::CONTROLLER) {
        let fields = controller.fields();
        let declared = Declared::read(&fields)?;
        let scripts = objects.of_class(objects::BEHAVIOUR);
        budget.spend(0, scripts.clone().map(Object::size).sum(), controller.span)?;
        let reader = Controller {
            objects: &objects,
            driven: scripts
                .flat_map(Object::values)
                .filter_map(|it| declared.place_of(&it))
                .collect(),
            declared,
            tries_entry_at_start: fields.flag("m_EvaluateTransitionsOnStart")?,
            default_name,
        };
        reader.layers(&fields, &mut budget, &mut reading)?;
    }
    Ok(reading)
}

fn without_controller(text: &str) -> Problem {
    if is_text_asset(text) || text.trim().is_empty() || text.starts_with('%') {
        return cut_short(text, "it has no AnimatorController");
    }
    Problem::syntax(Span::default(), "the file is not a Unity Animator Controller")
        .help("a controller starts with `%YAML 1.1`")
}

struct Controller<'c, 'a> {
    objects: &'c Objects<'a>,
    declared: Declared<'a>,
    /// The places of the parameters that a script on a state of any layer names. It likely sets them,
    /// as VRChat's parameter drivers do.
    driven: FxHashSet<usize>,
    tries_entry_at_start: bool,
    default_name: &'c str,
}

impl<'a> Controller<'_, 'a> {
    /// A mistake in one layer does not stop the others, but running out of budget does.
    fn layers(
        &self,
        controller: &Fields<'a>,
        budget: &mut Budget,
        reading: &mut Reading,
    ) -> Result<(), Problem> {
        let mut reads = Reads::default();
        let mut drafts = Vec::new();
        let problems_before = reading.problems.len();
        for layer in controller.items("m_AnimatorLayers") {
            match self.layer(layer, &mut reads, budget) {
                Ok(draft) => drafts.extend(draft),
                Err(problem) if budget.is_spent() => return Err(problem),
                Err(problem) => reading.problems.push(problem),
            }
        }
        // A parameter that nothing reads is reported once, of the first layer.
        if let Some(first) =
            drafts.first_mut().filter(|_| reading.problems.len() == problems_before)
        {
            for (parameter, name) in first.params.iter_mut().zip(&self.declared.names) {
                let is_float = parameter.kind.as_ref().is_some_and(|kind| kind.value == "float");
                parameter.used_elsewhere =
                    reads.names.contains(name) || is_float && reads.has_outside_tree;
            }
        }
        reading.drafts.extend(drafts.into_iter().map(|draft| (draft, Vec::new())));
        Ok(())
    }

    /// None for a layer that has no states of its own.
    fn layer(
        &self,
        node: Node<'a>,
        reads: &mut Reads<'a>,
        budget: &mut Budget,
    ) -> Result<Option<Draft>, Problem> {
        let fields = node.fields();
        let span = fields.get("m_Name").unwrap_or(node).span();
        if fields.number::<i64>("m_SyncedLayerIndex")?.is_some_and(|it| it >= 0) {
            for replacement in fields.items("m_Motions") {
                reads.add_motion(replacement.fields().get("m_Motion"), self.objects);
            }
            return Ok(None);
        }
        let top = self.objects.follow(fields.get("m_StateMachine"), &[objects::STATE_MACHINE])?;
        let Some(top) = top else { return Ok(None) };
        // Each layer gets a copy of every parameter.
        let copies = self.declared.names.iter().map(|name| Budget::PARAMETER + 2 * name.len());
        budget.spend(0, copies.sum(), span)?;
        let mut walk = Walk {
            objects: self.objects,
            conditions: Conditions::new(&self.declared),
            reads,
            budget,
            layer: Layer::default(),
            namer: Namer::default(),
        };
        walk.top(top)?;
        let Walk { conditions, mut layer, mut namer, .. } = walk;
        if layer.states.is_empty() {
            return Ok(None);
        }
        let name = fields.text("m_Name");
        let mut draft = Draft {
            name: if name.is_empty() { self.default_name.to_owned() } else { name.into_owned() },
            origin: Origin::Unity,
            span,
            remarks: conditions.remarks(),
            approximations: std::mem::take(&mut layer.approximations),
            ..Draft::default()
        };
        draft.approximations.extend(self.approximations_of(&conditions));
        draft.params = conditions.parameters.drafts;
        let starts_at_entry = self.tries_entry_at_start && !layer.groups[TOP].from_entry.is_empty();
        flatten::flatten(
            &layer,
            &self.driven,
            starts_at_entry.then(|| namer.claim("Entry")),
            &mut draft,
            budget,
        )?;
        Ok(Some(draft))
    }

    fn approximations_of(&self, conditions: &Conditions) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.declared.starts_with_trigger_set {
            sentences.push("every trigger starts clear, though the controller sets one".to_owned());
        }
        sentences.extend(conditions.parameters.approximation());
        sentences
    }
}
