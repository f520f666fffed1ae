//! Tells a record's shape from its keys, and reads it as pieces of threads.

mod address;
mod discourse;
mod event;
mod field;
mod flarum;
mod issue;
mod item;

use serde_json::Value;

use self::field::take_list;
pub(crate) use self::item::ExportItem;
#[cfg(feature = "cli")]
pub(crate) use self::item::Skip;
use super::{join::Piece, record::Content};
use crate::{
    input::encoding::text_of,
    thread::{Forum, Post, Thread},
};

/// Keys under which search results and home-made exports keep their records.
const WRAPPERS: [&str; 7] = ["items", "issues", "posts", "threads", "records", "results", "data"];

/// Reads one record.
pub(crate) fn items(content: Content) -> Vec<ExportItem> {
    match content {
        Content::Json(text) => match serde_json::from_str(&text_of(&text)) {
            Ok(value) => object(value),
            Err(error) => {
                let problem = format!("this record is not valid JSON ({error} of the record)");
                vec![ExportItem::Bad(problem)]
            }
        },
        Content::Row(cells) => issue::read(Value::Object(cells), None),
        Content::Document { name, bytes, .. } => {
            vec![document(&name, text_of(&bytes).into()).into()]
        }
    }
}

/// A file that is one post.
pub(crate) fn document(name: &str, body: String) -> Piece {
    let mut thread = Thread::new(Forum::Other, name);
    thread.title = name.into();
    thread.posts.push(Post::opening(body));
    Piece { thread, ..Piece::default() }
}

fn object(mut record: Value) -> Vec<ExportItem> {
    let has = |key: &str| record.get(key).is_some();
    if event::is_event(&record) {
        event::read(record)
    } else if has("body") {
        issue::read(record, None)
    } else if flarum::is_page(&record) {
        flarum::page(record)
    } else if discourse::is_answer(&record) {
        discourse::answer(record)
    } else if let Some(key) = WRAPPERS.into_iter().find(|key| record[key].is_array()) {
        take_list(&mut record, key).into_iter().flat_map(object).collect()
    } else {
        vec![ExportItem::Bad(unknown_shape(&record).into())]
    }
}

fn unknown_shape(record: &Value) -> &'static str {
    let has = |key: &str| record.get(key).is_some();
    if has("errors") || (has("message") && has("documentation_url")) {
        "this is the forum's error message, not a page of posts; export that page again"
    } else if has("title") {
        "this record has no `body`; add that field to the export"
    } else {
        "this record is of no known shape: it is not from GitHub, Flarum or Discourse, and has no `body`"
    }
}
