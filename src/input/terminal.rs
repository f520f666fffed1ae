//! What a terminal would show of a line: no colour codes, no overdrawn text.

use crate::search;
use std::borrow::Cow;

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
    let mut overdrawn = false;
    let mut rest = raw;
    while !rest.is_empty() {
        let (plain, tail) = rest.split_at(rest.bytes().position(is_control).unwrap_or(rest.len()));
        if overdrawn && !plain.trim_ascii().is_empty() {
            text.clear();
            overdrawn = false;
        }
        text.push_str(plain);
        rest = match tail.as_bytes().first() {
            None => break,
            Some(0x1b) => after_escape(&tail[1..]),
            Some(control) => {
                overdrawn |= *control == b'\r';
                if *control == 0x08 {
                    text.pop();
                }
                &tail[1..]
            }
        };
    }
    text
}

fn after_escape(sequence: &str) -> &str {
    let after =
        |end: Option<usize>| end.and_then(|end| sequence.get(end + 1..)).unwrap_or(sequence);
    match sequence.as_bytes() {
        [b'[', body @ ..] => {
            after(body.iter().position(|byte| !(0x20..0x40).contains(byte)).map(|at| at + 1))
        }
        [b']', ..] => sequence.find(['\x07', '\x1b']).map_or("", |end| &sequence[end..]),
        [b'(' | b')', ..] => after(Some(1)),
        [b'0'..=b'~', ..] => after(Some(0)),
        _ => sequence,
    }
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
