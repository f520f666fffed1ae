//! The lines of what may be a configuration.

use super::model::{Config, ConfigKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Syntax {
    Yaml,
    Ini,
    Toml,
    Json,
    Flags,
}

#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    /// Each with its number in the source.
    pub(super) lines: &'a [(u64, String)],
    pub(super) is_file: bool,
}

impl<'a> Text<'a> {
    pub(super) fn joined(self) -> String {
        self.lines.iter().flat_map(|(_, line)| [line, "\n"]).collect()
    }

    /// The number in the source of the line that a parser counts from 1.
    pub(super) fn number(self, counted: usize) -> u64 {
        let shown = &self.lines[..counted.max(1).min(self.lines.len())];
        // A parser can give up past the end, where there is nothing to quote.
        let last = shown.iter().rfind(|(_, line)| !line.trim().is_empty());
        last.map_or(1, |(number, _)| *number)
    }

    /// The lines that are neither blank nor comments, trimmed.
    pub(super) fn statements(self) -> impl Iterator<Item = (u64, &'a str)> + Clone {
        let trimmed = self.lines.iter().map(|(number, line)| (*number, line.trim()));
        trimmed.filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', ';']))
    }

    pub(super) fn has(self, words: &str) -> bool {
        self.statements().any(|(_, line)| line.contains(words))
    }

    /// Whether its poster has marked a part as left out.
    pub(super) fn is_abridged(self) -> bool {
        const MARKS: [&str; 6] = ["...", "。。", "省略", "omitted", "snip", "truncated"];
        let is_marked = |(_, line): &(u64, String)| MARKS.iter().any(|mark| line.contains(mark));
        !self.is_file && self.lines.iter().any(is_marked)
    }

    /// A configuration of these lines, of which nothing has been read yet.
    pub(super) fn config(self, kind: ConfigKind) -> Config {
        let is_quotable = |(_, line): &&(u64, String)| !line.trim().is_empty();
        Config {
            kind,
            is_file: self.is_file,
            is_complete: false,
            hosts: Vec::new(),
            groups: Vec::new(),
            settings: Vec::new(),
            flaws: Vec::new(),
            lines: self.lines.iter().filter(is_quotable).cloned().collect(),
        }
    }
}

/// Whether it could be a key, a group or a host.
pub(super) fn is_key_or_host(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.".contains(&it))
}

impl Syntax {
    /// Whether a trimmed line, taken alone, could be of this syntax.
    pub(super) fn fits(self, line: &str) -> bool {
        let is_word = || line.is_ascii() && !line.contains(' ');
        let assigns =
            || line.split_once('=').is_some_and(|(key, _)| is_key_or_host(key.trim_end()));
        let is_header = || {
            let header = line.split('#').next().unwrap_or(line).trim_end();
            header.starts_with('[') && header.ends_with(']') && !header.contains(' ')
        };
        let is_comment = line.starts_with('#') && !line.starts_with("###");
        match self {
            _ if line.starts_with("```") => false,
            Self::Yaml => {
                let has_key = || line.split_once(':').is_some_and(|(key, _)| is_key_or_host(key));
                is_comment || line.starts_with(['-', '{']) || has_key() || is_word()
            }
            Self::Ini => {
                let is_host = || line.split_whitespace().nth(1).is_some_and(|it| it.contains('='));
                line.starts_with(['#', ';']) || is_header() || is_word() || assigns() || is_host()
            }
            Self::Toml => is_comment || is_header() || assigns() || line.starts_with(['"', ']']),
            Self::Json => line.starts_with(['"', '{', '}', '[', ']', '#', '/']),
            Self::Flags => line.starts_with("--") || line.starts_with("- --"),
        }
    }
}
