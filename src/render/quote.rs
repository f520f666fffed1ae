//! Quotes a stranger's text for the Markdown of GitHub, Flarum and Discourse.
//!
//! Inside code nothing mentions, links or formats, so all doubtful text goes there. Prow alone obeys
//! a `/command` at the start of any line, fenced or not, so no line may start with quoted text.
//! Mask and shorten text before it is quoted: a later cut could drop a closing fence.

use super::plain;

/// A value from the log as a code span on one line, or nothing if it is blank.
pub(crate) fn code_span(text: &str) -> String {
    let text = plain::line(text).replace('`', "'");
    match text.trim() {
        "" => String::new(),
        // Flarum could take the backslash as escaping the closing backtick.
        text if text.ends_with('\\') => format!("` {text} `"),
        text => format!("`{text}`"),
    }
}

/// Messages from the log, each with its line number, in a fence that ends with a line break.
///
/// The gutter (`69 | `) on every line disarms Prow and each way of closing the fence early.
pub(crate) fn fence<'a>(messages: impl IntoIterator<Item = (u64, &'a str)>) -> String {
    let messages: Vec<_> = messages.into_iter().collect();
    let width = messages.iter().map(|(number, _)| number.to_string().len()).max().unwrap_or(0);
    let mut body = String::new();
    for (number, text) in messages {
        for line in plain::lines(text) {
            body += &format!("{number:>width$} | {line}\n");
        }
    }
    fenced("text", &body)
}

/// A shell command in a fence, ready to copy. It gets a prompt only where Prow might obey it.
pub(crate) fn command(text: &str) -> String {
    let mut body = String::new();
    for line in plain::lines(text) {
        let prompt = if line.trim_start().starts_with('/') { "$ " } else { "" };
        body += &format!("{prompt}{line}\n");
    }
    fenced("sh", &body)
}

/// A signature's reference as a link that leaves no backlink on an issue. Never use it on log text.
pub(crate) fn link(address: &str) -> String {
    let is_address = |c: char| c.is_ascii_graphic() && !"<>`\\".contains(c);
    if !address.starts_with("https://") || !address.chars().all(is_address) {
        return code_span(address);
    }
    match address.strip_prefix("https://github.com/") {
        Some(path) if matches!(path.split('/').nth(2), Some("issues" | "pull" | "discussions")) => {
            format!("<https://redirect.github.com/{path}>")
        }
        _ => format!("<{address}>"),
    }
}

fn fenced(language: &str, body: &str) -> String {
    let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{body}{fence}\n")
}

/// Sentences that may hold values from the log, such as a title, on one line.
///
/// Ordinary words stay as they are. Anything else (a path, an address, a flag, a mention) goes into
/// a code span, as does what the text itself has between backticks.
pub(crate) fn prose(text: &str) -> String {
    let text = plain::line(text);
    let mut quoted = QuotedProse::default();
    let mut rest = text.trim();
    while let Some(first) = rest.chars().next() {
        if let Some((code, after)) = rest.strip_prefix('`').and_then(|rest| rest.split_once('`')) {
            quoted.push_code(code);
            rest = after;
        } else if first.is_ascii_graphic() {
            let length = rest[1..].find(|c: char| !c.is_ascii_graphic() || c == '`');
            let (token, after) = rest.split_at(length.map_or(rest.len(), |length| length + 1));
            quoted.push_token(token);
            rest = after;
        } else {
            quoted.push_words(first.encode_utf8(&mut [0; 4]));
            rest = &rest[first.len_utf8()..];
        }
    }
    quoted.close_span();
    quoted.done
}

/// Neighbouring pieces of code share a span, because two spans that touch would be misread.
#[derive(Default)]
struct QuotedProse {
    done: String,
    open_span: String,
}

impl QuotedProse {
    fn push_token(&mut self, token: &str) {
        let opened = token.trim_start_matches(['(', '"', '\'']);
        let word = opened.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '"', '\'']);
        // At the very start, a number such as `1.` would open a list.
        let opens_list = self.done.is_empty() && word.parse::<u64>().is_ok() && word != opened;
        if is_ordinary(word) && !opens_list {
            self.push_words(token);
        } else {
            self.push_words(&token[..token.len() - opened.len()]);
            self.push_code(word);
            self.push_words(&opened[word.len()..]);
        }
    }

    fn push_code(&mut self, code: &str) {
        self.open_span += code;
    }

    fn push_words(&mut self, words: &str) {
        if !words.is_empty() {
            self.close_span();
            self.done += words;
        }
    }

    fn close_span(&mut self) {
        self.done += &code_span(&std::mem::take(&mut self.open_span));
    }
}

/// Whether no forum gives `word` a meaning.
fn is_ordinary(word: &str) -> bool {
    /// GitHub links this many hex digits to a commit.
    const SHORT_HASH: usize = 7;
    let is_letters = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphabetic());
    let is_short = word.len() < SHORT_HASH && word.bytes().all(|b| b.is_ascii_alphanumeric());
    (is_short || word.split(['-', '\'', '/']).all(is_letters)) && !word.eq_ignore_ascii_case("www")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_cannot_be_closed_from_inside() {
        assert_eq!(code_span("a`b\n/close"), "`a'b /close`");
        assert_eq!(code_span("C:\\"), "` C:\\ `");
        assert_eq!(code_span(" \x07"), "");
    }

    #[test]
    fn every_fenced_line_has_a_gutter() {
        assert_eq!(
            fence([(9, "a\r/close"), (10, "```")]),
            "````text\n 9 | a\n 9 | /close\n10 | ```\n````\n"
        );
    }

    #[test]
    fn a_command_is_kept_whole_and_never_starts_a_line_with_a_slash() {
        assert_eq!(command("echo `id`"), "```sh\necho `id`\n```\n");
        assert_eq!(command("/close"), "```sh\n$ /close\n```\n");
    }

    #[test]
    fn links_leave_no_backlink() {
        let issue = link("https://github.com/o/r/issues/7");
        assert_eq!(issue, "<https://redirect.github.com/o/r/issues/7>");
        assert_eq!(link("javascript:x"), "`javascript:x`");
    }

    #[test]
    fn prose_keeps_words_and_quotes_the_rest() {
        for (text, quoted) in [
            ("The node's kube-proxy (k8s) is down.", "The node's kube-proxy (k8s) is down."),
            ("Ask @bob, see GH-12 (docker.io).", "Ask `@bob`, see `GH-12` (`docker.io`)."),
            ("Run `kk version` with --all", "Run `kk version` with `--all`"),
            ("不支持v1.24.16，见<b>", "不支持`v1.24.16`，见`<b>`"),
            ("/close `a``b` `", "`/close` `ab` `'`"),
            ("1. x", "`1`. x"),
        ] {
            assert_eq!(prose(text), quoted);
        }
    }
}
