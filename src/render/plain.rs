//! Makes a stranger's text safe to show: it cannot move the cursor, recolour or reorder anything.

use std::borrow::Cow;

use crate::escapes;

/// `text` as one line. Line breaks and tabs become spaces; colour codes, other control characters
/// and direction overrides are dropped.
pub(crate) fn line(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    escapes::for_each_outside(text, |character| match character {
        _ if !is_unsafe(character) => safe.push(character),
        _ if character.is_whitespace() => safe.push(' '),
        _ => {}
    });
    Cow::Owned(safe)
}

/// The lines of `text`, split at LF, CRLF and a lone CR, each made safe by [`line()`].
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    text.lines().flat_map(|part| part.split('\r')).map(line)
}

/// `text` with its lines and tabs kept, and all else made safe by [`line()`].
#[cfg(feature = "cli")]
pub(crate) fn text(text: &str) -> String {
    let with_tabs = |row: &str| row.split('\t').map(line).collect::<Vec<_>>().join("\t");
    text.lines().map(|row| with_tabs(row) + "\n").collect()
}

pub(super) fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            // Direction marks, Unicode's own line breaks, overrides, isolates and zero widths.
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
                | '\u{200b}' | '\u{feff}'
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_only_what_can_be_seen() {
        assert_eq!(line("\x1b[1;31mred\x1b[0m\tand\u{202e} 红\x07\u{9b}"), "red and 红");
        assert_eq!(line("\x1b]0;title\x07$ ls"), "$ ls");
    }

    #[cfg(feature = "cli")]
    #[test]
    fn a_whole_text_keeps_its_layout() {
        assert_eq!(text("\x1b[2Ja\tb\r\n\n\u{202e}c\n"), "a\tb\n\nc\n");
    }

    #[test]
    fn splits_at_every_kind_of_line_end() {
        assert_eq!(lines("a\r\nb\rc\nd").collect::<Vec<_>>(), ["a", "b", "c", "d"]);
    }
}
