//! The routines that make a save.

use super::maps::{Section, other_visits, suspended_layers};
use super::saver::Saver;
use crate::codegen::plan::statement::{
    Expr, Literal, NONE, Part, Record, Routine, Shape, Statement, Type, declare, local, returns,
    when,
};

impl Saver<'_> {
    pub fn records(&self) -> Vec<Record> {
        // Binary formats go by the order of a type's parts, in which data follows the cues.
        let mut layer = self.layer();
        layer.parts.sort_by_key(|part| ["data", "others"].iter().position(|&it| it == part.key));
        let mut records = vec![self.save(), layer];
        records.extend(self.context.is_nested().then(|| self.visit("state")));
        let sections = self.maps.sections.iter().chain(&self.maps.of_a_layer);
        records.extend(sections.map(|it| it.record(self.context)));
        records.extend(self.context.has_data().then(|| self.maps.data.clone()));
        records
    }

    pub fn packing(&self) -> Vec<Routine> {
        let data = self.context.has_data().then(|| self.pack_data());
        [self.pack_all(), self.pack_layer()].into_iter().chain(data).collect()
    }

    fn save(&self) -> Record {
        let mut parts = vec![required("active", Type::Saved(Shape::Layer), local("active"))];
        if self.context.has_stack() {
            parts.push(collection("suspended", suspended_layers(self.context)));
        }
        parts.extend(self.maps.sections.iter().map(map));
        Record { shape: Shape::Save, parts }
    }

    fn layer(&self) -> Record {
        let mut parts = self.visit("leaf").parts;
        parts.extend(self.maps.of_a_layer.iter().map(map));
        if self.context.is_nested() {
            parts.push(collection("others", other_visits(self.context)));
        }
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
            let animation = required("animation", Type::ANIMATION_OR_NONE, chosen);
            parts.push(Part { default: Some(NONE), ..animation });
        }
        if self.context.has_data() {
            let data = self.describer.data_at(local(state));
            let value = Expr::Query(self.names.pack_data.clone(), vec![data]);
            parts.push(Part { value, ..collection("data", Type::Saved(Shape::DATA)) });
        }
        Record { shape: Shape::Visit, parts }
    }

    /// A suspended layer is saved by making it the active one.
    fn pack_all(&self) -> Routine {
        let leaf = Expr::Query(self.context.names.fixed("state"), Vec::new());
        let active = Expr::Query(self.names.pack_layer.clone(), vec![leaf]);
        let mut body = vec![declare("active", Type::Saved(Shape::Layer), active.clone())];
        if self.context.has_stack() {
            let pop = Statement::Call(self.moves.names.pop_layer.clone(), Vec::new());
            let add = Statement::Prepend(local("suspended"), active);
            body.push(declare_list("suspended", suspended_layers(self.context)));
            body.push(Statement::While(Expr::StackHasStates, vec![pop, add]));
        }
        body.extend(self.maps.sections.iter().map(|section| self.declare_map(section)));
        body.extend(returns(Expr::Record(self.save())));
        Routine::private(&self.names.pack_all, &[], body).returning(Type::Saved(Shape::Save))
    }

    fn pack_layer(&self) -> Routine {
        let mut body: Vec<_> =
            self.maps.of_a_layer.iter().map(|cues| self.declare_map(cues)).collect();
        if self.context.is_nested() {
            let add = Statement::Prepend(local("others"), Expr::Record(self.visit("state")));
            let is_other = local("state").equals(local("leaf")).negated();
            body.push(declare_list("others", other_visits(self.context)));
            body.push(Statement::EachActiveBackwards(when(is_other, vec![add])));
        }
        body.extend(returns(Expr::Record(self.layer())));
        let parameters = [("leaf", Type::State)];
        Routine::query(&self.names.pack_layer, &parameters, Type::Saved(Shape::Layer), body)
    }

    fn pack_data(&self) -> Routine {
        let body = returns(Expr::Record(self.maps.data.clone()));
        let parameters = [("data", Type::Data)];
        Routine::query(&self.names.pack_data, &parameters, Type::Saved(Shape::DATA), body)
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
