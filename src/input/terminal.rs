//! What a terminal would show of a line: no colour codes, no overdrawn text.

use std::borrow::Cow;

use crate::{escapes, search};

/// How the escape character reads once it has been copied or logged as text.
const SPELLED_ESCAPES: [&str; 9] =
    ["^[", "\\u001b", "\\u001B", "\\033", "\\x1b", "\\e", "#033", "␛", "\u{fffd}"];

pub(super) fn shown(raw: &str) -> Cow<'_, str> {
    let has_controls = search::any_byte(raw, is_control);
    let text = if has_controls { Cow::Owned(without_controls(raw)) } else { Cow::Borrowed(raw) };
    match without_spelled_codes(&text) {
        Some(plain) => Cow::Owned(plain),
        None => text,
    }
}

/// Whether two bytes may end a colour code, whose escape character may have been lost or spelled out.
pub(super) fn may_end_code(byte: u8, next: u8) -> bool {
    let is_inside = (byte == b'[') | (byte.wrapping_sub(b'0') <= b';' - b'0');
    is_inside & ((next == b'm') | (next == b'K') | (next == b'A'))
}

fn is_control(byte: u8) -> bool {
    (byte < b' ') & (byte != b'\t') | (byte == 0x7f)
}

fn without_controls(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    // Where the text after a carriage return starts, while it is only spaces.
    let mut redrawn_from = None;
    escapes::for_each_outside(raw, |character| match character {
        '\r' => redrawn_from = Some(text.len()),
        '\x08' => _ = text.pop(),
        _ if u8::try_from(character).is_ok_and(is_control) => {}
        _ => {
            if let Some(start) = redrawn_from.take_if(|_| !character.is_ascii_whitespace()) {
                text.drain(..text.floor_char_boundary(start));
            }
            text.push(character);
        }
    });
    text
}

/// Removes `^[[31m`, `\033[31m`, a bare `[31m` and the like. `None` where there are none.
fn without_spelled_codes(text: &str) -> Option<String> {
    if !search::any_pair(text, may_end_code) {
        return None;
    }
    let mut plain: Option<String> = None;
    let mut copied = 0;
    for open in memchr::memchr_iter(b'[', text.as_bytes()) {
        let body = &text.as_bytes()[open + 1..];
        let digits =
            body.iter().take(16).take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
        let Some(&letter @ (b'm' | b'K' | b'A')) = body.get(digits) else { continue };
        let before = &text[copied..open];
        let kept = match SPELLED_ESCAPES.iter().find_map(|escape| before.strip_suffix(escape)) {
            Some(kept) => kept,
            None if letter == b'm' && digits > 0 && !is_duration(&body[digits + 1..]) => before,
            None => continue,
        };
        plain.get_or_insert_default().push_str(kept);
        copied = open + digits + 2;
    }
    plain.map(|plain| plain + &text[copied..])
}

/// Whether what follows `[4m` makes it `[4m]` or `[4m2s]`.
fn is_duration(after_minutes: &[u8]) -> bool {
    matches!(
        after_minutes,
        [b']', ..]
            | [b's', b']', ..]
            | [b'0'..=b'9', b's', ..]
            | [b'0'..=b'9', b'0'..=b'9', b's', ..]
    )
}
