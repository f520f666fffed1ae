//! Undoes what forums and word processors do to typed characters.

use std::borrow::Cow;

use crate::search;

pub(super) fn undo(text: &str) -> Cow<'_, str> {
    // Chinese text and the spinners of installers start with other bytes.
    let may_be_set = |byte: u8, next: u8| {
        (byte & 0xfe == 0xc2) | (byte == 0xef) | ((byte & 0xfe == 0xe2) & (next < 0x90))
    };
    if !search::any_pair(text, may_be_set) || !text.chars().any(|c| as_typed(c).is_some()) {
        return Cow::Borrowed(text);
    }
    let mut typed = String::with_capacity(text.len());
    for character in text.chars() {
        match as_typed(character) {
            Some(replacement) => typed.push_str(replacement),
            None => typed.push(character),
        }
    }
    Cow::Owned(typed)
}

fn as_typed(character: char) -> Option<&'static str> {
    Some(match character {
        '\0'..='\x7f' => return None,
        '“' | '”' | '„' | '″' => "\"",
        '‘' | '’' | '‚' | '′' => "'",
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => " ",
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => "",
        '–' => "--",
        '—' => "---",
        '‑' => "-",
        '…' => "...",
        '→' => "->",
        '×' => "x",
        '≠' => "!=",
        '±' => "+-",
        '«' => "<<",
        '»' => ">>",
        '©' => "(c)",
        '↉' => "0/3",
        '½' => "1/2",
        '⅓' => "1/3",
        '⅔' => "2/3",
        '¼' => "1/4",
        '¾' => "3/4",
        '⅕' => "1/5",
        '⅖' => "2/5",
        '⅗' => "3/5",
        '⅘' => "4/5",
        '⅙' => "1/6",
        '⅚' => "5/6",
        '⅐' => "1/7",
        '⅛' => "1/8",
        '⅜' => "3/8",
        '⅝' => "5/8",
        '⅞' => "7/8",
        '⅑' => "1/9",
        '⅒' => "1/10",
        _ => return None,
    })
}
