//! A machine's transitions as Godot's Inspector shows them.

use rustc_hash::FxHashMap;

use super::scene::{MACHINE, Scene};
use super::sections::{Section, Value};
use crate::formats::inspector::{Inspector, Setting, Shown};
use crate::model::Span;

pub struct SceneInspector<'a> {
    scene: Scene<'a>,
    /// The resource of each edge, by the place of the edge.
    resources: FxHashMap<Span, Value<'a>>,
}

impl<'a> SceneInspector<'a> {
    pub fn new(text: &'a str) -> Option<Self> {
        let scene = Scene::parse(text).ok()?;
        let mut resources = FxHashMap::default();
        for machine in scene.sections.iter().filter(|it| scene.is_of_type(it, MACHINE)) {
            let items = machine.get("transitions").and_then(|array| array.items(text).ok());
            for &[from, _, resource] in items.unwrap_or_default().as_chunks().0 {
                resources.insert(from.span.join(resource.span), resource);
            }
        }
        Some(Self { scene, resources })
    }

    /// Those that decide when it fires, and any other that is not at its default.
    fn settings(&self, section: &Section) -> Vec<Setting> {
        let text = |key| section.get(key).map(|value| value.text().into_owned());
        let advance = match text("advance_mode").as_deref() {
            _ if self.scene.is_godot_3 => {
                ("Auto Advance", if section.flag("auto_advance") { "On" } else { "Off" })
            }
            Some("0") => ("Advance Mode", "Disabled"),
            Some("2") => ("Advance Mode", "Auto"),
            _ => ("Advance Mode", "Enabled"),
        };
        let switch_mode = match text("switch_mode").as_deref() {
            Some("1") => "Sync",
            Some("2") => "At End",
            _ => "Immediate",
        };
        let settings = [
            (advance.0, Some(advance.1.to_owned())),
            ("Condition", text("advance_condition")),
            ("Expression", text("advance_expression")),
            ("Switch Mode", Some(switch_mode.to_owned())),
            ("Priority", text("priority")),
            ("Xfade Time", text("xfade_time")),
        ];
        settings.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

impl Inspector for SceneInspector<'_> {
    fn transition(&self, span: Span, _: &dyn Fn(Span) -> bool) -> Option<Shown> {
        let section = self.scene.follow(*self.resources.get(&span)?).ok()?;
        let settings = section.map(|section| self.settings(section)).unwrap_or_default();
        Some(Shown { span, target: None, settings })
    }
}
