//! Finds passwords, tokens and keys in a paste, and masks them.
//!
//! A secret is known by what stands before it (`password:`, `sshpass -p`) or by its own form (a
//! join token, a private key). `grammars/secrets.toml` lists these shapes. Each is tried only at
//! its literal anchors, so most logs compile no regular expression.

mod anchor;
mod assignment;
mod command;
mod looks;
mod phrase;
mod private_key;
mod report;
mod scan;
mod shape;
mod table;
#[cfg(test)]
mod tests;
mod token;
mod value;
mod wrapped;

use std::{
    borrow::Cow,
    collections::BTreeSet,
    fmt,
    ops::{
        Bound::{Included, Unbounded},
        Range,
    },
    sync::OnceLock,
};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use scan::Scanner;

/// What stands in a secret's place. A plain word is valid in YAML, JSON, a URL and Markdown alike.
pub(crate) const MASK: &str = "REDACTED";

/// How many values are remembered. One more is still masked wherever its context gives it away.
const MAX_REMEMBERED: usize = 256;

/// The longest value that is remembered, in bytes.
const MAX_REMEMBERED_LEN: usize = 2048;

/// How much of a remembered value must end a line that was cut short, for it to be masked.
const MIN_CUT_LEN: usize = 6;

/// Masking a long secret can bring another within reach of what marks it, so a text is read again.
/// The bound keeps the time linear.
const MAX_PASSES: usize = 4;

/// Replaces every password, token and private key in `text` with `REDACTED`.
///
/// All else is kept, and so is the number of lines. Masking twice changes nothing more.
///
/// ```
/// let masked = whyfail::redact("- {name: node1, user: root, password: \"h7Kq-2mZ\"}");
/// assert_eq!(masked, "- {name: node1, user: root, password: \"REDACTED\"}");
/// ```
pub fn redact(text: &str) -> String {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_PASSES {
        let Cow::Owned(masked) = mask_once(&text) else { break };
        text = Cow::Owned(masked);
    }
    text.into_owned()
}

fn mask_once(text: &str) -> Cow<'_, str> {
    let mut secrets = Secrets::default();
    let mut spans = secrets.learn(text);
    spans.extend(secrets.recurrences(text));
    replace(text, spans)
}

/// The secrets that one input has shown so far.
#[derive(Clone, Default)]
pub(crate) struct Secrets {
    scanner: Scanner,
    shown: bool,
    values: BTreeSet<String>,
    /// The length of the longest of `values`.
    longest: usize,
    /// Finds `values`; built on first use.
    finder: OnceLock<Option<AhoCorasick>>,
}

impl Secrets {
    /// Reads the next whole lines of the input.
    pub(crate) fn observe(&mut self, text: &str) {
        self.learn(text);
    }

    /// Without what only speeds up masking, for an archive that keeps one for each post.
    pub(crate) fn at_rest(self) -> Self {
        Self { finder: OnceLock::new(), ..self }
    }

    /// Whether a secret was shown that is neither a placeholder nor a published example.
    pub(crate) fn any(&self) -> bool {
        self.shown
    }

    /// Masks one line, which may be cut short or have had its escapes undone.
    pub(crate) fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut spans = Scanner::default().scan(text);
        spans.extend(self.recurrences(text));
        spans.extend(self.cut_value(text));
        replace(text, spans)
    }

    /// Masks only the remembered values, in a text of any length.
    pub(crate) fn mask_remembered<'a>(&self, text: &'a str) -> Cow<'a, str> {
        replace(text, self.recurrences(text))
    }

    fn learn(&mut self, text: &str) -> Vec<Range<usize>> {
        let spans = self.scanner.scan(text);
        for secret in spans.iter().map(|span| &text[span.clone()]) {
            self.shown |= !looks::published(secret);
            self.remember(secret);
            if secret.contains('\\') {
                self.remember(&secret.replace("\\\"", "\"").replace("\\\\", "\\"));
            }
        }
        spans
    }

    fn remember(&mut self, secret: &str) {
        if self.values.len() < MAX_REMEMBERED
            && secret.len() <= MAX_REMEMBERED_LEN
            && !self.values.contains(secret)
            && looks::distinctive(secret)
        {
            self.values.insert(secret.to_owned());
            self.longest = self.longest.max(secret.len());
            self.finder.take();
        }
    }

    /// Where a remembered value stands as a word of its own.
    fn recurrences(&self, text: &str) -> Vec<Range<usize>> {
        if self.values.is_empty() {
            return Vec::new();
        }
        let finder = self.finder.get_or_init(|| {
            // The faster automata take longer to build than a post takes to search.
            let mut builder = AhoCorasick::builder();
            builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).dense_depth(1);
            builder.match_kind(MatchKind::LeftmostLongest).build(&self.values).ok()
        });
        let found = finder.iter().flat_map(|finder| finder.find_iter(text));
        found.map(|hit| hit.range()).filter(|span| value::stands_alone(text, span)).collect()
    }

    /// The start of a remembered value at the very end of `text`.
    fn cut_value(&self, text: &str) -> Option<Range<usize>> {
        let text = text.trim_end_matches(['…', '.']);
        let starts_a_value = |end: &str| {
            let mut from_here = self.values.range::<str, _>((Included(end), Unbounded));
            from_here.next().is_some_and(|secret| secret.starts_with(end))
        };
        let starts =
            text.len().saturating_sub(self.longest)..=text.len().checked_sub(MIN_CUT_LEN)?;
        starts.map(|start| start..text.len()).find(|span| {
            text.get(span.clone()).is_some_and(|end| {
                value::stands_alone(text, span) && starts_a_value(end) && looks::distinctive(end)
            })
        })
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secrets").field("shown", &self.shown).finish_non_exhaustive()
    }
}

/// Puts one mask in the place of each group of overlapping spans.
fn replace(text: &str, mut spans: Vec<Range<usize>>) -> Cow<'_, str> {
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }
    spans.sort_unstable_by_key(|span| span.start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for span in spans {
        if span.start >= done {
            masked.push_str(&text[done..span.start]);
            masked.push_str(MASK);
        }
        done = done.max(span.end);
    }
    masked.push_str(&text[done..]);
    Cow::Owned(masked)
}
