//! Flarum's JSON:API.

use std::time::SystemTime;

use serde_json::{Value, json};
use ureq::http::Method;

use super::{
    api::{Api, ListedThread, each_page, is_after, join, list, number, unlisted_reply},
    config::BotConfig,
    http::Client,
    problem::FailedRequest,
};
use crate::thread::{Author, Thread};

pub(super) struct Flarum;

impl Api for Flarum {
    fn credentials(&self, config: &BotConfig, token: &str) -> Vec<(&'static str, String)> {
        vec![("authorization", format!("Token {token}; userId={}", config.policy.account.id))]
    }

    fn threads_since(
        &self,
        client: &mut Client,
        since: SystemTime,
    ) -> Result<Vec<ListedThread>, FailedRequest> {
        let mut listed = Vec::new();
        each_page(0, |offset| {
            let page = get_page(client, "/api/discussions?sort=-createdAt", offset)?;
            let is_young = |it: &&Value| is_after(&it["attributes"]["createdAt"], since);
            let discussions = list(&page, "/data")?;
            let young = discussions.iter().filter(is_young);
            listed.extend(young.filter_map(|it| number(&it["id"])).map(ListedThread::by_id));
            Ok(next_offset(&page, offset).filter(|_| discussions.last().filter(is_young).is_some()))
        })?;
        Ok(listed)
    }

    fn thread(&self, client: &mut Client, id: &str) -> Result<Thread, FailedRequest> {
        // This answer has the state and the tags, but the text of only some posts.
        let discussion = client.get(&format!("/api/discussions/{id}"))?.json;
        let included = list(&discussion, "/included").unwrap_or_default();
        let tags: Vec<_> = included.iter().filter(|it| it["type"] == "tags").collect();
        let mut answers = vec![json!({ "data": discussion["data"], "included": tags })];

        let config = client.config;
        let mut hidden_replies = Vec::new();
        let path = format!("/api/posts?filter%5Bdiscussion%5D={id}&sort=createdAt");
        each_page(0, |offset| {
            let page = get_page(client, &path, offset)?;
            let mut posts: Vec<_> = list(&page, "/data")?.iter().collect();
            posts.retain(|post| post["attributes"]["renderFailed"] != true);
            let own = posts.iter().filter(|post| author(post).is_same(&config.policy.account));
            let hidden = own.map(|post| &post["attributes"]).filter(|it| it["isHidden"] == true);
            hidden_replies.extend(
                hidden.map(|it| unlisted_reply(config, &it["contentHtml"], &it["createdAt"])),
            );
            if !posts.is_empty() {
                answers.push(json!({ "data": posts, "included": page["included"] }));
            }
            Ok(next_offset(&page, offset))
        })?;
        let mut thread = join(&answers, config)?;
        thread.posts.extend(hidden_replies);
        Ok(thread)
    }

    fn post(
        &self,
        client: &mut Client,
        thread: &str,
        body: &str,
    ) -> Result<Option<Author>, FailedRequest> {
        let request = json!({ "data": {
            "type": "posts",
            "attributes": { "content": body },
            "relationships": { "discussion": { "data": { "type": "discussions", "id": thread } } },
        } });
        let answer = client.send(Method::POST, "/api/posts", &request)?.json;
        Ok(Some(author(&answer["data"])).filter(|author| !author.id.is_empty()))
    }

    fn edit(&self, client: &mut Client, post: &str, body: &str) -> Result<(), FailedRequest> {
        let request =
            json!({ "data": { "type": "posts", "id": post, "attributes": { "content": body } } });
        client.send(Method::PATCH, &format!("/api/posts/{post}"), &request).map(drop)
    }
}

fn get_page(client: &mut Client, path: &str, offset: usize) -> Result<Value, FailedRequest> {
    Ok(client.get(&format!("{path}&page%5Blimit%5D=50&page%5Boffset%5D={offset}"))?.json)
}

/// The link itself is not followed: behind a proxy it can name another host.
fn next_offset(page: &Value, offset: usize) -> Option<usize> {
    let length = page["data"].as_array()?.len();
    (length > 0 && page["links"]["next"].is_string()).then_some(offset + length)
}

fn author(post: &Value) -> Author {
    Author::new(post["relationships"]["user"]["data"]["id"].as_str().unwrap_or_default(), "")
}
