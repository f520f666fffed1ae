//! Tells a quotation of an earlier post from a log that was merely pasted as a quote.
//!
//! Both look alike, so the text decides: a quote is a quotation if the forum names its source, or
//! if earlier posts hold every line of it. Lines are compared by their letters and digits alone,
//! which survive Markdown, HTML and curled quotes.

use std::{
    borrow::Cow,
    collections::HashSet,
    hash::{DefaultHasher, Hasher},
    ops::Range,
};

use super::Post;

/// Searching earlier text for part of a line is slow, so a post gets only so many searches, each
/// of only so much of the latest text.
const SEARCHES_PER_POST: usize = 32;
const SEARCHED_BYTES: usize = 256 << 10;

/// A quoted part of a post.
#[derive(Debug)]
pub(crate) struct Quote {
    /// Its place in the body, with its markup.
    pub(crate) range: Range<usize>,
    /// Whether the forum's markup names the post that it comes from.
    pub(crate) names_source: bool,
}

/// See [`super::Thread::own_texts`].
pub(super) fn own_texts(posts: &[Post]) -> Vec<Cow<'_, str>> {
    let mut earlier_lines = HashSet::new();
    let mut earlier_text = String::new();
    let mut texts = Vec::with_capacity(posts.len());
    for post in posts {
        let start = earlier_text.len().saturating_sub(SEARCHED_BYTES);
        let latest_text = &earlier_text[earlier_text.floor_char_boundary(start)..];
        let mut searches = 0;
        let mut is_earlier = |line: String| {
            earlier_lines.contains(&fingerprint(&line)) || {
                searches += 1;
                searches <= SEARCHES_PER_POST && latest_text.contains(&line)
            }
        };
        let mut quotations = quotes(post);
        quotations.retain(|quote| {
            let text = &post.body[quote.range.clone()];
            quote.names_source || bare_lines(text, post.is_html).all(&mut is_earlier)
        });
        texts.push(without(&post.body, &quotations));
        for line in bare_lines(&post.body, post.is_html) {
            earlier_lines.insert(fingerprint(&line));
            earlier_text.push_str(&line);
        }
    }
    texts
}

/// The outermost quotes of a reply, in order. An opening post has nothing earlier to quote.
pub(crate) fn quotes(post: &Post) -> Vec<Quote> {
    match post {
        Post { is_opening: true, .. } => Vec::new(),
        Post { is_html: true, body, .. } => html_quotes(body),
        Post { body, .. } => typed_quotes(body),
    }
}

/// The body with only the line breaks left of each of `quotes`, which are in order.
pub(crate) fn without<'a, 'q>(
    body: &'a str,
    quotes: impl IntoIterator<Item = &'q Quote>,
) -> Cow<'a, str> {
    let mut text = String::new();
    let mut done = 0;
    for Quote { range, .. } in quotes {
        text.push_str(&body[done..range.start]);
        text.extend(body[range.clone()].matches('\n'));
        done = range.end;
    }
    if done == 0 { Cow::Borrowed(body) } else { Cow::Owned(text + &body[done..]) }
}

/// The letters and digits of each line that has any, outside markup.
pub(crate) fn bare_lines(text: &str, is_html: bool) -> impl DoubleEndedIterator<Item = String> {
    let bare = move |line: &str| {
        let line = line.trim().trim_start_matches("[quote]").trim_end_matches("[/quote]");
        let mut markup_end = None;
        let is_text = |c: &char| {
            match (markup_end, *c) {
                (Some(end), c) if c == end => markup_end = None,
                (None, '<') if is_html => markup_end = Some('>'),
                (None, '&') if is_html => markup_end = Some(';'),
                _ => {}
            }
            markup_end.is_none() && c.is_alphanumeric()
        };
        let mut bare = String::with_capacity(line.len());
        bare.extend(line.chars().filter(is_text));
        bare
    };
    text.lines().map(bare).filter(|line| !line.is_empty())
}

/// A bare line, small enough to keep when its post is not kept.
pub(crate) fn fingerprint(bare_line: &str) -> u32 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bare_line.as_bytes());
    hasher.finish() as u32
}

/// Runs of `>` lines outside code fences, and BBCode's `[quote]` blocks.
fn typed_quotes(body: &str) -> Vec<Quote> {
    let mut quotes: Vec<Quote> = Vec::new();
    let mut in_fence = false;
    let mut bbcode = OpenTags::default();
    let mut end = 0;
    for line in body.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let text = line.trim_start();
        if bbcode.depth > 0 || (!in_fence && text.starts_with("[quote")) {
            text.matches("[quote").for_each(|_| bbcode.open(start));
            for (at, tag) in line.match_indices("[/quote]") {
                quotes.extend(bbcode.close(start + at + tag.len()).map(|range| {
                    let tag = body[range.clone()].split(']').next().unwrap_or_default();
                    Quote { names_source: tag.contains("post:"), range }
                }));
            }
        } else if text.starts_with("```") || text.starts_with("~~~") {
            // A line that also closes its backticks is a code span.
            in_fence ^= !text.trim_start_matches('`').contains("```");
        } else if !in_fence && text.starts_with('>') {
            match quotes.last_mut() {
                Some(quote) if quote.range.end == start => quote.range.end = end,
                _ => {
                    // Flarum opens a quotation with a mention of its post: `> @"name"#p3`.
                    let names_source = text.starts_with("> @\"") && text.contains("\"#p");
                    quotes.push(Quote { range: start..end, names_source });
                }
            }
        }
    }
    quotes
}

/// `<blockquote>` elements, and the `<aside class="quote">` that Discourse puts around one.
///
/// A forum escapes every `<` that a user typed, so finding the tags needs no HTML parser.
fn html_quotes(body: &str) -> Vec<Quote> {
    let mut quotes = Vec::new();
    let mut nesting = OpenTags::default();
    for (at, _) in body.match_indices('<') {
        let rest = &body[at..];
        if rest.starts_with("<blockquote") || rest.starts_with("<aside") {
            nesting.open(at);
        } else if let Some(tag) =
            ["</blockquote>", "</aside>"].iter().find(|t| rest.starts_with(*t))
        {
            quotes.extend(nesting.close(at + tag.len()).map(|range| {
                let html = &body[range.clone()];
                let names_source = html.contains(" data-post=\"") || html.contains("\"PostMention");
                Quote { range, names_source }
            }));
        }
    }
    quotes
}

/// Pairs opening tags with closing ones.
#[derive(Default)]
struct OpenTags {
    depth: usize,
    start: usize,
}

impl OpenTags {
    fn open(&mut self, at: usize) {
        if self.depth == 0 {
            self.start = at;
        }
        self.depth += 1;
    }

    /// The range of the outermost pair, if this closes it.
    fn close(&mut self, end: usize) -> Option<Range<usize>> {
        self.depth = self.depth.checked_sub(1)?;
        (self.depth == 0).then_some(self.start..end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own_text(opening: &str, reply: &str) -> String {
        let mut posts = [Post::opening(opening), Post::reply("2", reply)];
        posts.iter_mut().for_each(|post| post.is_html = post.body.starts_with('<'));
        own_texts(&posts)[1].to_string()
    }

    #[test]
    fn a_quotation_leaves_only_its_line_breaks() {
        let log = "```\nerror: \"a\" not found\nexit status 1\n```";
        let reply = "> error: “a” not found\r\n> exit status 1\r\n\r\nTry again.";
        assert_eq!(own_text(log, reply), "\n\n\r\nTry again.");
        assert_eq!(own_text(log, "> not found\nWhere?"), "\nWhere?");
        assert_eq!(own_text(log, "[quote]\nexit status 1\n[/quote]\nWhy?"), "\n\n\nWhy?");
    }

    #[test]
    fn a_log_pasted_as_a_quote_stays() {
        let reply = "> Please paste the log\n\n> TASK [etcd]\n> fatal: no route";
        let expected = "\n\n> TASK [etcd]\n> fatal: no route";
        assert_eq!(own_text("TASK [etcd]\nPlease paste the log.", reply), expected);
    }

    #[test]
    fn far_back_only_a_whole_line_is_recognised() {
        let opening = format!("exit status 1\n{}", "中".repeat(SEARCHED_BYTES));
        assert_eq!(own_text(&opening, "> exit status 1"), "");
        assert_eq!(own_text(&opening, "> status 1"), "> status 1");
    }

    #[test]
    fn a_fenced_line_is_no_quote() {
        let reply = "```\n> exit status 1\n```";
        assert_eq!(own_text("exit status 1", reply), reply);
    }

    #[test]
    fn a_quote_that_names_its_source_goes_even_if_that_post_is_missing() {
        assert_eq!(own_text("", "[quote=\"a, post:2, topic:1\"]\nx\n[/quote]\ny"), "\n\n\ny");
        let cooked =
            "<aside class=\"quote\" data-post=\"2\"><blockquote>x\n</blockquote></aside><p>y";
        assert_eq!(own_text("", cooked), "\n<p>y");
    }

    #[test]
    fn html_is_compared_by_its_text() {
        let log = "<pre><code>exit &quot;1&quot;</code></pre>";
        assert_eq!(own_text(log, "<blockquote><p>exit “1”</p></blockquote><p>y"), "<p>y");
        let pasted = "<blockquote><p>exit 2</p></blockquote>";
        assert_eq!(own_text(log, pasted), pasted);
    }
}
