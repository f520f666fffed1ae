//! Takes the markup off a post that was saved as HTML.
//!
//! Only known tags go. A full HTML parser would also take `<nil>` and
//! `<urlopen error [Errno 111] Connection refused>` for tags, and posts mix HTML with raw logs.

use std::borrow::Cow;

const BLOCKS: [&str; 27] = [
    "!doctype",
    "html",
    "head",
    "body",
    "title",
    "meta",
    "p",
    "br",
    "hr",
    "pre",
    "div",
    "blockquote",
    "aside",
    "ul",
    "ol",
    "li",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "table",
    "thead",
    "tbody",
    "tr",
    "article",
];
const INLINE: [&str; 22] = [
    "a", "b", "i", "u", "s", "em", "strong", "code", "span", "font", "del", "sup", "sub", "mark",
    "kbd", "td", "th", "img", "details", "summary", "link", "input",
];
const HIDDEN: [(&str, &str); 2] = [("script", "</script>"), ("style", "</style>")];
const LONGEST_TAG: usize = 2048;

#[derive(Default)]
pub(super) struct Stripper {
    in_html: bool,
    /// What ends the script or style that is being skipped.
    hidden_until: Option<&'static str>,
}

impl Stripper {
    pub(super) fn is_in_html(&self) -> bool {
        self.in_html
    }

    /// The line's text. An owned result can hold line breaks.
    pub(super) fn strip<'a>(&mut self, line: &'a str) -> Cow<'a, str> {
        self.in_html = self.in_html || begins_html(line);
        let has_markup = || memchr::memchr2(b'<', b'&', line.as_bytes()).is_some();
        if !self.in_html || (self.hidden_until.is_none() && !has_markup()) {
            return Cow::Borrowed(line);
        }
        let mut text = String::with_capacity(line.len());
        let mut rest = line;
        loop {
            if let Some(end) = self.hidden_until {
                let Some((_, after)) = rest.split_once(end) else { break };
                (self.hidden_until, rest) = (None, after);
            }
            let start = rest.find('<').unwrap_or(rest.len());
            html_escape::decode_html_entities_to_string(&rest[..start], &mut text);
            if start == rest.len() {
                break;
            }
            rest = self.take_tag(&rest[start..], &mut text);
        }
        // A break at either end of the line is the line's own.
        Cow::Owned(text.trim_matches('\n').to_owned())
    }

    fn take_tag<'a>(&mut self, markup: &'a str, text: &mut String) -> &'a str {
        let Some((name, rest)) = tag(markup) else {
            text.push('<');
            return &markup[1..];
        };
        let whole = &markup[..markup.len() - rest.len()];
        let closes = whole.starts_with("</");
        match name {
            "img" if !whole.contains("emoji") && !whole.contains("avatar") => {
                text.push_str("![image]()")
            }
            // Markdown made these of characters that mean something in a log.
            "li" if !closes => text.push_str("\n- "),
            "td" | "th" => text.push(' '),
            _ if BLOCKS.contains(&name) => text.push('\n'),
            _ if !closes => {
                self.hidden_until = HIDDEN.iter().find(|(tag, _)| *tag == name).map(|(_, end)| *end)
            }
            _ => {}
        }
        rest
    }
}

/// The text of a whole post that is known to be HTML.
#[cfg(feature = "cli")]
pub(crate) fn without_tags(html: &str) -> String {
    let mut stripper = Stripper { in_html: true, hidden_until: None };
    html.lines().map(|line| stripper.strip(line) + "\n").collect()
}

fn begins_html(line: &str) -> bool {
    let line = line.trim_ascii();
    let opens = |(name, _)| BLOCKS.contains(&name) || matches!(name, "code" | "span");
    (line.starts_with('<') && tag(line).is_some_and(opens))
        || (line.ends_with('>')
            && ["<br>", "<br/>", "<br />"].iter().any(|end| line.ends_with(end)))
}

/// The known tag at the start of `markup`, and what follows it.
fn tag(markup: &str) -> Option<(&'static str, &str)> {
    let inner = markup.strip_prefix("</").or_else(|| markup.strip_prefix('<'))?;
    let length = inner.bytes().take(12).position(|byte| matches!(byte, b' ' | b'>' | b'/'))?;
    let mut known = BLOCKS.iter().chain(&INLINE).chain(HIDDEN.iter().map(|(name, _)| name));
    let name = known.find(|name| name.eq_ignore_ascii_case(&inner[..length]))?;
    let end = inner.bytes().take(LONGEST_TAG).position(|byte| matches!(byte, b'>' | b'<'))?;
    Some((name, inner[end..].strip_prefix('>')?))
}
