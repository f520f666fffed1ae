//! Drafts a signature's file from a finding.

use toml::Value;

use crate::report::{Evidence, Finding};

/// A clause shorter than this says too little to be a pattern by itself.
const FEWEST_LITERAL_WORDS: usize = 3;
const MOST_WORDS: usize = 16;

/// A file whose pattern matches the finding's message, with the advice left to write.
pub(crate) fn draft(finding: &Finding) -> Option<String> {
    let evidence = finding.evidence.first()?;
    let (pattern, example) =
        (Value::from(pattern(evidence, &finding.hosts)), Value::from(example(evidence)));
    Some(format!(
        r#"# Save as CATEGORY/ID.toml, fill in the empty strings, and run `whyfail signatures check` on the folder.
format = 2
is = "symptom"  # "cause" only if the message itself states it
patterns = [{pattern}]
source = ""  # the project, version and file that print the message
matches = [{example}]
steps = [{{ en = "", zh = "", command = "", on = "host", effect = "reads" }}]

[en]
title = ""
explanation = ""

[zh]
title = ""
explanation = ""
"#
    ))
}

/// The message, without the control characters that would reach a terminal.
fn example(evidence: &Evidence) -> String {
    crate::render::plain::line(&evidence.text).to_string()
}

/// The telling part of the message, with whatever is particular to one cluster left open.
fn pattern(evidence: &Evidence, hosts: &[String]) -> String {
    let is_particular = |word: &str| {
        word.contains(|c: char| {
            c.is_ascii_digit() || c.is_control() || matches!(c, '/' | '"' | '\'' | '@' | '=' | '…')
        }) || word.trim_end_matches('.').contains('.')
            || word.contains(crate::redact::MASK)
            || hosts.iter().any(|host| word.contains(host.as_str()))
    };
    let whole = example(evidence);
    let span: String = whole.chars().take(evidence.span.1).skip(evidence.span.0).collect();
    let is_enough =
        span.split(' ').filter(|word| !is_particular(word)).count() >= FEWEST_LITERAL_WORDS;
    let words: Vec<&str> =
        if is_enough { &span } else { crate::dialect::wording::without_status(&whole) }
            .split(' ')
            .collect();
    let open = r"\S+";
    let parts: Vec<String> = words[words.len().saturating_sub(MOST_WORDS)..]
        .iter()
        .map(|word| {
            if is_particular(word) {
                open.to_owned()
            } else {
                regex::escape(word).replace(r"\-", "-")
            }
        })
        .collect();
    let is_literal = |part: &String| part != open;
    let (first, last) = (parts.iter().position(is_literal), parts.iter().rposition(is_literal));
    first
        .zip(last)
        .map_or_else(|| regex::escape(&span), |(first, last)| parts[first..=last].join(" "))
}
