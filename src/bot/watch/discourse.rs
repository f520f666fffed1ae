//! Discourse's API.

use std::time::SystemTime;

use serde_json::{Value, json};
use ureq::http::{Method, StatusCode};

use super::{
    api::{Api, ListedThread, each_page, is_after, join, list, number, unlisted_reply},
    config::BotConfig,
    http::Client,
    problem::{FailedRequest, RequestFault},
};
use crate::thread::{Author, Thread};

/// How many posts Discourse gives of a topic at once.
const CHUNK: usize = 20;

pub(super) struct Discourse;

impl Api for Discourse {
    fn credentials(&self, config: &BotConfig, token: &str) -> Vec<(&'static str, String)> {
        vec![("api-key", token.into()), ("api-username", config.policy.account.login.clone())]
    }

    fn threads_since(
        &self,
        client: &mut Client,
        since: SystemTime,
    ) -> Result<Vec<ListedThread>, FailedRequest> {
        let mut listed = Vec::new();
        each_page(None, |before: Option<u64>| {
            let query = before.map(|id| format!("?before={id}")).unwrap_or_default();
            let page = client.get(&format!("/posts.json{query}"))?.json;
            let posts = list(&page, "/latest_posts")?;
            let is_young = |post: &&Value| is_after(&post["created_at"], since);
            let opening = posts.iter().filter(is_young).filter(|post| post["post_number"] == 1);
            listed
                .extend(opening.filter_map(|it| number(&it["topic_id"])).map(ListedThread::by_id));
            // Whether `before` takes in the post that it names differs between releases.
            let oldest = posts.last().filter(is_young).and_then(|post| number(&post["id"]));
            Ok(oldest.filter(|oldest| before.is_none_or(|before| *oldest < before)).map(Some))
        })?;
        Ok(listed)
    }

    fn thread(&self, client: &mut Client, id: &str) -> Result<Thread, FailedRequest> {
        let topic = client.get(&format!("/t/{id}.json?include_raw=true"))?.json;
        let given = list(&topic, "/post_stream/posts")?;
        let missing: Vec<_> = (list(&topic, "/post_stream/stream")?.iter().filter_map(number))
            .filter(|id| given.iter().all(|post| post["id"] != *id))
            .collect();
        let mut answers = vec![topic];
        for chunk in missing.chunks(CHUNK) {
            let ids: String = chunk.iter().map(|id| format!("&post_ids%5B%5D={id}")).collect();
            answers.push(client.get(&format!("/t/{id}/posts.json?include_raw=true{ids}"))?.json);
        }

        let config = client.config;
        let mut thread = join(&answers, config)?;
        let posts =
            answers.iter().flat_map(|it| list(it, "/post_stream/posts").unwrap_or_default());
        let hidden = posts.filter(|post| post["hidden"] == true || post["deleted_at"].is_string());
        let hidden =
            hidden.filter(|post| author(post).is_some_and(|it| it.is_same(&config.policy.account)));
        // These are always the caller's own.
        let queued = answers.iter().flat_map(|it| list(it, "/pending_posts").unwrap_or_default());
        thread.posts.extend(
            hidden.chain(queued).map(|it| unlisted_reply(config, &it["raw"], &it["created_at"])),
        );
        Ok(thread)
    }

    fn post(
        &self,
        client: &mut Client,
        thread: &str,
        body: &str,
    ) -> Result<Option<Author>, FailedRequest> {
        let request = json!({ "topic_id": number(&thread.into()), "raw": body });
        let answer =
            client.send(Method::POST, "/posts.json", &request).map_err(|mut problem| {
                // The reason comes in the forum's language, so it cannot be told from the others.
                if problem.cause == RequestFault::Refused(StatusCode::UNPROCESSABLE_ENTITY) {
                    problem.message += "; check that the account has trust level 1 or higher";
                }
                problem
            })?;
        Ok(author(&answer.json))
    }

    fn edit(&self, client: &mut Client, post: &str, body: &str) -> Result<(), FailedRequest> {
        let request = json!({ "post": { "raw": body } });
        client.send(Method::PUT, &format!("/posts/{post}.json"), &request).map(drop)
    }
}

fn author(post: &Value) -> Option<Author> {
    post["username"].as_str().map(|login| Author::new("", login))
}
