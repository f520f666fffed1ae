//! Records with a `body`: GitHub's issues and comments in the spelling of its REST API or of
//! `gh issue list`, and the rows of any export that borrows their field names.

use serde_json::{Value, json};

use super::{
    address::Address,
    field::{date, first, names, take, text},
    item::{ExportItem, Skip},
};
use crate::thread::{
    Author, Forum, Post, State, Thread,
    export::join::{Piece, hash},
};

const CREATED: [&str; 4] = ["created_at", "createdAt", "created", "date"];
const UPDATED: [&str; 3] = ["updated_at", "updatedAt", "updated"];
const STATE: [&str; 2] = ["state", "status"];
const URL: [&str; 3] = ["html_url", "url", "link"];

/// Reads an issue with any comments inside it, or a comment alone. An event names the `repository`.
pub(super) fn read(mut record: Value, repository: Option<&str>) -> Vec<ExportItem> {
    let address = Address::of(&record, repository);
    if address.as_ref().is_some_and(|address| address.is_pull) || record["pull_request"].is_object()
    {
        return vec![ExportItem::Skipped(Skip::PullRequest)];
    }
    let mut piece = match &address {
        Some(address) => address.piece(),
        None => elsewhere(&record),
    };
    let is_comment = address.is_some()
        && (!first(&record, &["issue_url"]).is_null()
            || text(first(&record, &URL)).contains("#issuecomment-"));
    let mut items = Vec::from_iter(flaw(&record));
    if is_comment {
        items.push(comment(record, piece));
        return items;
    }

    let comments = match take(&mut record, "comments") {
        Value::Array(comments) => {
            piece.replies = Some(comments.len() as u64);
            comments
        }
        count => {
            piece.replies = text(&count).trim_end_matches(".0").parse().ok();
            Vec::new()
        }
    };
    let dates = [first(&record, &UPDATED), first(&record, &["closed_at", "closedAt"])];
    let comment_dates = comments.iter().map(|comment| first(comment, &CREATED));
    let created = date(first(&record, &CREATED));
    piece.as_of = dates.into_iter().chain(comment_dates).filter_map(date).max().or(created);
    for (position, reply) in comments.into_iter().enumerate() {
        // A home-made export may give a reply as bare text, with only its position to order it by.
        let mut reply = if reply.is_object() { reply } else { json!({ "body": reply }) };
        if reply["id"].is_null() {
            reply["id"] = (position + 1).into();
        }
        let thread = piece.thread.clone();
        let bare =
            Piece { thread, site: piece.site.clone(), replies: piece.replies, ..Piece::default() };
        items.push(comment(reply, bare));
    }

    let thread = &mut piece.thread;
    thread.title = text(&record["title"]);
    thread.state = state(first(&record, &STATE));
    thread.locked = record["locked"] == true;
    thread.labels = names(&record["labels"]);
    thread.created = created;
    let reason = text(first(&record, &["state_reason", "stateReason"])).to_lowercase();
    piece.is_dropped = matches!(&*reason, "not_planned" | "duplicate");
    let opening =
        post(record).map(|post| Post { is_opening: true, url: thread.url.clone(), ..post });
    items.push(with_post(piece, opening));
    items
}

/// A comment on the thread of `piece`.
pub(super) fn comment(record: Value, mut piece: Piece) -> ExportItem {
    // The two APIs give a comment different ids, and agree only in its address.
    let url = text(first(&record, &URL));
    let id = match url.rsplit_once("#issuecomment-") {
        Some((_, id)) => id.to_owned(),
        None if record["id"].is_null() => format!("{:x}", hash(&record)),
        None => text(&record["id"]),
    };
    if record["isMinimized"] == true
        && matches!(&*text(&record["minimizedReason"]).to_lowercase(), "spam" | "abuse")
    {
        piece.withdrawn_post = Some(id);
        return piece.into();
    }
    piece.accepted_post = (record["isAnswer"] == true).then(|| id.clone());
    let url = (!url.is_empty()).then_some(url);
    with_post(piece, post(record).map(|post| Post { id, url, ..post }))
}

fn with_post(mut piece: Piece, post: Option<Post>) -> ExportItem {
    let Some(post) = post else {
        return ExportItem::Bad("a post here has no text as `body`".into());
    };
    piece.thread.posts.push(post);
    piece.into()
}

fn post(mut record: Value) -> Option<Post> {
    let body = match record.get_mut("body")?.take() {
        Value::String(body) => body,
        Value::Null => String::new(),
        _ => return None,
    };
    let user = first(&record, &["user", "author"]);
    // `gh` takes an author with no id for an app, so a deleted account is the bot named `app/`.
    let user = if user["login"] == "app/" { &Value::Null } else { user };
    let mut author = Author::new(text(&user["id"]), text(user.get("login").unwrap_or(user)));
    author.is_bot |= user["type"] == "Bot" || user["is_bot"] == true;
    let association = first(&record, &["author_association", "authorAssociation"]).as_str();
    author.is_maintainer = matches!(association, Some("OWNER" | "MEMBER" | "COLLABORATOR"));
    let created = date(first(&record, &CREATED));
    let edited = date(first(&record, &UPDATED)).filter(|edited| Some(*edited) > created);
    Some(Post { author, created, edited, body, ..Post::default() })
}

/// The thread of a record that has no GitHub address.
fn elsewhere(record: &Value) -> Piece {
    let mut thread = Thread::new(Forum::Other, text(first(record, &["number", "id"])));
    thread.url = Some(text(first(record, &URL))).filter(|url| !url.is_empty());
    let repository = first(record, &["repository", "repo"]);
    let repository = text(repository.get("nameWithOwner").unwrap_or(repository));
    // Two exports may well both count from 1, so a bare number needs its title beside it.
    let site = match &thread.url {
        Some(url) => url.clone(),
        None if thread.id.is_empty() => format!("{:x}", hash(record)),
        None => format!("{repository} {}", text(&record["title"])),
    };
    thread.repository = (!repository.is_empty()).then_some(repository);
    Piece { thread, site, ..Piece::default() }
}

fn state(value: &Value) -> Option<State> {
    match text(value).to_lowercase().as_str() {
        "open" | "opened" | "reopened" | "new" => Some(State::Open),
        "closed" | "resolved" | "solved" | "done" => Some(State::Closed),
        _ => None,
    }
}

/// Names a date or state that cannot be read, since a filter would pass over it in silence.
fn flaw(record: &Value) -> Option<ExportItem> {
    let (created, status) = (first(record, &CREATED), first(record, &STATE));
    let part = if !created.is_null() && date(created).is_none() {
        "date; write dates as 2024-07-19"
    } else if !status.is_null() && state(status).is_none() {
        "state; write it as open or closed"
    } else {
        return None;
    };
    Some(ExportItem::Bad(format!("this record counts, but not its {part}")))
}
