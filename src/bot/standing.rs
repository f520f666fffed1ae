//! Whether a failure that a post shows is anyone's trouble, by what people say around it.

use std::cell::OnceCell;

use super::Silence;
use crate::{
    report::Report,
    thread::{
        Post, Thread,
        words::{Verdict, Words},
    },
};

/// A post, as far as it matters here.
pub(super) struct Utterance<'a> {
    post: &'a Post,
    /// Its text less quotations.
    text: &'a str,
    /// The line of the failure that it shows.
    error_line: Option<u64>,
    /// Each earlier post asks for this, and most threads never do.
    verdict: OnceCell<Option<Verdict>>,
}

impl<'a> Utterance<'a> {
    pub(super) fn new(post: &'a Post, text: &'a str, error_line: Option<u64>) -> Self {
        Self { post, text, error_line, verdict: OnceCell::new() }
    }

    fn verdict(&self) -> Option<Verdict> {
        *self.verdict.get_or_init(|| Words::of(self.text).verdict(self.error_line))
    }
}

/// Why the failure in `posts[index]`, which `report` is about, needs no answer.
pub(super) fn why_moot(
    thread: &Thread,
    posts: &[Utterance],
    index: usize,
    report: &Report,
) -> Option<Silence> {
    let this = &posts[index];
    let by_author = |other: &&Utterance| this.post.has_author_of(other.post);
    let is_by_opener = thread.opening_post().is_none_or(|opening| opening.has_author_of(this.post));
    let (title, words) = (Words::of(&thread.title), Words::of(this.text));

    // A title has no date. It is taken to speak of the first failure, so a later one is open.
    let is_first = !posts[..index].iter().filter(by_author).any(|it| it.error_line.is_some());
    let by_title =
        (is_by_opener && is_first && title.is_marked_solved()).then_some(Verdict::Solved);
    let mut verdict = by_title.or_else(|| this.verdict());
    for later in posts[index + 1..].iter().filter(by_author) {
        if verdict == Some(Verdict::Solved) && later.error_line.is_some() {
            // That post is a case of its own.
            break;
        }
        // A title that is marked outlasts the "still fails" of the days before it was.
        verdict = by_title.or_else(|| later.verdict()).or(verdict);
    }

    if verdict == Some(Verdict::Solved) {
        Some(Silence::Solved)
    } else if this.post.is_opening {
        let teaches = title.is_marked_lesson() || words.is_marked_lesson() || words.gives_remedy();
        (teaches && !title.pleads() && !words.pleads()).then_some(Silence::Tutorial)
    } else {
        // Nobody types out an installer's step and hosts to make a point.
        let is_whole_log = report.failures.iter().any(|failure| !failure.hosts.is_empty());
        let is_aside = !is_by_opener && !is_whole_log && words.advises() && !words.pleads();
        is_aside.then_some(Silence::OnlyMentioned)
    }
}
