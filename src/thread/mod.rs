//! A thread and its posts, and a reader for each shape in which forums export them.

pub(crate) mod asker;
// Some of what a record says matters only to triage.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod export;
pub(crate) mod phrases;
pub(crate) mod quotation;
pub(crate) mod words;

use std::{borrow::Cow, time::SystemTime};

use serde::{Deserialize, Serialize};

pub use export::ExportError;

/// The software that a thread lives on.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Forum {
    /// GitHub issues.
    GitHub,
    /// Flarum.
    Flarum,
    /// Discourse.
    Discourse,
    /// Anything else, such as a saved file or a row of a spreadsheet.
    #[default]
    Other,
}

/// Whether a thread still waits for an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum State {
    /// It does.
    Open,
    /// It was closed, locked or marked as solved.
    Closed,
}

/// An issue, discussion or topic, with its replies.
///
/// ```
/// use whyfail::{Forum, Post, Thread};
///
/// let mut thread = Thread::new(Forum::GitHub, "7");
/// thread.posts.push(Post::opening("kk stops with: connection refused"));
/// thread.posts.push(Post::reply("9", "> connection refused\nIs sshd running?"));
/// assert_eq!(thread.own_texts()[1], "\nIs sshd running?");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Thread {
    /// The software that it lives on.
    pub forum: Forum,
    /// On GitHub, the repository, as `owner/name`.
    pub repository: Option<String>,
    /// What the forum's API calls it: an issue's number, or a discussion's or topic's id.
    pub id: String,
    /// Where people read it.
    pub url: Option<String>,
    /// Its title.
    pub title: String,
    /// Its state, where the export shows it.
    pub state: Option<State>,
    /// Whether the forum refuses new replies.
    pub locked: bool,
    /// Its labels or tags.
    pub labels: Vec<String>,
    /// When it was opened.
    pub created: Option<SystemTime>,
    /// Its posts, oldest first, with those of bots. An export may lack any, even the opening one.
    pub posts: Vec<Post>,
}

impl Thread {
    /// A thread with no posts yet.
    pub fn new(forum: Forum, id: impl Into<String>) -> Self {
        Self { forum, id: id.into(), ..Self::default() }
    }

    /// The post that opened the thread, unless the export lacks it.
    pub fn opening_post(&self) -> Option<&Post> {
        self.posts.first().filter(|post| post.is_opening)
    }

    /// The body of each post without its quotations of earlier posts.
    ///
    /// A quotation leaves its line breaks behind, so that line numbers still hold. A log that
    /// was merely pasted as a quote, and is in no earlier post, stays.
    pub fn own_texts(&self) -> Vec<Cow<'_, str>> {
        quotation::own_texts(&self.posts)
    }
}

/// The opening post of a thread, or a reply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Post {
    /// The id by which the forum's API edits it. It is empty for the text of a GitHub issue.
    pub id: String,
    /// Where people read it.
    pub url: Option<String>,
    /// Whether it opened the thread.
    pub is_opening: bool,
    /// Who wrote it.
    pub author: Author,
    /// When it was posted.
    pub created: Option<SystemTime>,
    /// When it last changed. For a GitHub issue's own text, a new comment or label counts too.
    pub edited: Option<SystemTime>,
    /// Its text.
    pub body: String,
    /// Whether `body` is the forum's HTML, and not the text as it was typed.
    pub is_html: bool,
}

impl Post {
    /// The post that opens a thread.
    pub fn opening(body: impl Into<String>) -> Self {
        Self { is_opening: true, body: body.into(), ..Self::default() }
    }

    /// Posts whose authors are both unknown count as one person's.
    pub(crate) fn has_author_of(&self, other: &Self) -> bool {
        self.author == other.author || self.author.is_same(&other.author)
    }

    /// A reply.
    pub fn reply(id: impl Into<String>, body: impl Into<String>) -> Self {
        Self { id: id.into(), body: body.into(), ..Self::default() }
    }
}

/// Who wrote a post. What the export does not say is empty or false.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Author {
    /// The forum's id for the account.
    pub id: String,
    /// The account's name.
    pub login: String,
    /// Whether the forum marks it as a bot, or it is named like one.
    pub is_bot: bool,
    /// Whether the forum marks it as a member of the project or of its staff.
    pub is_maintainer: bool,
}

impl Author {
    /// An account, taken for a bot if its name is like `name[bot]`, `ks-ci-bot` or `k8s-ci-robot`.
    pub fn new(id: impl Into<String>, login: impl Into<String>) -> Self {
        // Prow and its like post as ordinary users, and `gh issue list` drops the `[bot]`.
        const ENDINGS: [&str; 4] = ["[bot]", "-bot", "_bot", "-robot"];
        const NAMES: [&str; 5] = ["github-actions", "stale", "dependabot", "dosubot", "discobot"];
        let login = login.into();
        let name = login.to_ascii_lowercase();
        let is_bot = ENDINGS.iter().any(|end| name.ends_with(end)) || NAMES.contains(&&*name);
        Self { id: id.into(), login, is_bot, is_maintainer: false }
    }

    /// Whether both are known to be one account.
    pub fn is_same(&self, other: &Self) -> bool {
        // One account has different ids in GitHub's two APIs, so a login also settles it.
        (!self.id.is_empty() && self.id == other.id)
            || (!self.login.is_empty() && self.login.eq_ignore_ascii_case(&other.login))
    }
}
