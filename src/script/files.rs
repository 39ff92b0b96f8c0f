//! The files that a script is read from.
//!
//! A script's spans count through its files as if they were one text. Its own file comes first.

use std::path::{Path, PathBuf};

use crate::model::Span;
use crate::model::span::Lines;

/// A file is listed each time that it is included.
#[derive(Clone, Debug, Default)]
pub struct Files(Vec<File>);

#[derive(Clone, Debug)]
pub struct File {
    pub path: PathBuf,
    pub text: String,
    start: usize,
}

/// Turns spans into files and lines.
pub struct Places<'a> {
    files: &'a Files,
    lines: Vec<Lines<'a>>,
}

impl Files {
    /// Returns the offset at which its text starts.
    pub(super) fn add(&mut self, path: &Path, text: &str) -> usize {
        // One more, so that the end of a file is not the start of the next.
        let start = self.0.last().map_or(0, |last| last.start + last.text.len() + 1);
        self.0.push(File { path: path.to_owned(), text: text.to_owned(), start });
        start
    }

    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.0.iter().map(|file| file.path.as_path())
    }

    /// The file that a span is in, and the span within that file.
    pub fn locate(&self, span: Span) -> (&File, Span) {
        let file = &self.0[self.index_of(span)];
        (file, Span::new(span.start() - file.start, span.end() - file.start))
    }

    pub fn places(&self) -> Places<'_> {
        Places { files: self, lines: self.0.iter().map(|file| Lines::new(&file.text)).collect() }
    }

    pub(super) fn index_of(&self, span: Span) -> usize {
        self.0.partition_point(|file| file.start <= span.start()) - 1
    }
}

impl<'a> Places<'a> {
    /// The file and the number of the line.
    pub fn of(&self, span: Span) -> (&'a Path, usize) {
        let (file, local) = self.files.locate(span);
        (&file.path, self.lines[self.files.index_of(span)].line_of(local.start()))
    }
}
