//! Decides whether and what a support bot replies, with no clock, network or state of its own.

#[cfg(feature = "cli")]
pub(crate) mod archive;
mod decision;
mod marker;
mod matter;
#[cfg(feature = "cli")]
pub(crate) mod replay;
mod reply;
mod standing;
#[cfg(feature = "cli")]
pub(crate) mod watch;

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Deserializer};

use crate::{
    analyzer::Analyzer,
    report::Language,
    thread::{Author, Post, State, Thread, quotation::bare_lines},
};
#[cfg(feature = "cli")]
pub(crate) use decision::DecisionJson;
pub use decision::{Decision, Reply, Silence};
use marker::Marker;
use matter::{Matter, MatterKind, Matters, Pictures, SCREENSHOT};

const HOUR: Duration = Duration::from_secs(3600);
/// Each post is weighed against the others, and a thread this long has help enough.
const MAX_POSTS: usize = 200;

/// When a bot speaks. The defaults are those of a quiet one.
///
/// It deserializes from any of its fields, with a login as `account` and `max_age_hours` for `max_age`.
///
/// ```
/// use std::time::SystemTime;
/// use whyfail::{Analyzer, Decision, Forum, Policy, Post, Silence, Thread};
///
/// let mut policy = Policy::new("install-doctor");
/// policy.ask = true;
///
/// let mut thread = Thread::new(Forum::GitHub, "7");
/// thread.posts.push(Post::opening("Does kk run on ARM?"));
///
/// let analyzer = Analyzer::builder().build()?;
/// let decision = policy.decide(&analyzer, &thread, &[], SystemTime::now());
/// assert_eq!(decision, Decision::Skip(Silence::NoFailure));
/// # Ok::<(), whyfail::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Policy {
    /// The account that the bot posts as. If it is empty, any reply by whyfail counts as its own.
    #[serde(deserialize_with = "from_login")]
    pub account: Author,
    /// Whether to ask for the one thing that would settle a symptom or a screenshot. Default: no.
    pub ask: bool,
    /// How long after a thread was opened the bot still speaks in it. Default: 48 hours.
    #[serde(rename = "max_age_hours", deserialize_with = "from_hours")]
    pub max_age: Duration,
    /// The most replies in one thread. Default: 2.
    pub max_per_thread: usize,
    /// The most replies on the whole forum in any hour. Default: 10.
    pub max_per_hour: usize,
    /// The logins of maintainers, beyond those that the forum marks.
    pub maintainers: Vec<String>,
    /// The logins of other bots, beyond those that the forum marks or that are named like one.
    pub bots: Vec<String>,
    /// The labels or tags that keep the bot out of a thread. Default: `no-bot`.
    pub skip_labels: Vec<String>,
    /// Where a wrong answer is reported. Default: in the thread.
    pub feedback_url: Option<String>,
    /// The language of every reply. Default: that of the prose around the log.
    pub language: Option<Language>,
    #[cfg(feature = "cli")]
    #[serde(skip)]
    pub(crate) archive: Option<archive::EarlierTriage>,
}

fn from_login<'de, D: Deserializer<'de>>(from: D) -> Result<Author, D::Error> {
    String::deserialize(from).map(|login| Author::new("", login))
}

fn from_hours<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    u32::deserialize(from).map(|hours| hours * HOUR)
}

impl Default for Policy {
    fn default() -> Self {
        Self::new("")
    }
}

impl Policy {
    /// The default policy for a bot that posts as `login`.
    pub fn new(login: impl Into<String>) -> Self {
        Self {
            account: Author::new("", login),
            ask: false,
            max_age: 48 * HOUR,
            max_per_thread: 2,
            max_per_hour: 10,
            maintainers: Vec::new(),
            bots: Vec::new(),
            skip_labels: vec!["no-bot".into()],
            feedback_url: None,
            language: None,
            #[cfg(feature = "cli")]
            archive: None,
        }
    }

    /// Decides what to do in a thread.
    ///
    /// `thread` must hold all its posts, the bot's too: they are the only record of what it has
    /// said. `recent_replies` are the times of its replies in all threads, for at least the last
    /// hour; see [`Policy::reply_times`].
    pub fn decide(
        &self,
        analyzer: &Analyzer,
        thread: &Thread,
        recent_replies: &[SystemTime],
        now: SystemTime,
    ) -> Decision {
        self.decide_with_pictures(analyzer, thread, &mut |_| Vec::new(), recent_replies, now)
    }

    /// As [`Policy::decide`]. `pictures` is asked only about the posts that could be answered.
    fn decide_with_pictures(
        &self,
        analyzer: &Analyzer,
        thread: &Thread,
        pictures: Pictures,
        recent_replies: &[SystemTime],
        now: SystemTime,
    ) -> Decision {
        self.weigh(analyzer, thread, pictures, recent_replies, now).unwrap_or_else(Decision::Skip)
    }

    /// When the bot replied in `thread`.
    pub fn reply_times<'a>(&'a self, thread: &'a Thread) -> impl Iterator<Item = SystemTime> + 'a {
        self.own_replies(thread).filter_map(|(post, _)| post.created)
    }

    fn weigh(
        &self,
        analyzer: &Analyzer,
        thread: &Thread,
        pictures: Pictures,
        recent_replies: &[SystemTime],
        now: SystemTime,
    ) -> Result<Decision, Silence> {
        self.check_state(thread, now)?;
        let texts = thread.own_texts();
        let all_posts = thread.posts.iter().zip(texts.iter().map(AsRef::as_ref));
        // A copy of a reply quotes a failure line, so it would itself be a failed log.
        let (signed, unsigned): (Vec<_>, Vec<_>) =
            all_posts.partition(|(_, text)| Marker::find(text).is_some());
        let mut posts: Vec<_> =
            unsigned.into_iter().filter(|(post, _)| !self.is_bot(post)).collect();
        if posts.is_empty() && !thread.posts.is_empty() {
            return Err(Silence::OnlyBots);
        }
        self.heed_people(thread, &mut posts)?;

        let matters = Matters::read(analyzer, self, thread, &posts, pictures);
        let replies: Vec<_> = self.own_replies(thread).collect();
        // A new reply comes first, so that an edit which the forum refuses cannot hold it up.
        let new_reply = self.unanswered(&matters, &replies).and_then(|matter| {
            // Counting every signed post also stops a bot that has the wrong `account`.
            self.check_caps(signed.len().max(replies.len()), recent_replies, now)?;
            Ok(Decision::Post(reply::write(matter, thread, self)))
        });
        new_reply.or_else(|silence| self.update(&matters, &replies, thread).ok_or(silence))
    }

    fn check_state(&self, thread: &Thread, now: SystemTime) -> Result<(), Silence> {
        if thread.locked || thread.state == Some(State::Closed) {
            return Err(Silence::Closed);
        }
        if thread.created.is_some_and(|created| age(created, now) > self.max_age) {
            return Err(Silence::Old);
        }
        if thread.labels.iter().any(|label| is_among(label, &self.skip_labels)) {
            return Err(Silence::Labelled);
        }
        if thread.posts.len() > MAX_POSTS {
            return Err(Silence::TooLong);
        }
        Ok(())
    }

    /// Stops at a maintainer's answer or the author's opt-out, and drops others who opted out.
    fn heed_people(&self, thread: &Thread, posts: &mut Vec<(&Post, &str)>) -> Result<(), Silence> {
        let is_by_opener = |post: &Post| {
            post.is_opening
                || thread.opening_post().is_some_and(|it| it.author.is_same(&post.author))
        };
        let is_by_maintainer = |post: &Post| {
            post.author.is_maintainer || is_among(&post.author.login, &self.maintainers)
        };
        if posts.iter().any(|(post, _)| is_by_maintainer(post) && !is_by_opener(post)) {
            return Err(Silence::MaintainerAnswered);
        }
        let opt_outs = posts.iter().filter(|(post, text)| {
            bare_lines(text, post.is_html).any(|line| line.eq_ignore_ascii_case("whyfailoff"))
        });
        let opt_outs: Vec<_> = opt_outs.map(|(post, _)| *post).collect();
        posts.retain(|(post, _)| !opt_outs.iter().any(|it| it.has_author_of(post)));
        if opt_outs.iter().any(|post| is_by_opener(post) || posts.is_empty()) {
            return Err(Silence::OptedOut);
        }
        Ok(())
    }

    fn check_caps(
        &self,
        in_thread: usize,
        recent_replies: &[SystemTime],
        now: SystemTime,
    ) -> Result<(), Silence> {
        if in_thread >= self.max_per_thread {
            return Err(Silence::ThreadCap);
        }
        let in_last_hour = recent_replies.iter().filter(|time| age(**time, now) < HOUR).count();
        if in_last_hour >= self.max_per_hour { Err(Silence::HourlyCap) } else { Ok(()) }
    }

    /// The matter that deserves a new reply: the latest, and never one before an answered post.
    fn unanswered<'a>(
        &self,
        matters: &'a Matters,
        replies: &[(&Post, Marker)],
    ) -> Result<&'a Matter, Silence> {
        let is_answered =
            |matter: &&Matter| replies.iter().any(|(_, marker)| marker.post == matter.post);
        let is_new =
            |matter: &&Matter| replies.iter().all(|(_, marker)| marker.topic != matter.topic());
        let since_last_answered =
            matters.all.iter().rev().take_while(|matter| !is_answered(matter));
        let open = since_last_answered.filter(|matter| matter.moot.is_none());
        if let Some(matter) =
            open.clone().filter(is_new).find(|matter| matter.kind == MatterKind::Answer)
        {
            return Ok(matter);
        }
        let asked =
            replies.last().and_then(|(_, last)| matters.all.iter().find(|it| it.post == last.post));
        let next =
            open.clone().find(|matter| asked.is_some_and(|asked| matter.moves_on_from(asked)));
        // Otherwise a question is its first word, or follows its request for text.
        let has_only_asked_for_text = replies.iter().all(|(_, marker)| marker.topic == SCREENSHOT);
        let question = open.filter(is_new).find(|matter| matter.kind != MatterKind::Nothing);
        match next.or(question.filter(|_| has_only_asked_for_text)).filter(|_| self.ask) {
            Some(matter) => Ok(matter),
            None if replies.is_empty() => Err(matters.why_no_answer()),
            None => Err(Silence::AlreadyAnswered),
        }
    }

    /// The first reply that no longer fits the post that it answers.
    fn update(
        &self,
        matters: &Matters,
        replies: &[(&Post, Marker)],
        thread: &Thread,
    ) -> Option<Decision> {
        // A reply that waits for a moderator has no id yet.
        replies.iter().filter(|(post, _)| !post.id.is_empty()).find_map(|(post, marker)| {
            let matter = matters.all.iter().find(|matter| matter.post == marker.post)?;
            let reply = if matter.kind == MatterKind::Answer
                || (self.ask && matter.kind != MatterKind::Nothing)
            {
                reply::write(matter, thread, self)
            } else if !matter.is_still_about(&marker.topic) {
                reply::withdraw(matter, thread, self)
            } else {
                return None;
            };
            (reply.marker != *marker).then(|| Decision::Update { post: post.id.clone(), reply })
        })
    }

    /// The author comes first, because anyone can copy a marker.
    fn own_replies<'a>(&self, thread: &'a Thread) -> impl Iterator<Item = (&'a Post, Marker)> {
        let is_anyone = self.account.id.is_empty() && self.account.login.is_empty();
        let own =
            thread.posts.iter().filter(move |it| is_anyone || self.account.is_same(&it.author));
        own.filter_map(|post| Some((post, Marker::find(&post.body)?)))
    }

    fn is_bot(&self, post: &Post) -> bool {
        let author = &post.author;
        author.is_bot || self.account.is_same(author) || is_among(&author.login, &self.bots)
    }
}

/// A time that is still to come, by a clock that is a little off, has age zero.
fn age(time: SystemTime, now: SystemTime) -> Duration {
    now.duration_since(time).unwrap_or_default()
}

fn is_among(name: &str, names: &[String]) -> bool {
    names.iter().any(|other| other.eq_ignore_ascii_case(name))
}
