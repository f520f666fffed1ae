//! YAML as a tree in which each key and value has its line.

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{model::Scalar, text::Text};

/// No configuration is nested so deeply, and this bounds the recursion over a tree.
const DEEPEST: usize = 32;

/// The errors at which libyaml and its Go port stop too. They let some others pass, such as a
/// closing bracket that is indented too little.
const FATAL_EVERYWHERE: [&str; 11] = [
    "is only valid inside a block",
    "mapping values are not allowed",
    "block sequence entries are not allowed",
    "did not find expected key",
    "did not find expected '-' indicator",
    "did not find expected ',' or",
    "simple key expect",
    "unexpected character",
    "found unexpected end of stream",
    "found unknown escape character",
    "found unknown anchor",
];

#[derive(Debug, Default)]
pub(super) enum Node {
    #[default]
    Empty,
    Scalar {
        value: Scalar,
        is_quoted: bool,
    },
    List(Vec<Node>),
    Map(Vec<(Scalar, Node)>),
    /// An alias, whose content is not followed.
    Alias,
}

/// Why some text gives no tree.
pub(super) struct Unparsed {
    /// The parser's words, at their line.
    pub(super) error: Scalar,
    /// The tool that reads the file would refuse it too.
    pub(super) is_fatal: bool,
}

impl Node {
    /// Parses one document.
    pub(super) fn parse(text: Text) -> Result<Self, Unparsed> {
        let joined = text.joined();
        // The collections that are still open, each with its items so far.
        let mut open: Vec<Vec<Self>> = vec![Vec::new()];
        for event in Parser::new_from_str(&joined) {
            let (event, span) = event.map_err(|error| Unparsed::at(text, &error))?;
            let node = match event {
                Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > DEEPEST => {
                    let error = Scalar::new(
                        "it is nested too deeply to check",
                        text.number(span.start.line()),
                    );
                    return Err(Unparsed { error, is_fatal: false });
                }
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    open.push(Vec::new());
                    continue;
                }
                Event::SequenceEnd => Self::List(open.pop().unwrap_or_default()),
                Event::MappingEnd => Self::paired(open.pop().unwrap_or_default()),
                Event::Scalar(word, ScalarStyle::Plain, ..) if is_null(&word) => Self::Empty,
                Event::Scalar(word, style, _, tag) => Self::Scalar {
                    value: Scalar::new(&word, text.number(span.start.line())),
                    is_quoted: style != ScalarStyle::Plain || tag.is_some(),
                },
                Event::Alias(_) => Self::Alias,
                _ => continue,
            };
            open.last_mut().into_iter().zip([node]).for_each(|(items, node)| items.push(node));
        }
        Ok(open.into_iter().flatten().next().unwrap_or_default())
    }

    /// Parses one line by itself.
    pub(super) fn of_line(number: u64, line: &str) -> Self {
        Self::parse(Text { lines: &[(number, line.to_owned())], is_file: false })
            .unwrap_or_default()
    }

    /// Every `key: value` that a line holds by itself, with no regard to indentation.
    pub(super) fn flat(text: Text) -> Self {
        let entries = |(number, line)| match Self::of_line(number, line) {
            Self::Map(entries) => entries,
            _ => Vec::new(),
        };
        Self::Map(text.statements().flat_map(entries).collect())
    }

    fn paired(items: Vec<Self>) -> Self {
        let (mut items, mut entries) = (items.into_iter(), Vec::new());
        while let Some((key, node)) = items.next().zip(items.next()) {
            entries.extend(key.value().map(|key| (key, node)));
        }
        Self::Map(entries)
    }

    pub(super) fn entries(&self) -> &[(Scalar, Self)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub(super) fn value(&self) -> Option<Scalar> {
        if let Self::Scalar { value, .. } = self { Some(value.clone()) } else { None }
    }

    /// The node at a path such as `spec.hosts`. As in Go's JSON, a key matches in any case, and
    /// the last of two wins.
    pub(super) fn at(&self, path: &str) -> &Self {
        path.split('.').fold(self, |node, key| {
            let entry = node.entries().iter().rfind(|(it, _)| it.text.eq_ignore_ascii_case(key));
            entry.map_or(&Self::Empty, |(_, node)| node)
        })
    }

    pub(super) fn is_map(&self) -> bool {
        matches!(self, Self::Map(_))
    }

    pub(super) fn has_alias(&self) -> bool {
        matches!(self, Self::Alias)
            || self.items().iter().any(Self::has_alias)
            || self.entries().iter().any(|(_, node)| node.has_alias())
    }
}

fn is_null(word: &str) -> bool {
    matches!(word, "" | "~" | "null")
}

impl Unparsed {
    fn at(text: Text, error: &saphyr_parser::ScanError) -> Self {
        let (line, info) = (text.number(error.marker().line()), error.info());
        // The parser may stop a line before the tab, or well after it.
        if let Some(tabbed) = first_tabbed(text).filter(|tabbed| *tabbed <= line + 1) {
            return Self { error: Scalar::new("a tab is used to indent", tabbed), is_fatal: true };
        }
        // It comes with text that is copied from a web page, and cannot be seen.
        let is_near = |number: u64| (line.saturating_sub(1)..=line).contains(&number);
        let has_odd_space = text.lines.iter().any(|(at, it)| is_near(*at) && it.contains('\u{a0}'));
        let words = match info {
            _ if has_odd_space => "a no-break space stands for a plain one",
            _ if info.contains("did not find expected ',' or") => "a bracket is not closed",
            _ if info.contains("only valid inside a block") => "a bracket is not closed",
            _ if info.contains("simple key expect") => "a key has no colon",
            _ if info.contains("indentation in quoted") => "a quote is not closed on its line",
            // What follows a colon is a character of the file, which may be a password's first.
            _ => info.split(": ").next().unwrap_or(info),
        };
        let is_fatal = FATAL_EVERYWHERE.iter().any(|known| info.contains(known));
        Self { error: Scalar::new(words, line), is_fatal }
    }
}

/// The first line that starts with a tab. One is allowed inside brackets, and before a comment.
fn first_tabbed(text: Text) -> Option<u64> {
    let mut depth = 0_usize;
    for (number, line) in text.lines {
        let is_statement = !line.trim().is_empty() && !line.trim().starts_with('#');
        if line.starts_with('\t') && is_statement && depth == 0 {
            return Some(*number);
        }
        depth += line.matches(['[', '{']).count();
        depth = depth.saturating_sub(line.matches([']', '}']).count());
    }
    None
}
