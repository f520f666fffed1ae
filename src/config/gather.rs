//! Picks the configurations out of a stream of lines, in bounded memory.

use std::collections::VecDeque;

use super::{
    check::SYNTAX_BROKEN,
    model::{Config, ConfigKind},
    read,
    text::{Syntax, Text},
};
use crate::{
    input::Line,
    redact::Secrets,
    search::{self, Starts},
};

/// A longer block is dropped, and a longer line ends one.
const LONGEST_BLOCK: usize = 128 << 10;
const LONGEST_LINE: usize = 2 << 10;
/// Past this many, the earliest goes.
const MOST_CONFIGS: usize = 12;
/// Past this many, no more are read. One short range of hosts can stand for a thousand.
const MOST_READ: usize = 256;

#[derive(Default)]
pub(crate) struct Gatherer {
    open: Option<OpenConfig>,
    configs: VecDeque<Config>,
    read: usize,
    /// Some line belongs to no configuration.
    has_other_text: bool,
}

struct OpenConfig {
    syntax: Syntax,
    /// That of its first line, which is taken off them all.
    indent: usize,
    lines: Vec<(u64, String)>,
    bytes: usize,
    has_api_version: bool,
}

impl Gatherer {
    pub(crate) fn push(&mut self, line: Line) {
        if self.read >= MOST_READ {
            self.has_other_text = true;
            return;
        }
        let text = line.text.trim_ascii_start();
        let indent = line.text.len() - text.len();
        if self.open.as_ref().is_some_and(|block| !block.takes(text, indent)) {
            self.close();
        }
        if self.open.is_none() {
            let Some(syntax) = opening(text) else {
                self.has_other_text = self.has_other_text || !is_filler(text);
                return;
            };
            let lines = Vec::new();
            self.open =
                Some(OpenConfig { syntax, indent, lines, bytes: 0, has_api_version: false });
        }
        let Some(block) = &mut self.open else { return };
        block.has_api_version |= indent <= block.indent && text.starts_with("apiVersion:");
        block.bytes += line.text.len();
        block.lines.push((line.at.line, line.text[indent.min(block.indent)..].to_owned()));
        if block.bytes > LONGEST_BLOCK {
            (self.open, self.has_other_text) = (None, true);
        } else if block.syntax == Syntax::Json && indent <= block.indent && text.ends_with('}') {
            self.close();
        }
    }

    fn close(&mut self) {
        let Some(OpenConfig { syntax, lines, .. }) = self.open.take() else { return };
        let Some(config) = read::document(Text { lines: &lines, is_file: false }, syntax) else {
            return;
        };
        // Of several commands, only the last is the one that failed.
        self.configs
            .retain(|known| known.kind != ConfigKind::Flags || config.kind != ConfigKind::Flags);
        if self.configs.len() == MOST_CONFIGS {
            self.configs.pop_front();
        }
        self.configs.push_back(config);
        self.read += 1;
    }

    pub(crate) fn finish(mut self, secrets: &Secrets) -> Vec<Config> {
        self.close();
        for config in &mut self.configs {
            // Among other text, what breaks the syntax may be the post and not the file.
            if self.has_other_text {
                config.flaws.retain(|flaw| flaw.check != SYNTAX_BROKEN);
            }
            config.seal(secrets);
        }
        self.configs.shrink_to_fit();
        self.configs.into()
    }
}

impl OpenConfig {
    fn takes(&self, text: &str, indent: usize) -> bool {
        let is_inside = indent > self.indent;
        let starts_another = match self.syntax {
            _ if is_inside => false,
            Syntax::Yaml => {
                text == "---" || (self.has_api_version && text.starts_with("apiVersion:"))
            }
            _ => false,
        };
        let changes_syntax = || match (self.syntax, opening(text)) {
            // A host of a flattened list, or a table of containerd's with a short name.
            (Syntax::Yaml, Some(Syntax::Json)) => text == "{",
            (Syntax::Toml, Some(Syntax::Ini)) => read::is_known_group(text),
            (own, other) => other.is_some_and(|other| other != own),
        };
        let is_nested = is_inside && self.syntax != Syntax::Flags;
        text.len() <= LONGEST_LINE
            && !starts_another
            && (is_nested || (self.syntax.fits(text) && !changes_syntax()))
    }
}

/// The syntax of the configuration that a trimmed line can start. Its first byte rules out most.
fn opening(text: &str) -> Option<Syntax> {
    const YAML: Starts = Starts::new(&[
        "apiVersion:",
        "kind: ",
        "spec:",
        "all:",
        "k3s_cluster:",
        "cgroupDriver:",
        "kube_service_addresses:",
        "kube_pods_subnet:",
    ]);
    const TOML: Starts =
        Starts::new(&["disabled_plugins", "version = ", "[plugins", "SystemdCgroup"]);
    match *text.as_bytes().first()? {
        _ if text.len() > LONGEST_LINE => None,
        b'{' => (text == "{" || read::starts_daemon_json(text)).then_some(Syntax::Json),
        b'-' => Syntax::Flags.fits(text).then_some(Syntax::Flags).filter(|_| text.contains('=')),
        b'd' | b'v' | b'[' | b'S' if TOML.begin(text) => Some(Syntax::Toml),
        b'a' | b'c' | b'k' | b's' if YAML.begin(text) => Some(Syntax::Yaml),
        b'h' if text == "hosts:" => Some(Syntax::Yaml),
        b'[' if text.ends_with(']') && Syntax::Ini.fits(text) => Some(Syntax::Ini),
        // A command, or a prompt before one.
        b'a'..=b'z' | b'[' | b'$' | b'#' if is_init_command(text) => Some(Syntax::Flags),
        _ => None,
    }
}

fn is_init_command(text: &str) -> bool {
    const LONGEST_PROMPT: usize = 80;
    let start = &text[..text.floor_char_boundary(LONGEST_PROMPT)];
    search::any_pair(start, |byte, next| (byte == b'm') & (next == b' '))
        && start.contains("kubeadm init ")
}

fn is_filler(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("```") || text == "---"
}
