//! What a policy decides.

use serde::{Serialize, Serializer};

use super::{MAX_POSTS, marker::Marker};
use crate::report::Report;

/// What a bot should do in a thread.
///
/// As JSON it has an `action`: `post` with `body` and `report`, `update` with those and `post`, or
/// `skip` with a `reason`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Decision {
    /// Post a new reply.
    Post(Reply),
    /// Replace the text of an earlier reply, because the post that it answers was edited.
    Update {
        /// The [`id`](crate::Post::id) of the bot's own reply.
        post: String,
        /// Its new text.
        reply: Reply,
    },
    /// Do nothing.
    Skip(Silence),
}

impl Decision {
    /// The reply to post or to update with.
    pub fn reply(&self) -> Option<&Reply> {
        match self {
            Self::Post(reply) | Self::Update { reply, .. } => Some(reply),
            Self::Skip(_) => None,
        }
    }
}

impl Serialize for Decision {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Post(reply) => DecisionJson::Post(reply),
            Self::Update { post, reply } => DecisionJson::Update { post, reply },
            Self::Skip(reason) => DecisionJson::Skip { reason: *reason },
        }
        .serialize(serializer)
    }
}

/// What a bot should do in a thread.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "Decision"))]
#[serde(tag = "action", rename_all = "lowercase")]
pub(crate) enum DecisionJson<'a> {
    /// Post a new reply.
    Post(&'a Reply),
    /// Replace the text of the bot's own post.
    Update {
        post: &'a str,
        #[serde(flatten)]
        reply: &'a Reply,
    },
    /// Do nothing.
    Skip { reason: Silence },
}

/// A reply, ready to post.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reply {
    /// Markdown for the thread's forum. Post it unchanged: the bot knows its replies by their end.
    pub body: String,
    /// The diagnosis behind it.
    pub report: Box<Report>,
    #[serde(skip)]
    pub(crate) marker: Marker,
}

/// Why a bot says nothing. It displays as a phrase for a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Silence {
    /// The thread is closed, locked or solved.
    #[strum(to_string = "the thread is closed")]
    Closed,
    /// The thread is older than [`Policy::max_age`](crate::Policy::max_age).
    #[strum(to_string = "the thread is too old")]
    Old,
    /// The thread has one of [`Policy::skip_labels`](crate::Policy::skip_labels).
    #[strum(to_string = "a label keeps the bot out")]
    Labelled,
    /// The thread has more than 200 posts.
    #[strum(to_string = "the thread is past the limit of 200 posts")]
    TooLong,
    /// Every post is by a bot, or is a copy of a reply by whyfail.
    #[strum(to_string = "a bot wrote this")]
    OnlyBots,
    /// A maintainer has replied.
    #[strum(to_string = "a maintainer has answered")]
    MaintainerAnswered,
    /// The author wrote `whyfail off`.
    #[strum(to_string = "the author has opted out")]
    OptedOut,
    /// No post shows a failure that still stands.
    #[strum(to_string = "no failure is shown")]
    NoFailure,
    /// A post could not be read: it is binary, or past a limit.
    #[strum(to_string = "a post is binary or too long to read")]
    Unreadable,
    /// No signature knows the failure.
    #[strum(to_string = "the cause is not one that whyfail knows")]
    UnknownCause,
    /// There is only a symptom or a screenshot, and [`Policy::ask`](crate::Policy::ask) is off.
    #[strum(to_string = "there is only a symptom or a screenshot, and asking is off")]
    Unsure,
    /// The bot has replied, and has nothing to add.
    #[strum(to_string = "the bot has already answered")]
    AlreadyAnswered,
    /// The thread has had [`Policy::max_per_thread`](crate::Policy::max_per_thread) replies.
    #[strum(to_string = "the thread has had its share of replies")]
    ThreadCap,
    /// The last hour has had [`Policy::max_per_hour`](crate::Policy::max_per_hour) replies.
    #[strum(to_string = "the cap of replies per hour is reached")]
    HourlyCap,
    /// The author says that it is solved, in the title, an edit or a reply.
    #[strum(to_string = "the author says that it is solved")]
    Solved,
    /// The post shows an error in order to teach its fix.
    #[strum(to_string = "the post is a tutorial")]
    Tutorial,
    /// Only another member names an error, in passing or as something to check.
    #[strum(to_string = "only another member mentions an error")]
    OnlyMentioned,
}

const _: () = assert!(MAX_POSTS == 200, "`Silence::TooLong` names this limit");
