//! The edits between two entries that stay: what leaves, what arrives, and the commas, line breaks
//! and comments around them.

use super::lines::Lines;
use super::plan::Fate;
use crate::formats::text::Edit;
use crate::formats::yaml::tree::outline::{Entry, Form, Part};
use crate::model::Span;

/// An entry that is added or moved.
pub struct Arrival {
    pub before: usize,
    /// With the comments above it.
    text: String,
    /// What ends its line, which has to follow any comma.
    comment: String,
}

impl Arrival {
    pub fn new(before: usize, text: String) -> Self {
        Self { before, text, comment: String::new() }
    }

    pub fn moved(entry: &Entry, before: usize, is_flow: bool, lines: Lines) -> Self {
        let siblings = Siblings { lines, is_flow };
        let carried = siblings.with_comments(entry);
        Self {
            before,
            text: lines.source[carried.start()..entry.span.end()].to_owned(),
            comment: lines.source[siblings.end(entry).min(carried.end())..carried.end()].to_owned(),
        }
    }
}

/// How the entries of one list or map stand in the text.
#[derive(Clone, Copy)]
struct Siblings<'a> {
    lines: Lines<'a>,
    is_flow: bool,
}

impl Siblings<'_> {
    fn comma(self, entry: &Entry) -> Option<usize> {
        self.lines.comma_after(entry.span.end()).filter(|_| self.is_flow)
    }

    /// With its comma.
    fn end(self, entry: &Entry) -> usize {
        self.comma(entry).map_or(entry.span.end(), |comma| comma + 1)
    }

    /// The end of its last line, if no sibling or bracket follows it there.
    fn line_end(self, entry: &Entry) -> Option<usize> {
        match self.is_flow {
            true => self.lines.end_after(self.end(entry)),
            false => self.lines.end_of_block(entry.span),
        }
    }

    /// As `line_end`, if none comes before it on its first line either.
    fn own_line_end(self, entry: &Entry) -> Option<usize> {
        let starts_line = !self.is_flow || self.lines.end_above(entry.span.start()).is_some();
        self.line_end(entry).filter(|_| starts_line)
    }

    /// What goes with it when it moves.
    fn with_comments(self, entry: &Entry) -> Span {
        let has_comment_before_comma =
            !self.lines.comments_in(Span::new(entry.span.end(), self.end(entry))).is_empty();
        let end = self.own_line_end(entry).filter(|_| !has_comment_before_comma);
        Span::new(
            self.lines.with_comments_above(entry.span.start()),
            end.unwrap_or(entry.span.end()),
        )
    }
}

pub struct Gap<'a> {
    siblings: Siblings<'a>,
    /// The entries around it. It has at least one of them.
    previous: Option<&'a Entry>,
    next: Option<&'a Entry>,
    leaving: &'a [Entry],
    fates: &'a [Fate],
    arrivals: &'a [Arrival],
    /// Whether the last of what arrives, or else `previous`, is followed by a comma.
    ends_in_comma: bool,
}

impl<'a> Gap<'a> {
    /// Those in which something happens. `arrivals` are in their order.
    pub fn all(
        part: &'a Part,
        fates: &'a [Fate],
        mut arrivals: &'a [Arrival],
        lines: Lines<'a>,
    ) -> Vec<Self> {
        let entries = &part.entries[..];
        let siblings = Siblings { lines, is_flow: part.form == Form::Flow };
        let has_final_comma = entries.last().is_some_and(|last| siblings.comma(last).is_some());
        let (mut gaps, mut start) = (Vec::new(), 0);
        for end in
            (0..=entries.len()).filter(|&it| fates.get(it).is_none_or(|&it| it == Fate::Stays))
        {
            let next = entries.get(end);
            let count = arrivals.partition_point(|it| it.before <= end || next.is_none());
            if start < end || count > 0 {
                gaps.push(Self {
                    siblings,
                    previous: entries[..start].last(),
                    next,
                    leaving: &entries[start..end],
                    fates: &fates[start..end],
                    arrivals: &arrivals[..count],
                    ends_in_comma: next.is_some() || has_final_comma,
                });
            }
            (start, arrivals) = (end + 1, &arrivals[count..]);
        }
        gaps
    }

    pub fn edit(&self, edits: &mut Vec<Edit>) {
        edits.extend(self.comma_of_previous());
        edits.extend(self.insertion());
        edits.extend(self.removal());
    }

    fn comma_of_previous(&self) -> Option<Edit> {
        let previous = self.previous.filter(|_| self.siblings.is_flow)?;
        let end = previous.span.end();
        match (self.siblings.comma(previous), self.ends_in_comma || !self.arrivals.is_empty()) {
            (None, true) => Some((Span::new(end, end), ",".to_owned())),
            (Some(comma), false) => Some((Span::new(comma, comma + 1), String::new())),
            _ => None,
        }
    }

    fn insertion(&self) -> Option<Edit> {
        let Siblings { lines, is_flow } = self.siblings;
        let last = self.arrivals.len().checked_sub(1)?;
        let model = self.previous.or(self.leaving.first()).or(self.next)?;
        let start = model.span.start();
        let line_end = match self.previous {
            Some(previous) => self.siblings.own_line_end(previous),
            None => lines.end_above(lines.with_comments_above(start)),
        };
        let mut text = String::new();
        for (place, arrival) in self.arrivals.iter().enumerate() {
            let comma = if is_flow && (place < last || self.ends_in_comma) { "," } else { "" };
            let entry = format!("{}{comma}{}", arrival.text, arrival.comment);
            let ends_line = !is_flow || !arrival.comment.is_empty();
            text += &match (line_end, self.previous) {
                (Some(_), _) => lines.new_line(start) + &entry,
                (None, Some(_)) if ends_line => format!(" {entry}{}", lines.new_line(start)),
                (None, Some(_)) => format!(" {entry}"),
                (None, None) if ends_line => entry + &lines.new_line(start),
                (None, None) => entry + " ",
            };
        }
        let at = line_end.or(self.previous.map(|it| self.siblings.end(it))).unwrap_or(start);
        Some((Span::new(at, at), text))
    }

    fn removal(&self) -> Option<Edit> {
        let lines = self.siblings.lines;
        let (first, last) = (self.leaving.first()?, self.leaving.last()?);
        let moved = self.leaving.iter().zip(self.fates).filter(|&(_, &fate)| fate != Fate::Removed);
        let carried: Vec<Span> = moved.map(|(it, _)| self.siblings.with_comments(it)).collect();
        let own = Span::new(first.span.start(), self.siblings.end(last));
        let span = carried.iter().fold(own, |all, &it| all.join(it));
        // The comments of `span` that stay, each as `spell` puts it.
        let keeping = |span: Span, spell: &dyn Fn(&str) -> String| {
            let is_carried =
                |it: &Span| carried.iter().any(|all| all.range().contains(&it.start()));
            let kept = lines.comments_in(span).iter().filter(|it| !is_carried(it));
            (span, kept.map(|it| spell(&lines.source[it.range()])).collect::<String>())
        };
        let new_line = |entry: &Entry| lines.new_line(entry.span.start());

        let above = lines.end_above(span.start());
        Some(match (above, self.siblings.line_end(last), self.next) {
            (Some(start), Some(end), next) => {
                let (span, kept) = keeping(Span::new(start, end), &|it| new_line(first) + it);
                // Where blank lines part the entries, one of the two goes.
                let is_parted =
                    lines.end_above(start).is_some() && kept.is_empty() && next.is_some();
                let blank = lines.blank_below(end).filter(|_| is_parted);
                (blank.map_or(span, |end| Span::new(start, end)), kept)
            }
            (.., Some(next)) => {
                let span = Span::new(span.start(), next.span.start());
                keeping(span, &|it| it.to_owned() + &new_line(next))
            }
            (_, _, None) => {
                // The closing bracket moves up to `previous`, unless a comment may be in its way.
                let start = match above {
                    Some(end) if lines.comment_to(end).is_none() && self.arrivals.is_empty() => end,
                    Some(_) => span.start(),
                    None => self.siblings.end(self.previous?),
                };
                keeping(Span::new(start, span.end()), &|it| format!(" {it}{}", new_line(first)))
            }
        })
    }
}
