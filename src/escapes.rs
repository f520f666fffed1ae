//! Takes a terminal's escape sequences out of a text.

use anstyle_parse::{DefaultCharAccumulator, Parser, Perform};

/// Hands on each character that is no part of a sequence, control characters too.
pub(crate) fn for_each_outside(text: &str, take: impl FnMut(char)) {
    let (mut parser, mut outside) = (Parser::<DefaultCharAccumulator>::new(), Outside(take));
    text.bytes().for_each(|byte| parser.advance(&mut outside, byte));
}

struct Outside<F>(F);

impl<F: FnMut(char)> Perform for Outside<F> {
    fn print(&mut self, character: char) {
        self.0(character);
    }

    fn execute(&mut self, control: u8) {
        self.0(char::from(control));
    }
}
