//! The body of a PEM private key: on lines of its own, or on one line with `\n` between them.

use super::value;

/// A run of base64 this long is no word.
const MIN_ROW: usize = 20;

/// Reads the rows after a header. A paste may lack the footer, so any other text ends the key too.
#[derive(Clone, Copy)]
pub(super) struct KeyBody {
    /// Only after a full row can a short one be part of the key.
    after_full_row: bool,
}

/// Starts a key if `before` and the words `PRIVATE KEY` make a header.
pub(super) fn begins(before: &str) -> Option<KeyBody> {
    let (_, algorithm) = value::tail(before, 20).rsplit_once("BEGIN ")?;
    let is_header = algorithm.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b' ');
    is_header.then_some(KeyBody { after_full_row: false })
}

impl KeyBody {
    /// Adds the rows in `line` to `found`, and returns itself if the key may go on.
    pub(super) fn read<'a>(mut self, line: &'a str, found: &mut Vec<&'a str>) -> Option<Self> {
        let mut rest = skip_filler(line);
        if rest.starts_with("Proc-Type:") || rest.starts_with("DEK-Info:") {
            return Some(self);
        }
        while !rest.is_empty() {
            let row = value::run(rest, b"+/=");
            rest = skip_filler(&rest[row.len()..]);
            let is_full = row.len() >= MIN_ROW;
            let is_last = self.after_full_row && (rest.is_empty() || rest.starts_with("END "));
            if row.is_empty() || !(is_full || is_last || row == super::MASK) {
                return None;
            }
            found.push(row);
            self.after_full_row = is_full;
        }
        Some(self)
    }
}

/// The last word, where the line is a row of the key behind a time or a host.
pub(super) fn without_log_prefix(line: &str) -> &str {
    let Some((prefix, last)) = line.trim_end().rsplit_once(' ') else { return line };
    let is_row = value::run(last, b"+/=") == last && (last.len() >= 64 || last.ends_with('='));
    let is_prefix =
        value::head(prefix, value::REACH).contains([':', '|']) && !prefix.contains('\\');
    if is_row && is_prefix { last } else { line }
}

/// Skips what can stand between rows: spaces, dashes, quotes, and line breaks of JSON and HTML.
fn skip_filler(mut text: &str) -> &str {
    loop {
        let is_filler = |c: char| c.is_whitespace() || "-–—>#\"'“”,".contains(c);
        let trimmed = text.trim_start_matches(is_filler);
        let breaks = ["\\n", "\\r", "\\", "<br>", "<br/>", "<br />", "<p>", "</p>"];
        match breaks.iter().find_map(|mark| trimmed.strip_prefix(mark)) {
            Some(rest) => text = rest,
            None => return trimmed,
        }
    }
}
