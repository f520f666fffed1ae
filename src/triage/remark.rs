//! What a post says in words: that it has the trouble too, that it is over, or how to end it.

use std::{borrow::Cow, sync::LazyLock};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use crate::{
    input::html,
    redact::redact,
    render::plain,
    thread::{
        Post,
        phrases::Phrase,
        quotation,
        words::{Verdict, Words},
    },
};

/// A passage is enough to judge the answer by. The rest is behind its link.
const MAX_PASSAGE_CHARS: usize = 500;

static PHRASES: LazyLock<RemarkPhrases> = LazyLock::new(|| {
    toml::from_str(include_str!("remark.toml")).expect("a test has loaded the built-in file")
});

/// Few opening posts tell their own fix, and one search finds those that may.
static MAY_TELL_FIX: LazyLock<Regex> = LazyLock::new(|| {
    let words = RegexBuilder::new(
        "olved|OLVED|ixed|able to fix|able to solve|IXED|EDIT|Edit|UPDATE:|Update:|解决",
    )
    .unicode(false)
    .build();
    words.expect("a few literals")
});

/// The file says what each is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RemarkPhrases {
    me_too: Phrase,
    remedy: Phrase,
    sure_remedy: Phrase,
    points_to_code: Phrase,
    request: Phrase,
    no_remedy: Phrase,
    dropped: Phrase,
    dropped_label: Phrase,
}

#[derive(Debug, Default)]
pub(super) struct Remark {
    /// It says no more than "+1" or "same here".
    pub(super) is_me_too: bool,
    /// It gives the thread up as stale, or as a duplicate.
    pub(super) drops_thread: bool,
    /// It asks for logs or details.
    pub(super) asks: bool,
    /// It tells what to change, or what the cause was.
    pub(super) has_remedy: bool,
    pub(super) verdict: Option<Verdict>,
    /// Its text less quotes, or the part with the remedy. Only its own secrets are masked.
    pub(super) passage: Box<str>,
}

impl Remark {
    /// `error_line` is where the post shows a failure, if it does.
    pub(super) fn of(post: &Post, error_line: Option<u64>) -> Self {
        if post.is_opening && !MAY_TELL_FIX.is_match(post.body.as_bytes()) {
            return Self::default();
        }
        let text = quotation::without(&post.body, &quotation::quotes(post));
        let words = Words::of(&text);
        let says = |phrase: &Phrase| words.sentences().any(|(_, sentence)| phrase.is_in(sentence));
        let drops_thread = !post.is_opening && says(&PHRASES.dropped);
        if post.author.is_bot {
            return Self { drops_thread, ..Self::default() };
        }

        let verdict = words.verdict(error_line);
        // Above its error, a post tells what was done before it failed.
        let first_line = error_line.map_or(0, |line| line + 1);
        let has_code = text.contains('`') || text.contains("<code");
        let mut sentences = words.sentences().filter(|(line, _)| *line >= first_line);
        let remedy = sentences.find(|(_, sentence)| {
            let may_point = has_code && (verdict == Some(Verdict::Solved) || error_line.is_none());
            (PHRASES.remedy.is_in(sentence) || may_point && PHRASES.points_to_code.is_in(sentence))
                && !sentence.ends_with(['?', '？', '吗'])
                && !PHRASES.request.is_in(sentence)
                && !PHRASES.no_remedy.is_in(sentence)
                && (verdict == Some(Verdict::Solved)
                    || !PHRASES.me_too.is_in(sentence)
                    || PHRASES.sure_remedy.is_in(sentence))
        });
        let remedy_line =
            remedy.map(|(line, _)| line).filter(|_| verdict != Some(Verdict::Unsolved));
        let is_wordless = !words.sentences().any(|(_, it)| it.contains(char::is_alphabetic));
        // A command by itself is an answer, and a failed log by itself is not.
        let only_joins =
            says(&PHRASES.me_too) || is_wordless && (error_line.is_some() || !has_code);
        Self {
            is_me_too: only_joins && remedy_line.is_none() && !says(&PHRASES.request),
            drops_thread,
            asks: says(&PHRASES.request),
            has_remedy: remedy_line.is_some(),
            verdict,
            passage: passage(&text, post, remedy_line.unwrap_or(0)).into(),
        }
    }
}

pub(super) fn is_label_of_dropped(label: &str) -> bool {
    PHRASES.dropped_label.is_in(label.to_lowercase())
}

/// A short reply whole, and of any other post what follows the start of `first_line`.
fn passage(text: &str, post: &Post, first_line: u64) -> String {
    let is_short = !post.is_opening && text.trim().chars().nth(MAX_PASSAGE_CHARS).is_none();
    let skipped = if is_short { 0 } else { first_line.saturating_sub(1) as usize };
    let mut passage = String::new();
    for line in text.lines().skip(skipped) {
        let line = if post.is_html { html::without_tags(line).into() } else { Cow::from(line) };
        let lines = plain::lines(&line).filter(|line| !line.trim().is_empty() && !is_markup(line));
        lines.for_each(|line| passage.extend([line.trim_end(), "\n"]));
        if passage.chars().nth(MAX_PASSAGE_CHARS).is_some() {
            break;
        }
    }
    let mut passage = redact(passage.trim());
    if let Some((end, _)) = passage.char_indices().nth(MAX_PASSAGE_CHARS) {
        passage.replace_range(end.., "…");
    }
    passage
}

/// Whether it is a code fence, or a command to Prow.
fn is_markup(line: &str) -> bool {
    const PROW: [&str; 6] = ["/close", "/kind ", "/triage ", "/assign", "/support", "/area "];
    let language = line.trim().strip_prefix("```");
    PROW.iter().any(|command| line.starts_with(command))
        || language
            .is_some_and(|language| language.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}
