//! The summary for an issue. It mentions nobody, and leaves no backlink.

use super::{Style, TREND_MONTHS, sparkline, twins};
use crate::{
    messages::say,
    render::quote::{code_span, prose},
    report::Language,
    triage::{
        changes::{Change, Changes, Direction},
        row::Cause,
        summary::{CauseGroup, Summary, ThreadLink},
    },
};

/// With these, a report stays under GitHub's 65,536 characters.
const TOP: usize = 15;
const TOP_TWINS: usize = 10;

pub(super) fn summary(summary: &Summary, style: Style) -> String {
    let language = style.language;
    let draft = Draft { summary, language, top: style.top.unwrap_or(TOP) };
    let (causes, clusters) = (summary.causes(), summary.clusters());
    let mut parts = vec![format!("## {}", summary.headline(language))];
    parts.push(summary.backlog(language));

    parts.extend(draft.section(
        say!(language, triage.skews),
        say!(language, triage.skews_hint),
        &summary.tally.skews(),
        |skew| {
            let shares = skew.shares(&code_span(&skew.value), language);
            format!("{}\n  - {shares}", draft.name(&skew.cause))
        },
    ));
    let errors = summary.account.errors();
    parts.extend(
        draft.section(say!(language, triage.errors), "", &errors, |error| code_span(error)),
    );
    parts.extend(summary.changes.as_ref().map(|changes| draft.changes(changes)));
    parts.extend(draft.section(
        say!(language, triage.causes),
        &draft.table(&causes),
        &causes,
        |(id, group)| {
            let title = format!("**{}**: {}", code_span(id), prose(&group.title(language)));
            title + &details(group, link)
        },
    ));
    parts.extend(draft.section(
        say!(language, triage.unknown),
        say!(language, triage.unknown_hint),
        &clusters,
        |(message, group)| {
            let CauseGroup { threads, open, unanswered, .. } = group;
            let counts = say!(language, triage.counts, threads, open, unanswered);
            let with_source = |to: &ThreadLink| match to.url {
                Some(_) => format!("{} ({})", link(to), code_span(&to.source)),
                None => link(to),
            };
            let name = code_span(message) + &draft.new_mark(group);
            format!("{name}\n  - {counts}{}", details(group, with_source))
        },
    ));
    let short = Draft { top: style.top.unwrap_or(TOP_TWINS), ..draft };
    parts.extend(short.section(
        say!(language, triage.solved_before),
        "",
        &summary.solved_before(),
        |(open, twin)| format!("{}\n  - {}", link(open), twins::item(twin, language)),
    ));
    let exposures: Vec<_> = summary.exposures.iter().rev().collect();
    parts.extend(draft.section(
        say!(language, triage.secrets),
        say!(language, triage.secrets_hint),
        &exposures,
        |(to, author)| format!("{} {}", link(to), code_span(author)).trim_end().to_owned(),
    ));
    parts.extend(summary.notes(language));
    parts.join("\n\n") + "\n"
}

struct Draft<'a> {
    summary: &'a Summary,
    language: Language,

    top: usize,
}

impl Draft<'_> {
    fn section<T>(
        &self,
        heading: &str,
        lead: &str,
        items: &[T],
        draw: impl Fn(&T) -> String,
    ) -> Option<String> {
        let mut lines: Vec<_> = items.iter().take(self.top).map(draw).collect();
        if items.len() > self.top {
            lines.push(format!(
                "… {} {}",
                items.len() - self.top,
                say!(self.language, triage.more)
            ));
        }
        let lead = if lead.is_empty() { String::new() } else { format!("{lead}\n\n") };
        (!items.is_empty()).then(|| format!("### {heading}\n\n{lead}- {}", lines.join("\n- ")))
    }

    /// A cause's id with its title, or an unknown failure's message.
    fn name(&self, cause: &Cause) -> String {
        let title = self.summary.title_of(cause, self.language);
        code_span(cause.name()) + &title.map(|it| format!(": {}", prose(&it))).unwrap_or_default()
    }

    fn changes(&self, changes: &Changes) -> String {
        let mut lines = Vec::new();
        for going in Direction::ALL.map(|direction| changes.going(direction)) {
            for Change { direction, cause, before, now } in going.iter().take(self.top) {
                let direction = direction.name(self.language);
                lines.push(format!("- **{direction}** {before} → {now} {}", self.name(cause)));
            }
            if going.len() > self.top {
                lines.push(format!(
                    "- … {} {}",
                    going.len() - self.top,
                    say!(self.language, triage.more)
                ));
            }
        }
        let list = if lines.is_empty() {
            say!(self.language, triage.no_changes).into()
        } else {
            lines.join("\n")
        };
        format!(
            "### {}\n\n{}\n\n{list}",
            say!(self.language, triage.changes),
            changes.headline(self.language)
        )
    }

    /// It holds only ids and numbers, because a `|` ends a cell even inside code.
    fn table(&self, causes: &[(&str, &CauseGroup)]) -> String {
        let months = self.summary.months(TREND_MONTHS);
        let span = months.first().zip(months.last()).map(|(from, to)| format!(" ({from} – {to})"));
        let span = span.unwrap_or_default();
        let mut table = say!(self.language, triage.table_head, span);
        table += "\n|---|--:|--:|--:|---|";
        for (id, group) in causes.iter().take(self.top) {
            let CauseGroup { threads, open, unanswered, .. } = group;
            let name = code_span(id) + &self.new_mark(group);
            let trend = code_span(&sparkline(&group.trend(&months)));
            table += &format!("\n| {name} | {threads} | {open} | {unanswered} | {trend} |");
        }
        table
    }

    fn new_mark(&self, group: &CauseGroup) -> String {
        if self.summary.is_new(group) {
            format!(" **{}**", say!(self.language, triage.new))
        } else {
            String::new()
        }
    }
}

/// A group's versions and threads, as an inner list.
fn details(group: &CauseGroup, link: impl Fn(&ThreadLink) -> String) -> String {
    let versions: Vec<_> = group.versions(6).iter().map(|version| code_span(version)).collect();
    let lines = (!versions.is_empty()).then(|| versions.join(", "));
    lines.into_iter().chain(group.examples.iter().map(link)).map(|l| format!("\n  - {l}")).collect()
}

fn link(to: &ThreadLink) -> String {
    super::link::link(&to.title, to.url.as_deref(), &to.source)
}
