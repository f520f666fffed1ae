//! What the bot needs of a forum, and what the three APIs share.

use std::time::SystemTime;

use serde_json::Value;

use super::{config::BotConfig, http::Client, problem::FailedRequest};
use crate::{
    thread::{Author, Post, Thread},
    time,
};

/// No list is followed further, in case a forum's pages never end.
const MAX_PAGES: usize = 100;

/// One forum's API.
pub(super) trait Api {
    /// The headers that log the bot in.
    fn credentials(&self, config: &BotConfig, token: &str) -> Vec<(&'static str, String)>;

    /// The threads opened after `since`, newest first.
    fn threads_since(
        &self,
        client: &mut Client,
        since: SystemTime,
    ) -> Result<Vec<ListedThread>, FailedRequest>;

    /// A thread with all its posts.
    fn thread(&self, client: &mut Client, id: &str) -> Result<Thread, FailedRequest>;

    /// The same, for a thread that has just been listed.
    fn listed_thread(
        &self,
        client: &mut Client,
        listed: &ListedThread,
    ) -> Result<Thread, FailedRequest> {
        self.thread(client, &listed.id)
    }

    /// Posts a reply, and returns its author's id or name where the answer shows it.
    fn post(
        &self,
        client: &mut Client,
        thread: &str,
        body: &str,
    ) -> Result<Option<Author>, FailedRequest>;

    fn edit(&self, client: &mut Client, post: &str, body: &str) -> Result<(), FailedRequest>;
}

/// A thread in a forum's list.
pub(super) struct ListedThread {
    pub(super) id: String,
    /// The list's entry, where that saves a request.
    pub(super) entry: Value,
}

impl ListedThread {
    pub(super) fn by_id(id: u64) -> Self {
        Self { id: id.to_string(), entry: Value::Null }
    }
}

/// The array at `pointer` in an answer.
pub(super) fn list<'a>(json: &'a Value, pointer: &str) -> Result<&'a [Value], FailedRequest> {
    let list = json.pointer(pointer).and_then(Value::as_array);
    list.map(Vec::as_slice).ok_or_else(|| FailedRequest::garbled("a list is missing"))
}

/// An id, which is a string on Flarum. Only digits may enter a request's path.
pub(super) fn number(json: &Value) -> Option<u64> {
    json.as_u64().or_else(|| json.as_str()?.parse().ok())
}

pub(super) fn is_after(json: &Value, since: SystemTime) -> bool {
    json.as_str().and_then(time::parse).is_some_and(|time| time >= since)
}

/// The one thread in a forum's answers about it.
pub(super) fn join(answers: &[Value], config: &BotConfig) -> Result<Thread, FailedRequest> {
    let json: String = answers.iter().map(Value::to_string).collect();
    let threads = Thread::from_json(json, Some(&config.url))
        .map_err(|it| FailedRequest::garbled(it.problem))?;
    threads.into_iter().next().ok_or_else(FailedRequest::withdrawn)
}

/// A reply by the bot that is hidden or waits for a moderator. It counts as made, but has no id,
/// so that it is never edited back into view.
pub(super) fn unlisted_reply(config: &BotConfig, body: &Value, created: &Value) -> Post {
    Post {
        author: config.policy.account.clone(),
        created: created.as_str().and_then(time::parse),
        body: body.as_str().unwrap_or_default().into(),
        ..Post::default()
    }
}

/// Calls `read` with each page's place, from `first` on, until it returns no next place.
pub(super) fn each_page<Place>(
    first: Place,
    mut read: impl FnMut(Place) -> Result<Option<Place>, FailedRequest>,
) -> Result<(), FailedRequest> {
    let mut place = first;
    for _ in 0..MAX_PAGES {
        let Some(next) = read(place)? else { return Ok(()) };
        place = next;
    }
    // Part of a list could lack the bot's own reply, so it is no ground to act on.
    Err(FailedRequest::garbled(format_args!("a list goes on past the limit of {MAX_PAGES} pages")))
}
