//! Carries out a plan on the text. What stays in a list or a map is not touched, and what comes and
//! goes is worked out for each gap between two entries that stay.

use super::gap::{Arrival, Gap};
use super::lines::Lines;
use super::operation::{Path, Refusal, Step};
use super::plan::{Addition, Fate, Plan};
use crate::formats::text::Edit;
use crate::formats::yaml::emit::{Style, Yaml, is_json};
use crate::formats::yaml::tree::outline::{Entry, Form, Outline, Part};
use crate::model::Span;

/// In rising order. `plan` has worked out what it intends.
pub fn edits(source: &str, outline: &Outline, plan: &Plan) -> Result<Vec<Edit>, Refusal> {
    if plan.new_value.is_some() {
        // It would replace the whole file.
        return Err(Refusal::Unproved);
    }
    let lines = Lines::new(source, &outline.comments);
    let indent = indent_of(&outline.root, lines).unwrap_or(Style::TIDY.indent);
    let style = Style { indent, is_json: is_json(source), ..Style::TIDY };
    let mut splicer = Splicer { lines, style, edits: Vec::new() };
    splicer.collection(&outline.root, plan, &Path::default())?;
    // Of two insertions at one place, the inner was made first, and stays first.
    splicer.edits.sort_by_key(|&(span, _)| span);
    Ok(splicer.edits)
}

fn indent_of(root: &Part, lines: Lines) -> Option<usize> {
    let mut blocks = root.entries.iter().filter(|entry| entry.value.form == Form::Block);
    blocks.find_map(|outer| {
        let [outer, inner] = [outer, outer.value.entries.first()?].map(|it| it.span.start());
        lines.column(inner).checked_sub(lines.column(outer)).filter(|&indent| indent > 0)
    })
}

struct Splicer<'a> {
    lines: Lines<'a>,
    style: Style,
    edits: Vec<Edit>,
}

impl Splicer<'_> {
    fn collection(&mut self, part: &Part, plan: &Plan, path: &Path) -> Result<(), Refusal> {
        let is_flow = part.form == Form::Flow;
        let mut fates = Vec::with_capacity(part.entries.len());
        let mut met = 0;
        for (place, entry) in part.entries.iter().enumerate() {
            let step = Step::to(place, entry.key.as_ref().map(|key| key.name.as_str()));
            let own = plan.within.get(&step);
            fates.push(own.map_or(Fate::Stays, |own| own.fate));
            met += usize::from(own.is_some());
            if let Some(own) = own.filter(|own| own.fate == Fate::Stays) {
                self.entry(entry, own, is_flow, &path.then(step))?;
            }
        }
        if part.entries.is_empty() || met < plan.within.len() {
            return Err(Refusal::InAlias(path.clone()));
        }

        let mut arrivals = Vec::new();
        for (entry, &fate) in part.entries.iter().zip(&fates) {
            if let Fate::MovedBefore(before) = fate {
                arrivals.push(Arrival::moved(entry, before, is_flow, self.lines));
            }
        }
        arrivals.extend(plan.additions.iter().map(|it| self.added(it, &part.entries, is_flow)));
        arrivals.sort_by_key(|arrival| arrival.before);
        for gap in Gap::all(part, &fates, &arrivals, self.lines) {
            gap.edit(&mut self.edits);
        }
        Ok(())
    }

    fn entry(
        &mut self,
        entry: &Entry,
        plan: &Plan,
        is_flow: bool,
        path: &Path,
    ) -> Result<(), Refusal> {
        match &plan.new_value {
            Some(value) => self.set(entry, value, is_flow),
            None if plan.changes_entries() => self.collection(&entry.value, plan, path)?,
            None => {}
        }
        Ok(())
    }

    fn set(&mut self, entry: &Entry, value: &Yaml, is_flow: bool) {
        let (lines, old) = (self.lines, &entry.value);
        let style = self.style_like(old);
        let key_end = entry.key.as_ref().map_or(entry.span.start(), |key| key.part.span.end());
        let key = &lines.source[entry.span.start()..key_end];
        let whole = self.spelt(entry.key.as_ref().map(|_| key), value, style, entry, is_flow);
        let after_key = whole.strip_prefix(key).unwrap_or(&whole).to_owned();

        let (span, text) = if whole.contains('\n') {
            // A comment that ends the line would become part of a block of text.
            let end = lines.end_of_block(entry.span).unwrap_or(entry.span.end());
            (Span::new(key_end, end), after_key)
        } else if matches!(old.form, Form::Empty | Form::Block) {
            (Span::new(key_end, entry.span.end()), after_key)
        } else {
            (old.span, style.flow(value))
        };
        let start = entry.span.start();
        for comment in lines.comments_in(span) {
            let above = lines.source[comment.range()].to_owned() + &lines.new_line(start);
            self.edits.push((Span::new(start, start), above));
        }
        self.edits.push((span, text));
    }

    /// It looks like the entry that it follows, or else like the first.
    fn added(&self, addition: &Addition, entries: &[Entry], is_flow: bool) -> Arrival {
        let Addition { before, key, value } = addition;
        let model = &entries[before.saturating_sub(1).min(entries.len() - 1)];
        let mut style = self.style_like(&model.value);
        let mut key_style = self.style;
        if let Some(model_key) = &model.key {
            // The quotes of a value in a map are its own affair, as those of `from: "*"` are.
            style.quote = None;
            key_style = self.style_like(&model_key.part);
        }
        let key = key.as_ref().map(|key| key_style.scalar(key));
        Arrival::new(*before, self.spelt(key.as_deref(), value, style, model, is_flow))
    }

    fn style_like(&self, model: &Part) -> Style {
        match model.form {
            Form::Scalar { quote } => Style { quote, ..self.style },
            form => Style { is_spread: form == Form::Block, ..self.style },
        }
    }

    /// An entry that lines up with `beside`.
    fn spelt(
        &self,
        key: Option<&str>,
        value: &Yaml,
        style: Style,
        beside: &Entry,
        is_flow: bool,
    ) -> String {
        let column = || self.lines.column(beside.span.start());
        let text = match key {
            Some(key) if is_flow => format!("{key}: {}", style.flow(value)),
            Some(key) => style.entry(key, value, column()),
            None if is_flow => style.flow(value),
            None => style.item(value, column()),
        };
        text.replace('\n', self.lines.line_break)
    }
}
