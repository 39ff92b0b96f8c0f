//! The routines that make a save.

use super::maps::{Maps, Section, other_visits, suspended_layers};
use crate::codegen::plan::context::Context;
use crate::codegen::plan::lifecycle::Moves;
use crate::codegen::plan::queries::Describer;
use crate::codegen::plan::statement::{
    Expr, Literal, NONE, Part, Record, Routine, Shape, Statement, Type, declare, local, returns,
    when,
};

pub struct PackNames {
    pub all: String,
    layer: String,
    data: String,
}

impl PackNames {
    pub fn new(context: &mut Context) -> Self {
        let [all, layer, data] =
            ["pack all", "pack layer", "pack data"].map(|it| context.names.member(it));
        Self { all, layer, data }
    }
}

pub struct Packer<'a> {
    pub context: &'a Context<'a>,
    pub moves: Moves<'a>,
    pub describer: Describer<'a>,
    pub maps: &'a Maps,
    pub names: &'a PackNames,
}

impl Packer<'_> {
    pub fn records(&self) -> Vec<Record> {
        let mut records = vec![self.save(), self.layer()];
        records.extend(self.context.is_nested().then(|| self.visit("state")));
        records.extend(
            self.maps.sections.iter().chain(&self.maps.cues).map(|it| it.record(self.context)),
        );
        records.extend(self.context.has_data().then(|| self.maps.data.clone()));
        records
    }

    pub fn routines(&self) -> Vec<Routine> {
        let data = self.context.has_data().then(|| self.pack_data());
        [self.pack_all(), self.pack_layer()].into_iter().chain(data).collect()
    }

    fn save(&self) -> Record {
        let mut parts = vec![required("active", Type::Saved(Shape::Layer), local("active"))];
        parts.extend(
            self.context
                .has_stack()
                .then(|| collection("suspended", suspended_layers(self.context))),
        );
        parts.extend(self.maps.sections.iter().map(map));
        Record { shape: Shape::Save, parts }
    }

    /// Binary formats go by the order of the parts, in which the cues come before the data.
    fn layer(&self) -> Record {
        let mut parts = self.visit("leaf").parts;
        if let Some(cues) = &self.maps.cues {
            parts.insert(parts.len() - usize::from(self.context.has_data()), map(cues));
        }
        parts.extend(
            self.context.is_nested().then(|| collection("others", other_visits(self.context))),
        );
        Record { shape: Shape::Layer, parts }
    }

    /// To the state in the local of this name.
    fn visit(&self, state: &str) -> Record {
        let mut parts = vec![
            required("state", Type::State, local(state)),
            required("time_ns", Type::Nanos, self.describer.nanos_in(local(state))),
        ];
        if self.context.stores_animation() {
            let chosen = self.describer.chosen_animation(local(state));
            parts.push(Part {
                default: Some(NONE),
                ..required("animation", Type::ANIMATION_OR_NONE, chosen)
            });
        }
        if self.context.has_data() {
            let value =
                Expr::Query(self.names.data.clone(), vec![self.describer.data_at(local(state))]);
            parts.push(Part { value, ..collection("data", Type::Saved(Shape::DATA)) });
        }
        Record { shape: Shape::Visit, parts }
    }

    /// A suspended layer is saved by making it the active one.
    fn pack_all(&self) -> Routine {
        let leaf = Expr::Query(self.context.names.fixed("state"), Vec::new());
        let active = Expr::Query(self.names.layer.clone(), vec![leaf]);
        let mut body = vec![declare("active", Type::Saved(Shape::Layer), active.clone())];
        if self.context.has_stack() {
            let pop = Statement::Call(self.moves.names.pop_layer.clone(), Vec::new());
            body.push(declare_list("suspended", suspended_layers(self.context)));
            body.push(Statement::While(
                Expr::StackHasStates,
                vec![pop, Statement::Prepend(local("suspended"), active)],
            ));
        }
        body.extend(self.maps.sections.iter().map(|section| self.declare_map(section)));
        body.extend(returns(Expr::Record(self.save())));
        Routine::private(&self.names.all, &[], body).returning(Type::Saved(Shape::Save))
    }

    fn pack_layer(&self) -> Routine {
        let mut body: Vec<_> = self.maps.cues.iter().map(|cues| self.declare_map(cues)).collect();
        if self.context.is_nested() {
            let add = Statement::Prepend(local("others"), Expr::Record(self.visit("state")));
            let is_other = local("state").equals(local("leaf")).negated();
            body.push(declare_list("others", other_visits(self.context)));
            body.push(Statement::EachActiveBackwards(when(is_other, vec![add])));
        }
        body.extend(returns(Expr::Record(self.layer())));
        let routine = Routine::private(&self.names.layer, &[("leaf", Type::State)], body);
        Routine { is_query: true, ..routine.returning(Type::Saved(Shape::Layer)) }
    }

    fn pack_data(&self) -> Routine {
        let body = returns(Expr::Record(self.maps.data.clone()));
        let routine = Routine::private(&self.names.data, &[("data", Type::Data)], body);
        Routine { is_query: true, ..routine.returning(Type::Saved(Shape::DATA)) }
    }

    fn declare_map(&self, section: &Section) -> Statement {
        let record = section.record(self.context);
        declare(section.key, Type::Saved(record.shape), Expr::Record(record))
    }
}

fn declare_list(name: &str, of_type: Type) -> Statement {
    declare(name, of_type, Literal::Empty(of_type))
}

fn required(key: &str, of_type: Type, value: Expr) -> Part {
    Part { key: key.to_owned(), name: key.to_owned(), of_type, value, only_if: None, default: None }
}

/// A list or a map, from the local of its name.
fn collection(key: &str, of_type: Type) -> Part {
    Part { default: Some(Literal::Empty(of_type).into()), ..required(key, of_type, local(key)) }
}

fn map(section: &Section) -> Part {
    collection(section.key, Type::Saved(Shape::Map(section.key)))
}
