//! Reads a thread's posts, and works out what could be said to each.

use super::{
    Policy, Silence, marker,
    standing::{self, Utterance},
};
use crate::{
    analyzer::Analyzer,
    case::Case,
    dialect::prose,
    explain,
    reading::Reading,
    redact::Secrets,
    report::{Confidence, Effect, Language, Outcome, Report, Step},
    thread::{Post, Thread},
};

/// How many of an author's other posts are read together with one.
const MAX_CONTEXT: usize = 8;

/// The topic of a request for text in place of a picture.
pub(super) const SCREENSHOT: &str = "screenshot";

/// A picture is asked about only beside one of these, so that a mock-up draws no question.
const TROUBLE_WORDS: &[&str] =
    &["fail", "error", "stuck", " hang", "cannot", "can't", "失败", "错", "卡", "无法", "异常"];

/// Gives the recognised text of each picture that a post's text links to.
pub(super) type Pictures<'a> = &'a mut dyn FnMut(&str) -> Vec<String>;

/// What could be said to a post.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MatterKind {
    /// Its log states the cause.
    Answer,
    /// Its log shows a symptom.
    Question,
    /// It has a picture, and the thread has no log.
    Screenshot,
    Nothing,
}

/// One post, diagnosed.
#[derive(Clone)]
pub(super) struct Matter {
    /// The post's name in a marker.
    pub(super) post: String,
    pub(super) kind: MatterKind,
    pub(super) report: Report,
    /// Why its failure needs no answer, such as a later log by the same author that succeeds.
    pub(super) moot: Option<Silence>,
    /// Whether the post itself shows a failure. Its report may be about an earlier one.
    pub(super) has_failed: bool,
    /// The names of the earlier posts by its author.
    pub(super) follows: Vec<String>,
    /// In Markdown, the archive's solved threads with its cause.
    pub(super) solved_before: Option<String>,
}

impl Matter {
    /// What the post is about. One reply is made for each topic.
    pub(super) fn topic(&self) -> String {
        match (self.kind, self.report.findings.first()) {
            (MatterKind::Screenshot, _) => SCREENSHOT.into(),
            (MatterKind::Answer | MatterKind::Question, Some(finding)) => {
                marker::field(&finding.id)
            }
            _ => "none".into(),
        }
    }

    /// The one step that a question asks for: the first command that only looks.
    pub(super) fn check(&self) -> Option<&Step> {
        let mut steps = self.report.findings.first()?.steps.iter();
        steps.find(|it| {
            it.command.is_some()
                && it.effect == Some(Effect::Reads)
                && it.collect_command().is_none()
        })
    }

    /// The `whyfail collect` that the advice offers, without its pipe into whyfail.
    pub(super) fn collect_command(&self) -> Option<&str> {
        self.report.findings.first()?.steps.iter().find_map(Step::collect_command)
    }

    /// Whether this is the asked author's reply to `question`, and leads to another check.
    pub(super) fn moves_on_from(&self, question: &Self) -> bool {
        let command = |matter: &Self| matter.check().and_then(|step| step.command.clone());
        (self.kind, question.kind) == (MatterKind::Question, MatterKind::Question)
            && self.follows.contains(&question.post)
            && command(self).is_some_and(|next| Some(next) != command(question))
    }

    /// A question about a picture still stands when a later post has answered it with the log.
    pub(super) fn is_still_about(&self, topic: &str) -> bool {
        topic == self.topic() || (topic == SCREENSHOT && self.report.has_screenshot)
    }
}

pub(super) struct Matters {
    /// One for each post that could be read, oldest first.
    pub(super) all: Vec<Matter>,
    has_unreadable_post: bool,
}

struct NamedPost<'a> {
    name: String,
    post: &'a Post,
    text: &'a str,
    reading: Reading,
    pictures: Vec<Reading>,
    outcome: Outcome,
}

impl NamedPost<'_> {
    fn readings(&self) -> impl Iterator<Item = &Reading> {
        [&self.reading].into_iter().chain(&self.pictures)
    }

    fn has_failed(&self) -> bool {
        self.outcome == Outcome::Failed
    }
}

impl Matters {
    /// Diagnoses `posts`, which come with their text less quotations.
    pub(super) fn read(
        analyzer: &Analyzer,
        policy: &Policy,
        thread: &Thread,
        posts: &[(&Post, &str)],
        pictures: Pictures,
    ) -> Self {
        // One post may give away a password that another shows with nothing to mark it.
        let mut secrets = Secrets::default();
        posts.iter().for_each(|(_, text)| secrets.observe(text));
        let read = posts.iter().enumerate().filter_map(|(index, &(post, text))| {
            let masked = secrets.mask_remembered(text);
            let mut reading = analyzer.read(masked.as_bytes()).ok()?;
            if masked != text {
                reading.shows_secret = analyzer.read(text.as_bytes()).ok()?.shows_secret;
            }
            let recognized = if reading.has_screenshot { pictures(text) } else { Vec::new() };
            let pictures: Vec<_> =
                recognized.iter().flat_map(|it| analyzer.read(it.as_bytes())).collect();
            let outcomes = [&reading].into_iter().chain(&pictures).map(explain::outcome);
            let outcome = outcomes.min().unwrap_or(Outcome::NoLog);
            Some(NamedPost { name: name_of(post, index), post, text, outcome, reading, pictures })
        });
        let read: Vec<_> = read.collect();
        let has_log = read.iter().any(|it| it.outcome != Outcome::NoLog);

        let matter = |(index, this): (usize, &NamedPost)| {
            let (earlier, later) = (&read[..index], &read[index + 1..]);
            let is_same_author = |other: &&NamedPost| this.post.has_author_of(other.post);
            let language = policy.language.or_else(|| prose_language(this, earlier, thread));
            let language = language.unwrap_or(analyzer.language());
            let mut report = diagnose(analyzer, this, earlier, language);
            if report.read_from_picture {
                secrets.mask_report(&mut report);
            }
            let mut own = read.iter().filter(is_same_author).flat_map(NamedPost::readings);
            report.shows_secret = own.any(|it| it.shows_secret);
            let has_succeeded =
                later.iter().filter(is_same_author).any(|it| it.outcome == Outcome::Succeeded);
            let is_screenshot = this.reading.has_screenshot && tells_of_trouble(thread, this.post);
            let kind = match kind_of(&report, this) {
                MatterKind::Nothing if is_screenshot && !has_log => MatterKind::Screenshot,
                kind => kind,
            };
            #[cfg(feature = "cli")]
            let solved_before =
                policy.archive.as_ref().map(|it| it.block(analyzer, thread, &report));
            #[cfg(not(feature = "cli"))]
            let solved_before = None;
            Matter {
                solved_before: solved_before.filter(|block: &String| !block.is_empty()),
                post: this.name.clone(),
                kind,
                report,
                moot: has_succeeded.then_some(Silence::NoFailure),
                has_failed: this.has_failed(),
                follows: earlier.iter().filter(is_same_author).map(|it| it.name.clone()).collect(),
            }
        };
        let mut all: Vec<_> = read.iter().enumerate().map(matter).collect();
        heed_words(thread, &read, &mut all);
        Self { all, has_unreadable_post: read.len() < posts.len() }
    }

    pub(super) fn why_no_answer(&self) -> Silence {
        let standing = || self.all.iter().filter(|matter| matter.moot.is_none());
        if standing().any(|matter| matter.kind != MatterKind::Nothing) {
            Silence::Unsure
        } else if standing().any(|matter| matter.has_failed) {
            Silence::UnknownCause
        } else if self.has_unreadable_post {
            Silence::Unreadable
        } else {
            self.all.iter().rev().find_map(|matter| matter.moot).unwrap_or(Silence::NoFailure)
        }
    }
}

/// Marks the cases that need no answer, by what their posts and later ones say.
fn heed_words(thread: &Thread, read: &[NamedPost], matters: &mut [Matter]) {
    let said = read.iter().zip(&*matters).map(|(this, matter)| {
        let evidence = matter.report.findings.iter().flat_map(|finding| &finding.evidence);
        // A picture's lines are not the post's.
        let has_failed = explain::outcome(&this.reading) == Outcome::Failed;
        let own = evidence.filter(|it| has_failed && it.post.as_ref() == Some(&this.name));
        Utterance::new(this.post, this.text, own.map(|it| it.line).max())
    });
    let said: Vec<_> = said.collect();
    for (index, matter) in matters.iter_mut().enumerate() {
        if matter.moot.is_none() && (matter.kind != MatterKind::Nothing || matter.has_failed) {
            matter.moot = standing::why_moot(thread, &said, index, &matter.report);
        }
    }
}

fn name_of(post: &Post, index: usize) -> String {
    match marker::field(&post.id) {
        _ if post.is_opening => "0".into(),
        id if id.is_empty() => format!("n{index}"),
        id => id,
    }
}

/// Reports on a post in the light of what its author said before. Others have other clusters.
fn diagnose(
    analyzer: &Analyzer,
    this: &NamedPost,
    earlier: &[NamedPost],
    language: Language,
) -> Report {
    // A report is about its first failing post. So an earlier failure comes along only with a post
    // that has none, such as a journal that explains it.
    let mut takes_failure =
        !this.readings().any(|it| matches!(it.run_outcome, Outcome::Failed | Outcome::Succeeded));
    let mut posts: Vec<_> = (earlier.iter().rev())
        .filter(|other| this.post.has_author_of(other.post))
        .filter(|other| !other.has_failed() || std::mem::take(&mut takes_failure))
        .take(MAX_CONTEXT)
        .collect();
    posts.reverse();
    posts.push(this);
    let posts =
        posts.iter().flat_map(|it| it.readings().map(|reading| (it.name.as_str(), reading)));
    analyzer.report(&Case::of_posts(posts), language)
}

fn kind_of(report: &Report, this: &NamedPost) -> MatterKind {
    let Some(finding) = report.findings.first() else { return MatterKind::Nothing };
    let is_here = this.has_failed()
        || finding.evidence.first().is_some_and(|it| it.post.as_ref() == Some(&this.name));
    // A journal with no cause in it still rules something out.
    let has_output = this.readings().any(|it| !it.observed.is_empty() || !it.recoveries.is_empty());
    match finding.confidence {
        _ if report.outcome != Outcome::Failed || !finding.is_known() => MatterKind::Nothing,
        Confidence::High if is_here => MatterKind::Answer,
        Confidence::Medium | Confidence::Low if is_here || has_output => MatterKind::Question,
        _ => MatterKind::Nothing,
    }
}

/// The language around this log, or else of the posts before it, or else of a Chinese title.
fn prose_language(this: &NamedPost, earlier: &[NamedPost], thread: &Thread) -> Option<Language> {
    let of_title = || thread.title.contains(prose::is_chinese).then_some(Language::Chinese);
    [this].into_iter().chain(earlier).find_map(|it| it.reading.prose_language).or_else(of_title)
}

fn tells_of_trouble(thread: &Thread, post: &Post) -> bool {
    let words = format!("{} {}", thread.title, post.body).to_lowercase();
    TROUBLE_WORDS.iter().any(|word| words.contains(word))
}
