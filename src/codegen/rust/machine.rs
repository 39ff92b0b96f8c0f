//! The structs `Machine` and `Layer`, and the methods that read and set what they hold.

use super::code::Code;
use super::plan::Plan;
use super::{ALLOW, DURATION, data, lifecycle, literal, steps};
use crate::model::machine::Passed;
use crate::model::name::code as quoted;
use crate::model::{Kind, VariableId};

pub fn write(plan: &Plan, has_serde: bool, code: &mut Code) {
    write_struct(plan, has_serde, code);
    code.blank();
    code.line(ALLOW);
    code.block("impl Machine", |code| {
        write_start(plan, code);
        steps::write(plan, code);
        write_queries(plan, code);
        plan.variable_ids().for_each(|id| write_accessors(plan, id, code));
        write_private_constructors(plan, code);
        lifecycle::write(plan, code);
    });
    if plan.hooks.is_empty() {
        code.items(
            "
            impl Default for Machine {
                fn default() -> Self {
                    Self::new(&mut ())
                }
            }",
        );
    }
    write_layer(plan, code);
}

/// What a state keeps while it is suspended, as fields and their types. The active state's are
/// fields of `Machine` itself, which packs tighter than a `Layer` inside it would.
pub fn layer_fields<'p>(plan: &'p Plan) -> Vec<(&'p str, &'p str)> {
    let mut fields = vec![plan.state_field(), ("time_in_state", "u64")];
    fields.extend(plan.stores_animation.then_some(("animation", "Option<Animation>")));
    fields.extend(plan.cues().map(|id| (plan.variable(id), "bool")));
    fields
}

/// The parameters and vars that outlast a state.
pub fn lasting_ids(plan: &Plan) -> impl Iterator<Item = VariableId> {
    plan.variable_ids().filter(|&id| plan.machine[id].kind != Kind::Cue)
}

fn write_struct(plan: &Plan, has_serde: bool, code: &mut Code) {
    code.blank();
    code.prose("///", &format!("The machine {}.", quoted(&plan.machine.name)));
    code.more_doc(plan.machine.doc.as_deref());
    code.line(ALLOW);
    if has_serde {
        code.line("#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]");
        code.line(r#"#[serde(into = "saving::Save", try_from = "saving::Save")]"#);
    } else {
        code.line("#[derive(Clone, Copy, Debug, PartialEq)]");
    }
    code.block("pub struct Machine", |code| {
        layer_fields(plan).into_iter().for_each(|(name, it)| code.field(name, it));
        if plan.has_stack() {
            code.field("suspended", &format!("[Option<Layer>; {}]", plan.stack_size));
        }
        lasting_ids(plan).for_each(|id| code.field(plan.variable(id), plan.type_of(id)));
        plan.edges.iter().for_each(|&id| code.field(&plan.was_held(id), "bool"));
    });
}

fn write_start(plan: &Plan, code: &mut Code) {
    let machine = plan.machine;
    code.doc(&format!("One tick at the definition's rate of {} a second.", machine.tick_rate));
    let tick = format!("{DURATION}::from_nanos({})", literal::grouped(machine.tick_length()));
    code.assign(&format!("pub const TICK: {DURATION}"), &tick);

    code.doc("Gives everything its default and enters the initial state.");
    code.block("pub fn new<H: Hooks + ?Sized>(hooks: &mut H) -> Self", |code| {
        code.line("let mut machine = Self::before_start();");
        let target = format!("machine.{}", plan.state_field().0);
        code.list("machine.enter_state(", &lifecycle::enter_arguments(plan, &target, None), ");");
        code.line("machine");
    });
}

fn write_queries(plan: &Plan, code: &mut Code) {
    write_state_getters(plan, "The active state", code);
    code.items(
        "
        /// Whether `state` is the active state.
        pub fn is(&self, state: State) -> bool {
            self.state() == state
        }

        /// What the active state plays.
        pub const fn animation(&self) -> Option<Animation> {
            self.active_layer().animation()
        }",
    );
    if plan.has_stack() {
        code.items(
            "
            /// The suspended states, from the bottom up.
            pub fn suspended(&self) -> impl Iterator<Item = &Layer> {
                self.suspended.iter().flatten()
            }",
        );
    }
    code.doc("Draws any suspended states from the bottom up, and then the active one.");
    code.block("pub fn render<R: Render + ?Sized>(&self, renderer: &mut R)", |code| {
        if plan.has_stack() {
            code.block("for layer in self.suspended()", |code| {
                code.line("layer.render(self, renderer);");
            });
        }
        code.line("self.active_layer().render(self, renderer);");
    });
}

/// The getters that `Machine` and `Layer` have in common.
fn write_state_getters(plan: &Plan, subject: &str, code: &mut Code) {
    code.doc(&format!("{subject}."));
    code.block("pub const fn state(&self) -> State", |code| code.line(plan.own_state()));
    if plan.has_data() {
        code.doc(&format!("{subject}, with its data."));
        code.block("pub const fn data(&self) -> Data", |code| code.line("self.data"));
    }
    code.doc("The time since the state was entered, less any for which it was suspended.");
    code.block(format!("pub const fn time_in_state(&self) -> {DURATION}"), |code| {
        code.line(format!("{DURATION}::from_nanos(self.time_in_state)"));
    });
}

fn write_accessors(plan: &Plan, id: VariableId, code: &mut Code) {
    let variable = &plan.machine[id];
    let place = format!("self.{}", plan.variable(id));
    let name = quoted(&variable.name);
    let noun = match variable.kind {
        _ if variable.is_var => "var",
        Kind::Trigger | Kind::Button | Kind::Cue => variable.kind.name(),
        _ => "parameter",
    };
    code.blank();
    code.prose("///", &format!("The {noun} {name}."));
    let getter = format!("pub const fn {}", plan.variable(id));
    code.function(&getter, &["&self"], plan.type_of(id), |code| code.line(&place));
    write_setters(plan, id, "", code, |_, value, code| write_store(plan, id, &place, value, code));
}

/// The methods that set a parameter. `types` is the path to the file's types. `body` is given a
/// call of the method itself, to pass on, and the expression for the new value.
pub fn write_setters(
    plan: &Plan,
    id: VariableId,
    types: &str,
    code: &mut Code,
    body: impl Fn(&str, &str, &mut Code),
) {
    let variable = &plan.machine[id];
    let name = quoted(&variable.name);
    let mut method = |doc: String, method: String, parameters: &[&str], value: &str| {
        code.blank();
        code.prose("///", &doc);
        code.line("#[inline]");
        let call = format!("{method}({})", if plan.is_signal(id) { "" } else { value });
        code.function(&format!("pub fn {method}"), parameters, "", |code| body(&call, value, code));
    };
    let doc = match variable.kind {
        _ if variable.is_var => return,
        Kind::Trigger => format!("Sets {name}, until a transition that names it is taken."),
        Kind::Cue => format!("Sets {name}, until a state is entered."),
        Kind::Button => format!("Sets whether {name} is held."),
        Kind::Float { .. } => format!("Sets {name}, within its range. NaN is ignored."),
        Kind::Int { .. } => format!("Sets {name}, within its range."),
        Kind::Bool | Kind::Enum { .. } => format!("Sets {name}."),
    };
    if plan.is_signal(id) {
        method(doc, plan.setter(id), &["&mut self"], "true");
        method(format!("Clears {name}."), plan.clearer(id), &["&mut self"], "false");
    } else {
        let parameter = format!("value: {}", plan.type_from(types, id));
        method(doc, plan.setter(id), &["&mut self", &parameter], "value");
    }
}

/// Stores `value` in `place`, within the variable's range. An end of the range that the definition
/// leaves open costs no instruction.
pub fn write_store(plan: &Plan, id: VariableId, place: &str, value: &str, code: &mut Code) {
    let within = |min: Option<String>, max: Option<String>| match (min, max) {
        (Some(min), Some(max)) => format!("{value}.clamp({min}, {max})"),
        (Some(min), None) => format!("{value}.max({min})"),
        (None, Some(max)) => format!("{value}.min({max})"),
        (None, None) => value.to_owned(),
    };
    match plan.machine[id].kind {
        Kind::Int { min, max } => {
            let bound = |bound, open| (bound != open).then(|| literal::int(bound));
            code.assign(place, &within(bound(min, i32::MIN), bound(max, i32::MAX)));
        }
        Kind::Float { min, max } => code.block(format!("if !{value}.is_nan()"), |code| {
            let bound = |bound, open| {
                (bound != open || plan.compares_extremes).then(|| literal::float(bound))
            };
            code.assign(place, &within(bound(min, f32::MIN), bound(max, f32::MAX)));
        }),
        _ => code.assign(place, value),
    }
}

fn write_private_constructors(plan: &Plan, code: &mut Code) {
    code.blank();
    code.block("fn before_start() -> Self", |code| {
        let initial = data::bind_target(plan, plan.machine.initial, &Passed::new(), code);
        let default = |id| (plan.variable(id), plan.value(id, plan.machine[id].default));
        let held: Vec<String> = plan.edges.iter().map(|&id| plan.was_held(id)).collect();
        let mut fields = vec![(plan.state_field().0, initial), ("time_in_state", "0".to_owned())];
        fields.extend(plan.stores_animation.then(|| ("animation", "None".to_owned())));
        fields.extend(plan.cues().map(default));
        fields.extend(
            plan.has_stack().then(|| ("suspended", format!("[None; {}]", plan.stack_size))),
        );
        fields.extend(lasting_ids(plan).map(default));
        fields.extend(held.iter().map(|name| (name.as_str(), "false".to_owned())));
        code.struct_literal("Self", &fields, "");
    });
    code.blank();
    code.block("const fn active_layer(&self) -> Layer", |code| {
        let fields = layer_fields(plan).into_iter().map(|(name, _)| (name, format!("self.{name}")));
        code.struct_literal("Layer", &fields.collect::<Vec<_>>(), "");
    });
}

fn write_layer(plan: &Plan, code: &mut Code) {
    code.doc("A state that is active or suspended, with all that it keeps.");
    code.line(ALLOW);
    code.line("#[derive(Clone, Copy, Debug, PartialEq)]");
    code.block("pub struct Layer", |code| {
        layer_fields(plan).into_iter().for_each(|(name, it)| code.field(name, it));
    });
    code.blank();
    code.line(ALLOW);
    code.block("impl Layer", |code| {
        write_state_getters(plan, "The state", code);
        code.doc("What the state plays.");
        code.block("pub const fn animation(&self) -> Option<Animation>", |code| {
            write_animation(plan, code);
        });
        code.blank();
        let head = "fn render<R: Render + ?Sized>(&self, machine: &Machine, renderer: &mut R)";
        code.block(head, |code| write_render_dispatch(plan, code));
    });
}

fn write_animation(plan: &Plan, code: &mut Code) {
    let machine = plan.machine;
    let playing: Vec<_> = machine.state_ids().filter(|&id| machine[id].plays.is_some()).collect();
    if playing.is_empty() {
        return code.line(if plan.stores_animation { "self.animation" } else { "None" });
    }
    code.block(format!("match {}", plan.own_state()), |code| {
        if plan.stores_animation {
            code.line("_ if self.animation.is_some() => self.animation,");
        }
        playing
            .iter()
            .for_each(|&id| code.arm(&plan.state(id), &plan.animation(machine[id].plays)));
        if playing.len() < machine.states.len() {
            code.line("_ => None,");
        }
    });
}

fn write_render_dispatch(plan: &Plan, code: &mut Code) {
    let (field, owner) = plan.state_field();
    code.block(format!("match self.{field}"), |code| {
        for id in plan.machine.state_ids() {
            let data = if plan.structs.contains_key(&id) { ", data" } else { "" };
            let call = format!("renderer.{}(machine, self{data})", plan.renderers[id.index()]);
            code.arm(&data::variant(plan, owner, id, "data"), &call);
        }
    });
}
