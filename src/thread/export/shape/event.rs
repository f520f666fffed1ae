//! GitHub's events, as webhooks and GH Archive give them.

use serde_json::Value;

use super::{
    field::{first, take, text},
    issue,
    item::{ExportItem, Skip},
};

pub(super) fn is_event(record: &Value) -> bool {
    let is_archived = record["type"].as_str().is_some_and(|kind| kind.ends_with("Event"));
    let is_webhook = record["sender"].is_object() || record["zen"].is_string();
    is_archived || is_webhook || (record["issue"].is_object() && record.get("body").is_none())
}

/// An event repeats its issue as that then stood, and may bring a comment.
pub(super) fn read(mut record: Value) -> Vec<ExportItem> {
    let kind = text(&record["type"]);
    let repository = first(&record, &["repo", "repository"]);
    let repository =
        Some(text(first(repository, &["full_name", "name"]))).filter(|name| !name.is_empty());
    let mut payload = if kind.is_empty() { record } else { take(&mut record, "payload") };
    let is_about_issue = matches!(&*kind, "" | "IssuesEvent" | "IssueCommentEvent");
    if !is_about_issue || payload["issue"].is_null() && kind.is_empty() {
        let is_pull = payload.get("pull_request").is_some();
        return vec![ExportItem::Skipped(if is_pull {
            Skip::PullRequest
        } else {
            Skip::OtherEvent
        })];
    }
    if payload["issue"].get("body").is_none() {
        let problem = "this event lacks the issue's text, as GH Archive does before 2015";
        return vec![ExportItem::Bad(problem.into())];
    }

    let mut items = issue::read(take(&mut payload, "issue"), repository.as_deref());
    let mut piece = match items.pop() {
        Some(ExportItem::Piece(piece)) => piece,
        other => return Vec::from_iter(other),
    };
    let is_deleted = payload["action"] == "deleted";
    let comment = take(&mut payload, "comment");
    let mut item = if comment.is_null() {
        piece.is_withdrawn = is_deleted;
        ExportItem::Piece(piece)
    } else {
        issue::comment(comment, *piece)
    };
    if let ExportItem::Piece(piece) = &mut item
        && is_deleted
    {
        let comment = piece.thread.posts.pop_if(|post| !post.is_opening);
        piece.withdrawn_post = comment.map(|post| post.id);
    }
    items.push(item);
    items
}
