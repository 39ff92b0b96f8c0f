//! A controller's transitions as Unity's Inspector shows them.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::dialect::{Fields, Node};
use super::objects::{self, Object, Objects};
use crate::formats::inspector::{Inspector, Setting, Shown};
use crate::model::Span;

pub struct ControllerInspector<'a> {
    objects: Objects<'a>,
    triggers: FxHashSet<Cow<'a, str>>,
}

impl<'a> ControllerInspector<'a> {
    pub fn new(text: &'a str) -> Option<Self> {
        const TRIGGER: &str = "9";
        let objects = Objects::split(text).ok()?;
        let controllers = objects.of_class(objects::CONTROLLER);
        let parameters = controllers.flat_map(|it| it.fields().items("m_AnimatorParameters"));
        let triggers = parameters.map(Node::fields).filter(|it| it.text("m_Type") == TRIGGER);
        let triggers = triggers.map(|trigger| trigger.text("m_Name")).collect();
        Some(Self { objects, triggers })
    }

    fn condition(&self, condition: &Fields) -> String {
        let (name, threshold) =
            (condition.text("m_ConditionEvent"), condition.text("m_EventTreshold"));
        match &*condition.text("m_ConditionMode") {
            "1" if self.triggers.contains(&name) => name.into(),
            "1" => format!("{name}  true"),
            "2" => format!("{name}  false"),
            "3" => format!("{name}  Greater  {threshold}"),
            "4" => format!("{name}  Less  {threshold}"),
            "6" => format!("{name}  Equals  {threshold}"),
            "7" => format!("{name}  NotEqual  {threshold}"),
            _ => name.into(),
        }
    }
}

impl Inspector for ControllerInspector<'_> {
    fn transition(&self, place: Span, is_from_any_state: &dyn Fn(Span) -> bool) -> Option<Shown> {
        let object =
            self.objects.around(place).filter(|it| it.class == objects::STATE_TRANSITION)?;
        let fields = object.fields();
        let is_on = |key| fields.flag(key) == Ok(true);
        let switch = |key| if is_on(key) { "on" } else { "off" }.to_owned();
        let mut settings: Vec<Setting> = Vec::new();
        for condition in fields.items("m_Conditions").map(Node::fields) {
            let name = if settings.is_empty() { "Conditions" } else { "" };
            settings.push((name, self.condition(&condition)));
        }
        if settings.is_empty() {
            settings.push(("Conditions", "none".to_owned()));
        }
        settings.push(match is_on("m_HasExitTime") {
            true => ("Exit Time", fields.text("m_ExitTime").into()),
            false => ("Has Exit Time", "off".to_owned()),
        });
        if is_from_any_state(object.span) {
            settings.push(("Can Transition To Self", switch("m_CanTransitionToSelf")));
        }
        let group = self.objects.follow(fields.get("m_DstStateMachine"), &[objects::STATE_MACHINE]);
        let target = match group.ok().flatten() {
            _ if is_on("m_IsExit") => Some("Exit".to_owned()),
            group => group.map(|group: Object| group.fields().text("m_Name").into()),
        };
        Some(Shown { span: object.span, target, settings })
    }
}
