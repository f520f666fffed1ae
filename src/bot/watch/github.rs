//! GitHub's REST API for issues.

use std::time::SystemTime;

use serde_json::{Value, json};
use ureq::http::Method;

use super::{
    api::{Api, ListedThread, each_page, is_after, join, list, number},
    config::BotConfig,
    http::Client,
    problem::FailedRequest,
};
use crate::thread::{Author, Thread};

pub(super) struct GitHub;

fn issues(client: &Client) -> String {
    format!("/repos/{}/issues", client.config.repository)
}

impl Api for GitHub {
    fn credentials(&self, _: &BotConfig, token: &str) -> Vec<(&'static str, String)> {
        vec![("authorization", format!("Bearer {token}"))]
    }

    fn threads_since(
        &self,
        client: &mut Client,
        since: SystemTime,
    ) -> Result<Vec<ListedThread>, FailedRequest> {
        // With `since` in the query, each poll would ask for a new address, which has no ETag yet.
        let query = "state=all&sort=created&direction=desc&per_page=100";
        let mut listed = Vec::new();
        each_page(format!("{}?{query}", issues(client)), |path| {
            let answer = client.get(&path)?;
            let (young, old): (Vec<_>, Vec<_>) =
                list(&answer.json, "")?.iter().partition(|it| is_after(&it["created_at"], since));
            let issues = young.into_iter().filter(|it| it.get("pull_request").is_none());
            listed.extend(issues.filter_map(|issue| {
                Some(ListedThread {
                    id: number(&issue["number"])?.to_string(),
                    entry: issue.clone(),
                })
            }));
            Ok(answer.next.filter(|_| old.is_empty()))
        })?;
        Ok(listed)
    }

    fn thread(&self, client: &mut Client, id: &str) -> Result<Thread, FailedRequest> {
        let issue = client.get(&format!("{}/{id}", issues(client)))?.json;
        with_comments(client, id, issue)
    }

    fn listed_thread(
        &self,
        client: &mut Client,
        listed: &ListedThread,
    ) -> Result<Thread, FailedRequest> {
        if listed.entry["comments"] == 0 {
            return join(std::slice::from_ref(&listed.entry), client.config);
        }
        with_comments(client, &listed.id, listed.entry.clone())
    }

    fn post(
        &self,
        client: &mut Client,
        thread: &str,
        body: &str,
    ) -> Result<Option<Author>, FailedRequest> {
        let path = format!("{}/{thread}/comments", issues(client));
        let comment = client.send(Method::POST, &path, &json!({ "body": body }))?.json;
        Ok(comment["user"]["login"].as_str().map(|login| Author::new("", login)))
    }

    fn edit(&self, client: &mut Client, post: &str, body: &str) -> Result<(), FailedRequest> {
        let path = format!("{}/comments/{post}", issues(client));
        client.send(Method::PATCH, &path, &json!({ "body": body })).map(drop)
    }
}

fn with_comments(client: &mut Client, id: &str, issue: Value) -> Result<Thread, FailedRequest> {
    let count = number(&issue["comments"]);
    let mut answers = vec![issue];
    each_page(format!("{}/{id}/comments?per_page=100", issues(client)), |path| {
        let answer = client.get_page(&path, count)?;
        answers.extend_from_slice(list(&answer.json, "")?);
        Ok(answer.next)
    })?;
    join(&answers, client.config)
}
