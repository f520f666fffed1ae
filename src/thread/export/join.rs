//! Joins the pieces of each thread. The result is the same in whatever order they arrive.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    hash::{DefaultHasher, Hash, Hasher},
    time::SystemTime,
};

use super::record::Place;
use crate::thread::{Forum, Post, State, Thread};

/// What one record says of a thread.
#[derive(Debug, Default)]
pub(crate) struct Piece {
    /// What is empty here is unknown. An address that starts with `/` lies under `site`.
    pub(crate) thread: Thread,
    /// What `thread.id` is unique within: a repository, or a forum's address. Empty if unknown.
    pub(crate) site: String,
    /// When the thread was as this says.
    pub(crate) as_of: Option<SystemTime>,
    /// How many replies the forum says that it has.
    pub(crate) replies: Option<u64>,
    /// Whether the thread was deleted or is not public.
    pub(crate) is_withdrawn: bool,
    /// The id of a post that was deleted or is not public.
    pub(crate) withdrawn_post: Option<String>,
    /// The id or address of the post that is marked as the answer.
    pub(crate) accepted_post: Option<String>,
    /// Whether it was closed as not planned, or as a duplicate.
    pub(crate) is_dropped: bool,
}

impl Piece {
    /// Readies it for joining. `digest` gives what to keep with each post, and may take its body.
    pub(crate) fn keep<T>(self, place: &Place, mut digest: impl FnMut(&mut Post) -> T) -> Part<T> {
        let Thread { forum, repository, id, url, title, state, locked, labels, created, posts } =
            self.thread;
        let opens = posts.iter().any(|post| post.is_opening);
        let version = |mut post: Post| {
            let hash = hash(&post);
            let rank = (post.edited.or(post.created), !post.is_html, post.author.id.len(), hash);
            // Without a forum's ids, nothing says that one text replaces another.
            let key = if forum == Forum::Other { format!("{hash:x}") } else { post.id.clone() };
            let kept = digest(&mut post);
            (key, Some(Box::new(Version { rank, post, kept })))
        };
        let withdrawn = self.withdrawn_post.map(|id| (id, None));
        let posts = Posts::of(posts.into_iter().map(version).chain(withdrawn).collect());
        let facts = ThreadFacts {
            repository,
            url: url.map(|url| (self.as_of, url)),
            title: (!title.is_empty()).then_some((self.as_of, title)),
            status: state.map(|state| (self.as_of, state, locked, self.is_dropped)),
            accepted_post: self.accepted_post.map(|post| (self.as_of, post)),
            labels: (state.is_some() || !labels.is_empty()).then_some((self.as_of, labels)),
            replies: self.replies.map(|replies| (self.as_of, replies)),
            created,
            is_withdrawn: self.is_withdrawn,
            source: (!opens, place.clone()),
            posts,
        };
        Part { key: ThreadKey { forum, site: self.site, id }, facts: Box::new(facts) }
    }
}

pub(super) fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A [`Piece`] that is ready for joining.
pub(crate) struct Part<T> {
    key: ThreadKey,
    facts: Box<ThreadFacts<T>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ThreadKey {
    forum: Forum,
    site: String,
    id: String,
}

type AsOf = Option<SystemTime>;

/// Each fact that can change leads with its date, so that the greatest is the newest.
struct ThreadFacts<T> {
    repository: Option<String>,
    url: Option<(AsOf, String)>,
    title: Option<(AsOf, String)>,
    /// With whether it is locked, and whether it was dropped.
    status: Option<(AsOf, State, bool, bool)>,
    accepted_post: Option<(AsOf, String)>,
    labels: Option<(AsOf, Vec<String>)>,
    replies: Option<(AsOf, u64)>,
    created: Option<SystemTime>,
    is_withdrawn: bool,
    /// The least is the first record that holds the opening post.
    source: (bool, Place),
    posts: Posts<T>,
}

/// Versions of posts, each with the id of its post. `None` says that the post was withdrawn.
///
/// Most threads have a few, for which a map would take several times the room.
struct Posts<T> {
    versions: Vec<(String, Option<Box<Version<T>>>)>,
    /// How many there were when the beaten ones were last dropped.
    settled: usize,
}

impl<T> Posts<T> {
    fn of(versions: Vec<(String, Option<Box<Version<T>>>)>) -> Self {
        Self { settled: versions.len(), versions }
    }

    fn merge(&mut self, other: Self) {
        self.versions.extend(other.versions);
        if self.versions.len() > 2 * self.settled {
            self.settle();
        }
    }

    /// Keeps the best version of each post. A withdrawal beats them all.
    fn settle(&mut self) {
        let rank = |version: &Option<Box<Version<T>>>| version.as_ref().map(|it| Reverse(it.rank));
        self.versions.sort_by(|one, other| (&one.0, rank(&one.1)).cmp(&(&other.0, rank(&other.1))));
        self.versions.dedup_by(|beaten, best| beaten.0 == best.0);
        self.settled = self.versions.len();
    }
}

struct Version<T> {
    /// Newer beats older, typed text beats HTML, and the hash settles the rest.
    rank: (AsOf, bool, usize, u64),
    post: Post,
    kept: T,
}

impl<T> ThreadFacts<T> {
    fn merge(&mut self, other: Self) {
        fn keep_greater<V: Ord>(ours: &mut V, theirs: V) {
            if theirs > *ours {
                *ours = theirs;
            }
        }
        keep_greater(&mut self.repository, other.repository);
        keep_greater(&mut self.url, other.url);
        keep_greater(&mut self.title, other.title);
        keep_greater(&mut self.status, other.status);
        keep_greater(&mut self.accepted_post, other.accepted_post);
        keep_greater(&mut self.labels, other.labels);
        keep_greater(&mut self.replies, other.replies);
        keep_greater(&mut self.created, other.created);
        self.is_withdrawn |= other.is_withdrawn;
        if other.source < self.source {
            self.source = other.source;
        }
        self.posts.merge(other.posts);
    }

    fn into_thread(mut self, key: ThreadKey) -> Joined<T> {
        let absolute = |url: String| match (url.starts_with('/'), key.forum) {
            (true, Forum::Flarum | Forum::Discourse) => {
                (!key.site.is_empty()).then(|| format!("{}{url}", key.site))
            }
            _ => Some(url),
        };
        self.posts.settle();
        let mut versions: Vec<_> =
            self.posts.versions.into_iter().filter_map(|(_, it)| it).collect();
        // Ids are numbers, so the shorter is the older.
        versions.sort_by_cached_key(|version| {
            let Post { is_opening, created, id, .. } = &version.post;
            (!is_opening, *created, id.len(), id.clone())
        });
        let accepted = self.accepted_post.and_then(|(_, name)| {
            let is_named = |post: &Post| post.id == name || post.url.as_ref() == Some(&name);
            versions.iter().position(|version| is_named(&version.post))
        });
        let mut posts = Vec::with_capacity(versions.len());
        let mut kept = Vec::with_capacity(versions.len());
        for version in versions {
            posts.push(Post { url: version.post.url.and_then(absolute), ..version.post });
            kept.push(version.kept);
        }
        let thread = Thread {
            forum: key.forum,
            repository: self.repository,
            url: self.url.and_then(|(_, url)| absolute(url)),
            id: key.id,
            title: self.title.unwrap_or_default().1,
            state: self.status.map(|(_, state, ..)| state),
            locked: self.status.is_some_and(|(_, _, locked, _)| locked),
            labels: self.labels.unwrap_or_default().1,
            created: self.created.or(posts.first().and_then(|post| post.created)),
            posts,
        };
        Joined {
            thread,
            kept,
            accepted,
            is_dropped: self.status.is_some_and(|(.., is_dropped)| is_dropped),
            replies: self.replies.map(|(_, n)| n),
            source: self.source.1,
        }
    }
}

/// A whole thread, as far as the export has it.
pub(crate) struct Joined<T> {
    pub(crate) thread: Thread,
    /// What was kept with each of its posts.
    pub(crate) kept: Vec<T>,
    /// The place of the post that is marked as the answer.
    pub(crate) accepted: Option<usize>,
    /// Whether it was closed as not planned, or as a duplicate.
    pub(crate) is_dropped: bool,
    /// How many replies the forum says that it has.
    pub(crate) replies: Option<u64>,
    pub(crate) source: Place,
}

/// The threads seen so far.
pub(crate) struct Joiner<T>(BTreeMap<ThreadKey, Box<ThreadFacts<T>>>);

impl<T> Default for Joiner<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Joiner<T> {
    pub(crate) fn add(&mut self, Part { key, facts }: Part<T>) {
        match self.0.entry(key) {
            Entry::Vacant(entry) => drop(entry.insert(facts)),
            Entry::Occupied(entry) => entry.into_mut().merge(*facts),
        }
    }

    /// The threads, oldest first. `base_url` is the site of forum threads that name none.
    #[expect(clippy::vec_box, reason = "each box reuses the memory of the facts that it replaces")]
    pub(crate) fn finish(mut self, base_url: Option<&str>) -> Vec<Box<Joined<T>>> {
        for forum in [Forum::Flarum, Forum::Discourse] {
            self.supply_site(forum, base_url);
        }
        let public = self.0.into_iter().filter(|(_, facts)| !facts.is_withdrawn);
        let mut threads: Vec<_> =
            public.map(|(key, facts)| Box::new(facts.into_thread(key))).collect();
        threads.sort_by(|one, other| {
            (one.thread.created, &one.source).cmp(&(other.thread.created, &other.source))
        });
        threads
    }

    /// Only some of a forum's answers name it, and the rest belong to the same one.
    fn supply_site(&mut self, forum: Forum, base_url: Option<&str>) {
        let named = self.0.keys().filter(|key| key.forum == forum && !key.site.is_empty());
        let sites: BTreeSet<&str> = named.map(|key| key.site.as_str()).collect();
        let only = sites.first().copied().filter(|_| sites.len() == 1);
        let Some(site) = only.or(base_url).map(|site| site.trim_end_matches('/').to_owned()) else {
            return;
        };
        let is_nameless = |key: &ThreadKey, _: &mut _| key.forum == forum && key.site.is_empty();
        for (key, facts) in self.0.extract_if(.., is_nameless).collect::<Vec<_>>() {
            self.add(Part { key: ThreadKey { site: site.clone(), ..key }, facts });
        }
    }
}
