//! The column of passwords in a table of hosts or accounts.

use serde::Deserialize;

use super::{
    looks,
    value::{self, REACH},
};

/// The longest heading, in bytes.
const MAX_HEADING: usize = 24;

/// The words of a heading row, in lower case.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Headings {
    /// One heading ends in one of these.
    secret: Vec<String>,
    /// Another ends in one of these.
    beside: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) struct SecretColumn {
    /// Nothing stands for spaces.
    separator: Option<char>,
    index: usize,
    count: usize,
    /// Whether the headings could as well be a sentence, such as `check user password`.
    is_unsure: bool,
}

impl Headings {
    /// The column of secrets, if `line` is a row of headings.
    pub(super) fn read(&self, line: &str) -> Option<SecretColumn> {
        if line.len() > REACH || line.contains([':', '=', '：', '，', '"']) {
            return None;
        }
        let separator = ['|', '│', '\t', ','].into_iter().find(|mark| line.contains(*mark));
        let lower = line.to_ascii_lowercase();
        let headings = cells(&lower, separator);
        let place = |words: &[String]| {
            let is_named = |heading: &&str| {
                // A remark may follow, as in `password (default)`.
                let name = heading.split(['(', '（']).next().unwrap_or_default().trim_end();
                words.iter().any(|word| name.ends_with(word))
            };
            headings.iter().position(is_named)
        };
        let (index, _) = place(&self.secret).zip(place(&self.beside))?;
        let is_unsure = match separator {
            None => !line.trim().contains("  "),
            Some(mark) => mark == ',' && line.contains(", "),
        };
        let is_heading =
            |it: &&str| it.len() <= MAX_HEADING && !it.contains(|c: char| c.is_ascii_digit());
        let column = SecretColumn { separator, index, count: headings.len(), is_unsure };
        headings.iter().all(is_heading).then_some(column)
    }
}

impl SecretColumn {
    /// Adds the secret in `line` to `found`, and returns itself if the table may go on.
    pub(super) fn read<'a>(self, line: &'a str, found: &mut Vec<&'a str>) -> Option<Self> {
        if line.chars().all(|mark| " -=+:|─┼├┤".contains(mark)) {
            // Blank lines never reach a report's scan, so they end no table here either.
            return Some(self);
        }
        let cells = cells(value::head(line, 4 * REACH), self.separator);
        let cell = *cells.get(self.index).filter(|_| cells.len() == self.count)?;
        let secret = value::quoted(cell).unwrap_or(cell);
        let is_word = secret.bytes().all(|byte| byte.is_ascii_graphic());
        if is_word && !looks::like_a_location(secret) && (!self.is_unsure || looks::chosen(secret))
        {
            found.push(secret);
        }
        Some(self)
    }
}

fn cells(line: &str, separator: Option<char>) -> Vec<&str> {
    match separator {
        Some(mark) => line.split(mark).map(|cell| cell.trim_matches([' ', '*'])).collect(),
        None => line.split_whitespace().collect(),
    }
}
