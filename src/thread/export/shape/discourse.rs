//! Discourse's answers: the latest posts, a topic, or one post.

use serde_json::Value;

use super::{
    field::{date, names, take, take_body, take_list, text},
    item::{ExportItem, Skip},
};
use crate::thread::{Author, Forum, Post, State, Thread, export::join::Piece};

const NOTICE: &str = "3";
const WHISPER: &str = "4";

pub(super) fn is_answer(record: &Value) -> bool {
    let is_post = |record: &Value| record["post_number"].is_number();
    record["latest_posts"].is_array()
        || record["post_stream"].is_object()
        || is_post(record)
        || is_post(&record["post"])
}

pub(super) fn answer(mut record: Value) -> Vec<ExportItem> {
    if record["post_number"].is_number() {
        return vec![post(record)];
    }
    let mut posts = take_list(&mut take(&mut record, "post_stream"), "posts");
    posts.extend(["latest_posts", "post"].iter().flat_map(|key| take_list(&mut record, key)));
    let topic = record["title"].is_string().then(|| topic(&record, &posts).into());
    topic.into_iter().chain(posts.into_iter().map(post)).collect()
}

fn piece(topic_id: String, title: &Value, archetype: &Value) -> Piece {
    let mut thread = Thread::new(Forum::Discourse, topic_id);
    thread.url = Some(format!("/t/{}", thread.id));
    thread.title = text(title);
    Piece { thread, is_withdrawn: archetype == "private_message", ..Piece::default() }
}

fn topic(record: &Value, posts: &[Value]) -> Piece {
    let mut piece = piece(text(&record["id"]), &record["title"], &record["archetype"]);
    let thread = &mut piece.thread;
    thread.locked = record["closed"] == true || record["archived"] == true;
    let is_closed = thread.locked || record["accepted_answer"].is_object();
    thread.state = Some(if is_closed { State::Closed } else { State::Open });
    thread.labels = names(&record["tags"]);
    thread.created = date(&record["created_at"]);
    let accepted = record["accepted_answer"]["post_number"].as_u64();
    piece.accepted_post = accepted.map(|number| format!("/t/{}/{number}", thread.id));
    let dates = posts.iter().map(|post| &post["created_at"]).chain([&record["last_posted_at"]]);
    piece.as_of = dates.filter_map(date).max();
    // The count takes in notices, so it says something only where posts are missing.
    let stated = record["posts_count"].as_u64().filter(|stated| *stated > posts.len() as u64);
    piece.replies = stated.map(|posts| posts - 1);
    piece
}

fn post(mut record: Value) -> ExportItem {
    let kind = text(&record["post_type"]);
    let (id, topic_id) = (text(&record["id"]), text(&record["topic_id"]));
    if id.is_empty() || topic_id.is_empty() {
        return ExportItem::Bad(
            "a post here lacks its `id` or `topic_id`; keep them in the export".into(),
        );
    }
    let mut piece = piece(topic_id, &record["topic_title"], &record["topic_archetype"]);
    piece.as_of = date(&record["created_at"]);
    if record["topic_accepted_answer"] == true {
        piece.thread.state = Some(State::Closed);
    }
    if record["accepted_answer"] == true {
        piece.thread.state = Some(State::Closed);
        piece.accepted_post = Some(id.clone());
    }
    if kind == WHISPER || record["hidden"] == true || record["deleted_at"].is_string() {
        piece.withdrawn_post = Some(id);
        return piece.into();
    }
    if kind == NOTICE {
        return ExportItem::Skipped(Skip::Notice);
    }
    let Some((body, is_html)) = take_body(&mut record, "raw", "cooked") else {
        return ExportItem::Bad(format!(
            "post {id} has neither `raw` nor `cooked`; export one of them"
        ));
    };

    let mut author = Author::new(text(&record["user_id"]), text(&record["username"]));
    // The forum's own accounts have ids below zero.
    author.is_bot |= author.id.starts_with('-');
    author.is_maintainer = ["staff", "admin", "moderator"].iter().any(|key| record[key] == true);
    let number = text(&record["post_number"]);
    piece.thread.posts.push(Post {
        id,
        url: Some(format!("/t/{}/{number}", piece.thread.id)),
        is_opening: number == "1",
        author,
        created: piece.as_of,
        edited: date(&record["updated_at"]).filter(|edited| Some(*edited) > piece.as_of),
        body,
        is_html,
    });
    piece.into()
}
