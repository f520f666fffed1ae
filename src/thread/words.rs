//! What a post says in its writer's own words, apart from the code and the quotes in it.

use super::phrases::PHRASES;

/// How many lines are read at each end of a post. Between them, a long post is a log.
const LINES_AT_EACH_END: usize = 200;
/// A longer line is no sentence, in bytes.
const MAX_LINE: usize = 2000;

/// Whether the trouble is over, by what someone says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Solved,
    Unsolved,
}

pub(crate) struct Words(Vec<Sentence>);

struct Sentence {
    /// The line of the post, counted from 1.
    line: u64,
    /// In lower case.
    text: String,
}

impl Words {
    pub(crate) fn of(text: &str) -> Self {
        let mut lines = lines_outside_code(text);
        if lines.len() > 2 * LINES_AT_EACH_END {
            lines.drain(LINES_AT_EACH_END..lines.len() - LINES_AT_EACH_END);
        }
        let mut sentences = Vec::new();
        let mut is_expected = false;
        for (line, text) in lines {
            // Under "What did you expect?", "The install succeeds" is a wish.
            if PHRASES.heading.is_in(text) {
                is_expected = PHRASES.expectation.is_in(text.to_lowercase());
            }
            if is_expected && !is_added(&text.to_lowercase()) {
                continue;
            }
            // A full stop within a word, as in `v1.24` or `kk.log`, ends nothing.
            let text = without_markup(text).to_lowercase().replace(". ", ".\n");
            let parts = text.split_inclusive(['\n', '!', '?', '。', '！', '？']).map(str::trim);
            let parts = parts.filter(|text| !text.is_empty());
            sentences.extend(parts.map(|text| Sentence { line, text: text.to_owned() }));
        }
        Self(sentences)
    }

    /// Each sentence in lower case, with its line.
    #[cfg(feature = "cli")]
    pub(crate) fn sentences(&self) -> impl Iterator<Item = (u64, &str)> {
        self.0.iter().map(|sentence| (sentence.line, sentence.text.as_str()))
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|sentence| sentence.text.as_str())
    }

    /// The post's last word on the matter. `error_line` is where it shows an error, if it does.
    pub(crate) fn verdict(&self, error_line: Option<u64>) -> Option<Verdict> {
        // A mark or an edit is newer than the rest, though it often stands at the top.
        let edits: Vec<_> =
            self.0.iter().filter(|it| is_added(&it.text)).map(|it| it.line).collect();
        let added = self.0.iter().filter(|sentence| edits.contains(&sentence.line));
        let last = |sentences: &mut dyn DoubleEndedIterator<Item = &Sentence>| {
            sentences.rev().find_map(|sentence| verdict_of(&sentence.text))
        };
        // In "I fixed it and ran kk again:", the fix is of something older than the error below.
        let is_recorded = self.texts().any(|text| PHRASES.for_the_record.is_in(text));
        let first_line = error_line.filter(|_| !is_recorded).unwrap_or(0);
        let mut rest = self.0.iter().filter(|sentence| sentence.line >= first_line);
        last(&mut { added }).or_else(|| last(&mut rest))
    }

    /// Whether a title is marked as solved. Other words of one, as in `Fixed IP fails`, do not count.
    pub(crate) fn is_marked_solved(&self) -> bool {
        self.texts().any(|text| PHRASES.solved_mark.is_in(text))
            && self.verdict(None) == Some(Verdict::Solved)
    }

    /// Whether the writer has trouble, and asks for help with it.
    pub(crate) fn pleads(&self) -> bool {
        self.texts()
            .any(|text| PHRASES.plea.is_in(text) || verdict_of(text) == Some(Verdict::Unsolved))
    }

    pub(crate) fn advises(&self) -> bool {
        self.texts().any(|text| PHRASES.advice.is_in(text))
    }

    pub(crate) fn is_marked_lesson(&self) -> bool {
        self.texts().any(|text| PHRASES.lesson_mark.is_in(text))
    }

    pub(crate) fn gives_remedy(&self) -> bool {
        let is_doubted = |text| PHRASES.question.is_in(text) || PHRASES.contrast.is_in(text);
        self.texts().any(|text| PHRASES.remedy.is_in(text) && !is_doubted(text))
    }
}

fn is_added(sentence: &str) -> bool {
    PHRASES.edit.is_in(sentence) || PHRASES.solved_mark.is_in(sentence)
}

/// Of two claims in one sentence, the later holds: "it still failed, so I rebooted and it works now".
fn verdict_of(sentence: &str) -> Option<Verdict> {
    let unsolved = PHRASES.unsolved.last_in(sentence);
    let solved = PHRASES.solved.last_in(sentence).or_else(|| PHRASES.solved_mark.last_in(sentence));
    let bytes = sentence.as_bytes();
    match solved {
        Some(solved) if unsolved.as_ref().is_none_or(|unsolved| unsolved.end <= solved.start) => {
            if PHRASES.contrast.is_in(&bytes[solved.end..]) {
                return Some(Verdict::Unsolved);
            }
            let is_unreal =
                PHRASES.unreal.is_in(&bytes[..solved.start]) || PHRASES.question.is_in(sentence);
            (!is_unreal).then_some(Verdict::Solved)
        }
        _ => unsolved.map(|_| Verdict::Unsolved),
    }
}

/// The numbered lines outside fences, `<pre>` blocks, indented code and quotes.
fn lines_outside_code(text: &str) -> Vec<(u64, &str)> {
    let (mut in_fence, mut in_pre) = (false, false);
    let mut lines = Vec::new();
    for (number, mut line) in (1..).zip(text.lines()) {
        let start = line.trim_start();
        if start.starts_with("```") || start.starts_with("~~~") {
            // A line that also closes its backticks is a code span.
            in_fence ^= !start.trim_start_matches('`').contains("```");
            continue;
        }
        if in_pre {
            let Some((_, after)) = line.split_once("</pre>") else { continue };
            line = after;
        }
        let (before, block) = line.split_once("<pre").unwrap_or((line, "</pre>"));
        let after = block.rsplit_once("</pre>").map(|(_, after)| after);
        in_pre = after.is_none();
        let is_set_off = ["    ", "\t", ">"].iter().any(|mark| line.starts_with(mark));
        if !in_fence && !is_set_off {
            let parts = [before].into_iter().chain(after);
            lines.extend(
                parts.filter(|it| (1..=MAX_LINE).contains(&it.len())).map(|it| (number, it)),
            );
        }
    }
    lines
}

/// Drops code spans, tags and the comments of an issue template. A paragraph's end becomes a line break.
fn without_markup(line: &str) -> String {
    let line = line.replace("<code>", "`").replace("</code>", "`");
    let line: String = line.split('`').step_by(2).collect();
    let line = line.replace("</p>", "\n").replace("<br", "\n<br").replace("&#39;", "'");
    let mut pieces = line.split('<');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + piece.split_once('>').map_or(piece, |(_, after)| after))
}
