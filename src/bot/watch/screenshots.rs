//! Fetches and recognises the pictures of a post. No request from here carries the token.

use std::{
    collections::{HashMap, HashSet},
    fmt::Display,
    sync::LazyLock,
};

use anyhow::Result;
use regex::Regex;
use ureq::http::{StatusCode, Uri};

use super::{
    config::{BotConfig, ForumName, is_web_address},
    http::BotLog,
    name_of, network,
};
use crate::{
    picture::{self, MAX_PICTURES, PictureRefusal},
    thread::Thread,
};

const MAX_REDIRECTS: usize = 3;
/// Where github.com keeps uploads, and where it redirects to.
const GITHUB_HOSTS: [&str; 4] = [
    "github.com",
    "user-images.githubusercontent.com",
    "private-user-images.githubusercontent.com",
    "github-production-user-asset-6210df.s3.amazonaws.com",
];

/// A picture in Markdown, BBCode or HTML. Discourse puts a link to the original around a small copy.
static LINK: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"!\[[^\]\n]*\]\(<?([^ )>\n]+)",
        r"\[img\]([^ \[\n]+)",
        r"\[upl-image-preview [^\]]*?url=([^ \]\n]+)",
        r#"<a class="lightbox" href="([^"]+)"[^>]*><img [^>]*>"#,
        r#"<img [^>]*?src="([^"]+)"[^>]*>"#,
    ];
    Regex::new(&forms.join("|")).expect("a test has used it")
});

pub(super) struct Screenshots<'a> {
    config: &'a BotConfig,
    log: BotLog,
    hosts: Vec<String>,
    /// By thread and address, the recognised text, or `None` if there will never be any.
    known: HashMap<String, HashMap<String, Option<String>>>,
}

/// The pictures of one thread, for one decision.
pub(super) struct Album<'a, 'b> {
    screenshots: &'b mut Screenshots<'a>,
    thread: &'b Thread,
    seen: HashSet<String>,
    /// Whether a picture was out of reach, and may not be next time.
    pub(super) is_incomplete: bool,
}

/// Why a picture was not read.
enum UnreadPicture {
    ForGood(String),
    ForNow(String),
}

impl<'a> Screenshots<'a> {
    /// `None` unless the configuration asks for them.
    pub(super) fn new(config: &'a BotConfig, log: BotLog) -> Result<Option<Self>> {
        let Some(mut hosts) = config.screenshot_hosts.clone() else { return Ok(None) };
        picture::find_tesseract()?;
        match config.url.parse::<Uri>()?.authority().map(|it| it.as_str()) {
            Some("api.github.com") => hosts.extend(GITHUB_HOSTS.map(Into::into)),
            own => hosts.extend(own.map(Into::into)),
        }
        Ok(Some(Self { config, log, hosts, known: HashMap::new() }))
    }

    pub(super) fn keep_only(&mut self, threads: &HashSet<String>) {
        self.known.retain(|id, _| threads.contains(id));
    }

    pub(super) fn of<'b>(&'b mut self, thread: &'b Thread) -> Album<'a, 'b> {
        Album { screenshots: self, thread, seen: HashSet::new(), is_incomplete: false }
    }

    fn recognize(&self, url: &str) -> Result<String, UnreadPicture> {
        let bytes = self.fetch(url)?;
        if !picture::is_picture(&bytes) {
            return Err(UnreadPicture::ForGood("this is no PNG, JPEG or WebP picture".into()));
        }
        picture::recognize(&bytes, None).map_err(|refusal| match refusal {
            PictureRefusal::NoTesseract => for_now(refusal),
            _ => UnreadPicture::ForGood(refusal.to_string()),
        })
    }

    fn fetch(&self, url: &str) -> Result<Vec<u8>, UnreadPicture> {
        let mut url = url.to_owned();
        for _ in 0..=MAX_REDIRECTS {
            self.check(&url)?;
            let agent = network::agent(self.config, &url).map_err(for_now)?;
            let answer = agent.get(&url).header("accept", "image/*").call().map_err(for_now)?;
            let location = answer.headers().get("location").and_then(|it| it.to_str().ok());
            match (answer.status(), location) {
                (status, Some(target)) if status.is_redirection() => url = resolved(target, &url),
                (StatusCode::OK, _) => {
                    return picture::read_bytes(answer.into_body().into_reader()).map_err(for_now);
                }
                (status, _) if matches!(status.as_u16(), 429 | 500..) => {
                    return Err(for_now(status));
                }
                (status, _) => return Err(UnreadPicture::ForGood(status.to_string())),
            }
        }
        Err(UnreadPicture::ForGood("it is redirected too often".into()))
    }

    fn check(&self, url: &str) -> Result<(), UnreadPicture> {
        let uri =
            url.parse::<Uri>().ok().filter(|_| is_web_address(url) && network::is_private(url));
        let Some(host) = uri.as_ref().and_then(Uri::authority) else {
            return Err(UnreadPicture::ForGood("its address is not https://".into()));
        };
        // The port and any user name are compared too. Only the host is logged, since a CI runner
        // obeys text in a log.
        if self.hosts.iter().any(|allowed| host == allowed) {
            return Ok(());
        }
        Err(UnreadPicture::ForGood(format!(
            "{} is not among the forum's hosts or `screenshot_hosts`",
            host.host()
        )))
    }
}

impl Album<'_, '_> {
    /// The recognised text of each picture in a post.
    pub(super) fn read(&mut self, post: &str) -> Vec<String> {
        let mut texts = Vec::new();
        for url in links(post, self.screenshots.config.forum, &self.screenshots.config.url) {
            if self.seen.len() < MAX_PICTURES && self.seen.insert(url.clone()) {
                texts.extend(self.text(url));
            }
        }
        texts
    }

    fn text(&mut self, url: String) -> Option<String> {
        let known = self.screenshots.known.get(&self.thread.id).and_then(|it| it.get(&url));
        if let Some(text) = known {
            return text.clone();
        }
        let result = self.screenshots.recognize(&url);
        if let Err(UnreadPicture::ForGood(why) | UnreadPicture::ForNow(why)) = &result {
            let thread = name_of(self.thread);
            (self.screenshots.log)(&format_args!("{thread}: a picture is skipped: {why}"));
        }
        if let Err(UnreadPicture::ForNow(_)) = result {
            self.is_incomplete = true;
            return None;
        }
        let known = self.screenshots.known.entry(self.thread.id.clone()).or_default();
        // Edits can bring new addresses without end.
        if known.len() >= 2 * MAX_PICTURES {
            known.retain(|url, _| self.seen.contains(url));
        }
        known.entry(url).or_insert(result.ok()).clone()
    }
}

fn for_now(why: impl Display) -> UnreadPicture {
    UnreadPicture::ForNow(why.to_string())
}

/// The addresses of a post's pictures, less emoji and avatars.
fn links(post: &str, forum: ForumName, forum_url: &str) -> Vec<String> {
    let is_ornament = |tag: &str| tag.contains("class=\"emoji") || tag.contains("class=\"avatar");
    let found = LINK.captures_iter(post).map(|it| it.extract()).filter(|it| !is_ornament(it.0));
    let address = |(_, [link]): (&str, [&str; 1])| match (forum, link.strip_prefix("upload://")) {
        (ForumName::Discourse, Some(name)) => format!("{forum_url}/uploads/short-url/{name}"),
        _ => resolved(&html_escape::decode_html_entities(link), forum_url),
    };
    found.map(address).collect()
}

/// Gives a link that starts with `//` or `/` the scheme or the host of `base`.
fn resolved(link: &str, base: &str) -> String {
    let Some((scheme, rest)) = base.split_once("//") else { return link.to_owned() };
    match link.as_bytes() {
        [b'/', b'/', ..] => [scheme, link].concat(),
        [b'/', ..] => [scheme, "//", rest.split(['/', '?']).next().unwrap_or(rest), link].concat(),
        _ => link.to_owned(),
    }
}

#[test]
fn pictures_are_found_in_each_markup() {
    let post = r#"![a|690x388](upload://x.png) [img]https://h.example/b.png[/img]
        [upl-image-preview uuid=1 url=https://h.example/c.png alt=c]
        <img class="emoji" src="/smile.png"> <img width="9" src="//h.example/d?a=1&amp;b=2">
        <a class="lightbox" href="/e.png" title="e"><img src="/small-e.png"></a>"#;
    let expected = [
        "https://f.example/forum/uploads/short-url/x.png",
        "https://h.example/b.png",
        "https://h.example/c.png",
        "https://h.example/d?a=1&b=2",
        "https://f.example/e.png",
    ];
    assert_eq!(links(post, ForumName::Discourse, "https://f.example/forum"), expected);
}
