//! `POST /v1/reply`: what a bot should do about a post or a thread.

use super::{
    paste::Paste,
    query::Choice,
    response::{self, JSON, Refusal, Response},
    routes::Job,
    sources::has_type,
};
use crate::{
    bot::{Decision, Policy, Silence, replay::decide_then},
    redact::redact,
    thread::{
        Forum,
        export::{source, whole_threads},
    },
};

pub(super) const ACCOUNT: &str = "account";

pub(super) const ASK: Choice<bool> = Choice {
    name: "ask",
    description: "Whether to ask for the one thing that would settle a symptom or a screenshot.",
    words: &[("true", true), ("false", false)],
};

pub(super) const FORMAT: Choice<()> =
    Choice { name: "format", description: "The decision is always JSON.", words: &[("json", ())] };

pub(super) const FORUM: Choice<Forum> = Choice {
    name: "for",
    description: "The forum to write for. The default is the thread's, or Markdown that suits them all.",
    words: &[("github", Forum::GitHub), ("flarum", Forum::Flarum), ("discourse", Forum::Discourse)],
};

pub(super) fn answer(job: Job, paste: Paste) -> Result<Response, Refusal> {
    job.refuse_multipart()?;
    job.query.choice(&FORMAT)?;
    let forum = job.query.choice(&FORUM)?;
    let mut policy = Policy::new(job.query.text(ACCOUNT)?.unwrap_or_default());
    policy.ask = job.query.choice(&ASK)?.unwrap_or(policy.ask);
    policy.language = job.query.language()?;

    // Read as a `.txt` file, a log of JSON lines or an empty post is no broken export.
    let name = if has_type(job.content_type, JSON) { "body.json" } else { "body.txt" };
    let (mut threads, errors) = whole_threads(source::records(name, paste.as_ref()), None);
    if let Some(error) = errors.first() {
        return Err(Refusal::Input(redact(&error.problem)));
    }
    match &mut threads[..] {
        [] => response::json(&Decision::Skip(Silence::NoFailure)),
        [thread] => {
            thread.forum = forum.unwrap_or(thread.forum);
            response::json(&decide_then(job.settings.analyzers.get(None), &policy, thread))
        }
        all => Err(Refusal::Input(format!("the body holds {} threads; send one", all.len()))),
    }
}
