//! The installer's command lines in a post, with a prompt before them or a sentence around them.

use crate::{dialect::shell, input::Line, search};

const MOST_KEPT: usize = 6;
const LONGEST_LINE: usize = 400;

#[derive(Clone, Debug)]
pub(crate) struct Typed {
    pub(crate) line: u64,
    /// Masked, with single spaces, and without what the shell does with its output.
    pub(crate) command: String,
}

/// Keeps the command in `line`, if it has one.
pub(super) fn read(line: Line, kept: &mut Vec<Typed>, mask: impl Fn(&str) -> String) {
    if line.text.len() > LONGEST_LINE || find(line.text).is_none() {
        return;
    }
    let masked = mask(line.text);
    let Some(command) = find(&masked) else { return };
    let is_plumbing =
        |word: &&str| word.starts_with(['|', '>', '&', ';', '#']) || word.starts_with("2>");
    let words: Vec<&str> =
        command.split_ascii_whitespace().take_while(|it| !is_plumbing(it)).collect();
    if kept.len() == MOST_KEPT {
        kept.remove(0);
    }
    kept.push(Typed { line: line.at.line, command: words.join(" ") });
}

/// Chinese text and Markdown's backticks both end a command.
fn find<'a>(text: &'a str) -> Option<&'a str> {
    let command = |piece: &'a str| {
        Some(shell::typed(piece.trim_start_matches([':', ' '])))
            .filter(|it| shell::starts_installer(it))
    };
    if !search::any_byte(text, |byte| (byte == b'`') | !byte.is_ascii()) {
        return command(text);
    }
    text.split(|c: char| c == '`' || c >= '\u{2e80}').filter(|it| !it.is_empty()).find_map(command)
}
