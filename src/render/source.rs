//! A named text, ready for any number of diagnostics.

use crate::model::span::Lines;

pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub lines: Lines<'a>,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, lines: Lines::new(text) }
    }
}
