//! Flarum's JSON:API pages of posts or discussions.

use std::collections::HashMap;

use serde_json::Value;

use super::{
    field::{date, first, list, take, take_body, take_list, text},
    item::{ExportItem, Skip},
};
use crate::thread::{Author, Forum, Post, State, Thread, export::join::Piece};

/// The ids of the groups Admin and Mod in every Flarum.
const STAFF_GROUPS: [&str; 2] = ["1", "4"];
/// Tags and groups are looked up again for each post.
const MAX_RELATED: usize = 16;

pub(super) fn is_page(record: &Value) -> bool {
    let resource = record["data"].get(0).unwrap_or(&record["data"]);
    resource["attributes"].is_object() && matches!(kind(resource), "posts" | "discussions")
}

pub(super) fn page(mut record: Value) -> Vec<ExportItem> {
    let link = text(first(&record["links"], &["first", "next", "prev"]));
    let site = link.split('?').next().and_then(|link| link.rsplit_once("/api/")).unzip().0;
    let mut resources = take_list(&mut record, "data");
    let listed = resources.len();
    resources.extend(take_list(&mut record, "included"));
    let bodies: Vec<_> = resources.iter_mut().map(take_post_body).collect();

    let page = ApiPage::new(site.unwrap_or_default(), &resources);
    let item = |(index, (resource, body))| match kind(resource) {
        "discussions" if index < listed => Some(page.discussion(&text(&resource["id"])).into()),
        "posts" => Some(page.post(resource, body)),
        _ => None,
    };
    resources.iter().zip(bodies).enumerate().filter_map(item).collect()
}

fn take_post_body(resource: &mut Value) -> Option<(String, bool)> {
    let attributes = resource.get_mut("attributes")?;
    if attributes["renderFailed"] == true {
        take(attributes, "contentHtml");
    }
    take_body(attributes, "content", "contentHtml")
}

fn kind(resource: &Value) -> &str {
    resource["type"].as_str().unwrap_or_default()
}

/// The ids that a relationship names, whether it is to one resource or to many.
fn related<'a>(resource: &'a Value, name: &str) -> impl Iterator<Item = String> + use<'a> {
    let data = &resource["relationships"][name]["data"];
    list(data).iter().chain(data.is_object().then_some(data)).map(|link| text(&link["id"]))
}

struct ApiPage<'a> {
    site: &'a str,
    /// Ids repeat between types.
    by_type_and_id: HashMap<(&'a str, String), &'a Value>,
    /// A post that a discussion includes does not name that discussion.
    discussion_of_post: HashMap<String, String>,
}

impl<'a> ApiPage<'a> {
    fn new(site: &'a str, resources: &'a [Value]) -> Self {
        let mut page =
            Self { site, by_type_and_id: HashMap::new(), discussion_of_post: HashMap::new() };
        for resource in resources {
            let id = text(&resource["id"]);
            for name in ["firstPost", "lastPost", "mostRelevantPost", "bestAnswerPost", "posts"] {
                let posts = related(resource, name).filter(|_| kind(resource) == "discussions");
                page.discussion_of_post.extend(posts.map(|post| (post, id.clone())));
            }
            page.by_type_and_id.entry((kind(resource), id)).or_insert(resource);
        }
        page
    }

    fn find(&self, kind: &'a str, id: String) -> &'a Value {
        self.by_type_and_id.get(&(kind, id)).copied().unwrap_or(&Value::Null)
    }

    fn discussion(&self, id: &str) -> Piece {
        let resource = self.find("discussions", id.into());
        let attributes = &resource["attributes"];
        let mut thread = Thread::new(Forum::Flarum, id);
        thread.url = Some(format!("/d/{id}"));
        thread.title = text(&attributes["title"]);
        thread.created = date(&attributes["createdAt"]);
        thread.locked = attributes["isLocked"] == true;
        // The extension for best answers gives either `true` or the post's id.
        let best = &attributes["hasBestAnswer"];
        let accepted_post = related(resource, "bestAnswerPost")
            .next()
            .or_else(|| best.is_u64().then(|| text(best)));
        let is_solved = *best == true || accepted_post.is_some();
        // Beside a post, a discussion shows little more than its title.
        let open = thread.created.map(|_| State::Open);
        thread.state = if thread.locked || is_solved { Some(State::Closed) } else { open };
        let tags = related(resource, "tags").take(MAX_RELATED).map(|id| self.find("tags", id));
        thread.labels = tags.map(|tag| text(&tag["attributes"]["name"])).collect();
        Piece {
            thread,
            site: self.site.into(),
            as_of: date(&attributes["lastPostedAt"]),
            replies: attributes["commentCount"].as_u64().map(|posts| posts.saturating_sub(1)),
            is_withdrawn: attributes["isHidden"] == true,
            accepted_post,
            ..Piece::default()
        }
    }

    fn post(&self, resource: &Value, body: Option<(String, bool)>) -> ExportItem {
        let (id, attributes) = (text(&resource["id"]), &resource["attributes"]);
        if attributes["contentType"].as_str().is_some_and(|kind| kind != "comment") {
            return ExportItem::Skipped(Skip::Notice);
        }
        let named = related(resource, "discussion").next();
        let Some(discussion) = named.as_ref().or(self.discussion_of_post.get(&id)) else {
            return ExportItem::Bad(format!("post {id} names no discussion; export /api/posts"));
        };
        let mut piece = self.discussion(discussion);
        if attributes["isHidden"] == true {
            piece.withdrawn_post = Some(id);
            return piece.into();
        }
        let Some((body, is_html)) = body else {
            return ExportItem::Bad(format!("the forum gave no text for post {id}; read it there"));
        };
        let number = text(&attributes["number"]);
        piece.thread.posts.push(Post {
            id,
            url: Some(format!("/d/{discussion}/{number}")),
            is_opening: number == "1",
            author: self.author(resource),
            created: date(&attributes["createdAt"]),
            edited: date(&attributes["editedAt"]),
            body,
            is_html,
        });
        piece.into()
    }

    fn author(&self, post: &Value) -> Author {
        // A first post's author is named only by its discussion.
        let from_discussion = || {
            let discussion = self.discussion_of_post.get(&text(&post["id"]))?;
            let discussion = self.find("discussions", discussion.clone());
            related(discussion, "user").next().filter(|_| post["attributes"]["number"] == 1)
        };
        let id = related(post, "user").next().or_else(from_discussion).unwrap_or_default();
        let user = self.find("users", id.clone());
        let mut author = Author::new(id, text(&user["attributes"]["username"]));
        author.is_maintainer =
            related(user, "groups").take(MAX_RELATED).any(|id| STAFF_GROUPS.contains(&&*id));
        author
    }
}
