//! One page that needs no other file. Its data is JSON, which `page.js` shows only as text.

use serde::Serialize;
use serde_json::{Value, json};

use super::{faq, twins};
use crate::{
    messages,
    render::{json, plain},
    report::Language,
    time::{self, Month},
    triage::{
        changes::{Change, Changes, Direction},
        row::{Cause, Row},
        skew::Skew,
        solved::SolvedThread,
        summary::{CauseGroup, Summary},
    },
};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
/// One wrong date must not squeeze the chart.
const MAX_MONTHS: i32 = 120;

/// The page up to its first row.
pub(super) fn head(language: Language) -> String {
    let (page, _) = PAGE.split_once("</body>").unwrap_or_default();
    let page = page.replacen("lang=\"en\"", &format!("lang=\"{language}\""), 1);
    page.replacen("</head>", &format!("<style>\n{STYLE}</style>\n</head>"), 1)
        + "<script type=\"application/x-ndjson\" id=\"thread-data\">\n"
}

/// The `Thread` of `page.js`. It leaves out the advice, which would be most of the page's size.
pub(super) fn row(row: &Row, language: Language) -> serde_json::Result<String> {
    let finding = row.finding();
    let evidence = finding.map_or(&[][..], |finding| &finding.evidence);
    let stated = &row.report.environment;
    let versions = row.versions().map(|(product, version)| format!("{product} {version}"));
    let platform = stated.os.iter().cloned().chain(row.architecture.map(String::from));
    embedded(&json!({
        "id": row.id,
        "author": row.author,
        "url": row.url,
        "title": plain::line(&row.title),
        "state": row.state,
        "created": row.created.map(time::rfc3339),
        "source": row.source,
        "waiting": row.is_waiting(),
        "secrets": row.secrets,
        "outcome": row.report.outcome,
        "group": row.cluster.as_ref().or(finding.map(|finding| &finding.id)),
        "finding": finding.map(|finding| &finding.title),
        "confidence": finding.map(|finding| finding.confidence),
        "step": row.report.failures.first().and_then(|failure| failure.step.as_ref()),
        "versions": versions.chain(platform).collect::<Value>(),
        "solution": row.as_solved().map(|own| solved(&own, language)),
        "solvedBefore": row.solved_before.iter().map(|it| solved(it, language)).collect::<Value>(),
        "evidence": evidence,
    }))
}

/// The `Solved` of `page.js`.
fn solved(thread: &SolvedThread, language: Language) -> Value {
    json!({
        "url": thread.solution.answer_url.as_ref().or(thread.url.as_ref()),
        "title": plain::line(&thread.title),
        "source": thread.source,
        "label": twins::label(thread.solution.basis, language),
        "answer": thread.solution.answer,
    })
}

/// The `Summary` of `page.js`, and the rest of the page.
pub(super) fn tail(summary: &Summary, language: Language) -> serde_json::Result<String> {
    let months = summary.months(MAX_MONTHS);
    let group = |(name, group): (&str, &CauseGroup)| {
        let example = group.examples.first();
        json!({
            "name": name,
            "title": group.title(language),
            "threads": group.threads,
            "open": group.open,
            "unanswered": group.unanswered,
            "isNew": summary.is_new(group),
            "versions": group.versions(6),
            "trend": group.trend(&months),
            "advice": group.advice.as_ref().map(|finding| faq::general(finding, language)),
            "solved": group.solved.iter().map(|it| solved(it, language)).collect::<Value>(),
            "example": example.map(|to| json!({"url": to.url, "title": to.title, "source": to.source})),
        })
    };
    let news = |tag: &str, cause: &Cause, figures: String| {
        let title = summary.title_of(cause, language);
        json!({"tag": tag, "name": cause.name(), "title": title, "figures": figures})
    };
    let skew = |it: &Skew| news(&it.value, &it.cause, it.shares(&it.value, language));
    let change = |Change { direction, cause, before, now }: Change| {
        news(direction.name(language), cause, format!("{before} → {now}"))
    };
    let changes = |changes: &Changes| {
        let all = Direction::ALL.into_iter().flat_map(|direction| changes.going(direction));
        json!({"headline": changes.headline(language), "items": all.map(change).collect::<Value>()})
    };
    let words = messages::triage::ALL.iter().chain(messages::triage_page::ALL);
    // The script fills no blanks.
    let words = words.filter(|it| !it.en.contains('{'));
    let data = embedded(&json!({
        "backlog": summary.backlog(language),
        "skews": summary.tally.skews().iter().map(skew).collect::<Value>(),
        "changes": summary.changes.as_ref().map(changes),
        "words": words.map(|it| (it.key, language.pick(it.en, it.zh))).collect::<Value>(),
        "headline": summary.headline(language),
        "notes": summary.notes(language),
        "errors": summary.account.errors(),
        "months": months.iter().map(Month::to_string).collect::<Value>(),
        "causes": summary.causes().into_iter().map(group).collect::<Value>(),
        "clusters": summary.clusters().into_iter().map(group).collect::<Value>(),
    }))?;
    Ok(format!(
        "</script>\n<script type=\"application/json\" id=\"summary-data\">\n{data}</script>\n\
         <script type=\"module\">\n{SCRIPT}</script>\n</body>\n</html>\n"
    ))
}

/// JSON in which nothing can end the script element, or open a comment in it.
fn embedded(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(json::line(value)?.replace('<', "\\u003c"))
}
