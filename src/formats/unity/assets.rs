//! What Unity's other files say: the assets that they refer to, and the names that they hold.

use std::borrow::Cow;

use memchr::memmem;

use super::dialect::{Fields, Node};
use super::objects::{self, Objects};
use crate::model::Span;

const CLIP: u32 = 74;
const OVERRIDE_CONTROLLER: u32 = 221;
const PREFAB_INSTANCE: u32 = 1001;

/// What names an asset throughout a project. It stands in the asset's `.meta` file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Guid(u128);

impl Guid {
    fn at_start_of(text: &str) -> Option<Self> {
        u128::from_str_radix(text.get(..32)?, 16).ok().map(Self)
    }

    pub fn of_meta(text: &str) -> Option<Self> {
        text.lines().find_map(|line| Self::at_start_of(line.strip_prefix("guid: ")?))
    }

    /// The asset that `reference` names, unless that is its own file or is built into Unity.
    fn of_reference(reference: Node) -> Option<Self> {
        Self::at_start_of(&reference.fields().text("guid")).filter(|guid| guid.0 >> 64 != 0)
    }
}

impl std::fmt::Display for Guid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// The assets that are named after each `label`, once each.
fn guids_after(text: &str, labels: &[&str]) -> Vec<Guid> {
    let mut guids = Vec::new();
    for label in labels {
        let ends = memmem::find_iter(text.as_bytes(), label).map(|at| at + label.len());
        guids.extend(ends.filter_map(|end| Guid::at_start_of(text[end..].trim_ascii_start())));
    }
    guids.sort_unstable();
    guids.dedup();
    guids
}

/// Every asset that `text` refers to. Addressables spell the key in capitals.
pub fn references(text: &str) -> Vec<Guid> {
    guids_after(text, &["guid:", "GUID:"])
}

/// The controllers among them.
pub fn controller_references(text: &str) -> Vec<Guid> {
    guids_after(text, &["{fileID: 9100000, guid:"])
}

/// The paths of the scenes that `EditorBuildSettings.asset` or a build profile puts in the game.
pub fn built_scenes(text: &str) -> Vec<(String, Option<Guid>)> {
    let Ok(objects) = Objects::split(text) else { return Vec::new() };
    let scenes = objects.all().flat_map(|object| object.fields().items("m_Scenes"));
    let is_on = |scene: &Fields| scene.text("enabled") == "1" || scene.text("m_enabled") == "1";
    let place = |scene: Fields| {
        let path = scene.get("path").or(scene.get("m_path")).map(Node::text).unwrap_or_default();
        (path.into_owned(), Guid::at_start_of(&scene.text("guid")))
    };
    scenes.map(Node::fields).filter(is_on).map(place).collect()
}

pub fn is_build_profile(text: &str) -> bool {
    text.contains("m_Script: {fileID: 15003, guid: 0000000000000000e000000000000000")
}

/// Whether a UnityEvent calls a method that may be an Animator's, to play a state.
pub fn plays_by_event(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), "m_MethodName").any(|at| {
        let rest = text[at + "m_MethodName".len()..].trim_start_matches([':', ' ', '\r', '\n']);
        // A prefab's instance has it on the next line.
        let method = rest.trim_start_matches("value: ").lines().next().unwrap_or_default();
        matches!(method.trim_end(), "Play" | "PlayInFixedTime")
    })
}

/// Whether a clip has no events, and each of its curves has one value throughout.
pub fn is_still(clip: &str) -> bool {
    const CURVES: [&str; 6] = [
        "m_PPtrCurves",
        "m_FloatCurves",
        "m_PositionCurves",
        "m_RotationCurves",
        "m_EulerCurves",
        "m_ScaleCurves",
    ];
    let Ok(objects) = Objects::split(clip) else { return false };
    let Some(fields) = objects.of_class(CLIP).next().map(|it| it.fields()) else { return false };
    let is_constant = |curve: Node| {
        let Some(curve) = curve.fields().get("curve") else { return false };
        let keys = curve.fields().get("m_Curve").unwrap_or(curve).items();
        let values: Vec<_> =
            keys.map(|key| key.fields().get("value").map(|it| it.written().trim())).collect();
        values.iter().all(|it| it.is_some() && *it == values[0])
    };
    ["m_Events", "m_CompressedRotationCurves"].iter().all(|key| fields.items(key).next().is_none())
        && CURVES.iter().all(|key| fields.items(key).all(is_constant))
}

/// Gives `take` each string that could reach an Animator: the fields of scripts, and the curves and
/// events of clips. Returns false if the file is damaged.
pub fn strings<'a>(text: &'a str, mut take: impl FnMut(Cow<'a, str>)) -> bool {
    let Ok(objects) = Objects::split(text) else { return false };
    for object in objects.all() {
        match object.class {
            objects::BEHAVIOUR => script_fields(object.written()).for_each(&mut take),
            PREFAB_INSTANCE => overridden_fields(object.written()).for_each(&mut take),
            CLIP => values_of(object.written(), &[" attribute: ", " data: "]).for_each(&mut take),
            _ => {}
        }
    }
    true
}

/// The same for the clips of a model, which its `.meta` file describes.
pub fn strings_of_model(meta: &str) -> impl Iterator<Item = Cow<'_, str>> {
    values_of(meta, &["- name: ", " data: "])
}

fn values_of<'a>(text: &'a str, keys: &'static [&str]) -> impl Iterator<Item = Cow<'a, str>> {
    let starts = keys
        .iter()
        .flat_map(|key| memmem::find_iter(text.as_bytes(), key).map(|at| at + key.len()));
    starts.map(|start| scalar(text[start..].lines().next().unwrap_or_default()))
}

/// A script's fields have no fixed layout, so this goes by lines.
fn script_fields(body: &str) -> impl Iterator<Item = Cow<'_, str>> {
    body.lines().filter(|line| !is_number_field(line)).filter_map(|line| {
        let line = line.trim_ascii_start();
        let line = line.strip_prefix("- ").unwrap_or(line);
        let value = match line.split_once(':') {
            Some((key, _)) if is_for_people(key) => return None,
            Some((key, value)) if !key.contains([' ', '"', '\'']) => value.trim_ascii(),
            // An item of a list, or the rest of a long string.
            _ => line,
        };
        let is_text = !value.starts_with('{') && value.contains(char::is_alphabetic);
        is_text.then(|| scalar(value))
    })
}

/// Most lines are, and this tells them quickly.
fn is_number_field(line: &str) -> bool {
    let rest = line.trim_ascii_start().trim_end_matches(|c| matches!(c, '0'..='9' | '.' | '-'));
    rest.strip_suffix(": ").is_some_and(|key| !key.as_bytes().contains(&b' '))
}

fn overridden_fields(body: &str) -> impl Iterator<Item = Cow<'_, str>> {
    const KEY: &str = "propertyPath: ";
    memmem::find_iter(body.as_bytes(), KEY).filter_map(|at| {
        let mut lines = body[at + KEY.len()..].lines();
        let (field, value) = (lines.next()?, lines.next()?.trim_ascii().strip_prefix("value: ")?);
        (!is_for_people(field) && value.contains(char::is_alphabetic)).then(|| scalar(value))
    })
}

/// A button that reads "Start", or that calls a method of that name, sets no parameter.
fn is_for_people(field: &str) -> bool {
    ["m_Name", "m_Text", "m_text", "m_MethodName", "m_EditorClassIdentifier"].contains(&field)
}

fn scalar(written: &str) -> Cow<'_, str> {
    Node::new(written, 0, written.len()).text()
}

/// A clip or a blend tree in another file.
pub struct Motion {
    /// The place of the name of the state that plays it. None in an override controller.
    pub state: Option<Span>,
    pub guid: Guid,
    pub span: Span,
}

/// What the states of a controller play, with the clips of their blend trees.
pub fn motions(text: &str) -> Vec<Motion> {
    let Ok(objects) = Objects::split(text) else { return Vec::new() };
    let mut motions = Vec::new();
    // A tree that several states share counts for the first.
    let mut seen_trees = rustc_hash::FxHashSet::default();
    for fields in objects.of_class(objects::STATE).map(|state| state.fields()) {
        let state = fields.get("m_Name").map(Node::span);
        let mut waiting = Vec::from_iter(fields.get("m_Motion"));
        while let Some(motion) = waiting.pop() {
            if let Some(guid) = Guid::of_reference(motion) {
                motions.push(Motion { state, guid, span: motion.span() });
            } else if let Ok(Some(tree)) = objects.follow(Some(motion), &[objects::BLEND_TREE])
                && seen_trees.insert(tree.id)
            {
                let children = tree.fields().items("m_Childs");
                waiting.extend(children.filter_map(|child| child.fields().get("m_Motion")));
            }
        }
    }
    motions
}

/// An override controller. It has the states and parameters of its base, with other clips.
pub struct Overrides {
    pub base: Option<Guid>,
    pub clips: Vec<Motion>,
    /// Each clip of the base that is replaced, with what replaces it.
    pub swaps: Vec<[Guid; 2]>,
}

impl Overrides {
    pub fn read(text: &str) -> Option<Self> {
        let objects = Objects::split(text).ok()?;
        let fields = objects.of_class(OVERRIDE_CONTROLLER).next()?.fields();
        let clip = |pair: Node| {
            let clip = pair.fields().get("m_OverrideClip")?;
            Some(Motion { state: None, guid: Guid::of_reference(clip)?, span: clip.span() })
        };
        let base = fields.get("m_Controller").and_then(Guid::of_reference);
        let swap = |pair: Node| {
            Some([Guid::of_reference(pair.fields().get("m_OriginalClip")?)?, clip(pair)?.guid])
        };
        let swaps = fields.items("m_Clips").filter_map(swap).collect();
        Some(Self { base, swaps, clips: fields.items("m_Clips").filter_map(clip).collect() })
    }
}

/// The names of a controller's parameters. It has them even if no layer has a state.
pub fn parameters(text: &str) -> Vec<String> {
    let Ok(objects) = Objects::split(text) else { return Vec::new() };
    let controllers = objects.of_class(objects::CONTROLLER);
    let parameters = controllers.flat_map(|it| it.fields().items("m_AnimatorParameters"));
    parameters.map(|parameter| parameter.fields().text("m_Name").into_owned()).collect()
}
