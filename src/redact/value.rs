//! Reads one value, quoted or bare.

use std::ops::Range;

/// How far a reader looks for a closing quote or a flag, in bytes.
pub(super) const REACH: usize = 256;

/// Quotes as typed, as forums curl them (they can face the wrong way), and as HTML writes them.
const DOUBLE_QUOTES: &[&str] = &["\"", "“", "”", "&quot;", "&#34;", "&ldquo;", "&rdquo;"];
const SINGLE_QUOTES: &[&str] = &["'", "‘", "’", "&#39;", "&#039;", "&#x27;", "&apos;"];

/// An opening or closing quote.
#[derive(Clone, Copy)]
pub(super) struct QuoteMark {
    /// The backslashes before it: one or more in escaped JSON.
    escapes: usize,
    kind: &'static [&'static str],
}

/// The quote that `text` starts with, and what follows it.
pub(super) fn quote(text: &str) -> Option<(QuoteMark, &str)> {
    let escapes = text.bytes().take(15).take_while(|&byte| byte == b'\\').count();
    [DOUBLE_QUOTES, SINGLE_QUOTES, &["`"]].into_iter().find_map(|kind| {
        let rest = kind.iter().find_map(|mark| text[escapes..].strip_prefix(mark))?;
        Some((QuoteMark { escapes, kind }, rest))
    })
}

/// `text` without the quote that it may start with.
pub(super) fn skip_quote(text: &str) -> &str {
    quote(text).map_or(text, |(_, rest)| rest)
}

/// What stands between the quote that `text` starts with and its partner.
pub(super) fn quoted(text: &str) -> Option<&str> {
    // A backtick before a space closes the code span that holds the name.
    let (open, inner) = quote(text).filter(|_| !text.starts_with("` "))?;
    let mut backslashes = 0;
    for (at, character) in head(inner, REACH).char_indices() {
        if character == '\\' {
            backslashes += 1;
            continue;
        }
        let is_partner = open.kind.iter().any(|mark| inner[at..].starts_with(mark));
        // At each depth of escaping, a backslash in the value takes twice as many characters.
        if is_partner && backslashes % (2 * open.escapes + 2) <= open.escapes {
            return Some(&inner[..at - backslashes.min(open.escapes)]);
        }
        backslashes = 0;
    }
    Some(bare(inner, &[]))
}

/// The unquoted word that `text` starts with, which also ends at any of `stops`.
pub(super) fn bare<'a>(text: &'a str, stops: &[char]) -> &'a str {
    let ends_at = |at: usize, character: char| {
        let rest = &text[at..];
        let ends_word = |rest: &str| !rest.starts_with(|next: char| next.is_ascii_alphanumeric());
        match character {
            '\\' => {
                quote(rest).is_some()
                    || head(rest, 9).trim_start_matches('\\').starts_with(['n', 'r'])
            }
            '<' => ["</", "<br"].iter().any(|tag| rest.starts_with(tag)),
            ',' | ';' => ends_word(&rest[1..]) || starts_setting(&rest[1..]),
            '，' | '。' | '；' | '）' | '（' | '\u{1b}' => true,
            _ if character.is_ascii_alphanumeric() => false,
            _ if character.is_whitespace() || stops.contains(&character) => true,
            _ => quote(rest).is_some_and(|(_, rest)| ends_word(rest)),
        }
    };
    let end = text.char_indices().find(|&(at, character)| ends_at(at, character));
    let mut word = &text[..end.map_or(text.len(), |(at, _)| at)];
    for (open, close) in [('[', ']'), ('{', '}'), ('[', ']'), ('(', ')')] {
        if !word.contains(open) {
            word = word.trim_end_matches(close);
        }
    }
    word
}

/// Whether `text` starts like `port: 22` or `Database=app`.
fn starts_setting(text: &str) -> bool {
    let name = run(head(text, 32), b"_-.");
    name.len() > 1
        && name.starts_with(char::is_alphabetic)
        && text[name.len()..].starts_with([':', '='])
}

/// The word that `text` starts with, in a sentence. A Chinese character ends it, as a space does.
pub(super) fn in_prose(text: &str) -> &str {
    let word = bare(text, &[]);
    let end = word.find(|character: char| !character.is_ascii()).unwrap_or(word.len());
    word[..end].trim_end_matches(['.', ',', '?', '|'])
}

/// The quoted or bare value that `text` starts with.
pub(super) fn any(text: &str) -> &str {
    quoted(text).unwrap_or_else(|| bare(text, &[]))
}

/// The start of `text` that holds only ASCII letters, digits and `others`.
pub(super) fn run<'a>(text: &'a str, others: &[u8]) -> &'a str {
    let is_member = |byte: &u8| byte.is_ascii_alphanumeric() || others.contains(byte);
    &text[..text.bytes().take_while(is_member).count()]
}

/// At most the first `limit` bytes.
pub(super) fn head(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

/// At most the last `limit` bytes.
pub(super) fn tail(text: &str, limit: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(limit))..]
}

/// Whether no letter or digit touches the span, other than that of a `\n` or a `-p` before it.
pub(super) fn stands_alone(text: &str, span: &Range<usize>) -> bool {
    let is_word = |character: char| character.is_ascii_alphanumeric();
    let before = &text[..span.start];
    !text[span.end..].starts_with(is_word)
        && (!before.ends_with(is_word)
            || ["\\n", "\\t", " -p"].iter().any(|mark| before.ends_with(mark)))
}
