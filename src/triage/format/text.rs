//! The summary for a terminal.

use anstyle::AnsiColor;

use super::{Style, TREND_MONTHS, sparkline, twins};
use crate::{
    messages::say,
    render::{plain, text::wrap},
    time::Month,
    triage::{
        changes::{Change, Changes, Direction},
        row::Cause,
        summary::{CauseGroup, Summary, ThreadLink},
    },
};

const NORMAL: anstyle::Style = anstyle::Style::new();
const STRONG: anstyle::Style = NORMAL.bold();
const FAINT: anstyle::Style = NORMAL.dimmed();
const ALARM: anstyle::Style = AnsiColor::Red.on_default().bold();

/// With these, each list has at most 20 rows of 80 columns.
const TOP_CAUSES: usize = 5;
const TOP_OTHERS: usize = 3;
const MAX_WIDTH: usize = 120;

pub(super) fn summary(summary: &Summary, style: Style) -> String {
    let language = style.language;
    let months = summary.months(TREND_MONTHS);
    let width = style.width.clamp(60, MAX_WIDTH);
    let mut screen = Screen { text: String::new(), summary, style, months, width };
    screen.wrapped(STRONG, &summary.headline(language));
    screen.wrapped(NORMAL, &summary.backlog(language));

    let skews = summary.tally.skews();
    screen.list(&skews, TOP_CAUSES, say!(language, triage.skews), false, |screen, skew| {
        screen.cut_to_width(ALARM, &screen.name(&skew.cause));
        screen.indented(&skew.shares(&skew.value, language));
    });
    if !skews.is_empty() {
        screen.wrapped(FAINT, say!(language, triage.skews_hint));
    }
    summary.changes.iter().for_each(|changes| screen.changes(changes));

    let causes = summary.causes();
    screen.list(&causes, TOP_CAUSES, say!(language, triage.causes), true, |screen, (id, group)| {
        screen.counts(id, group);
        screen.cut_to_width(NORMAL, &format!("  {}", group.title(language)));
        screen.detail(&group.versions(4).join(", "));
        group.examples.iter().take(1).for_each(|link| screen.link(link, &link.title));
    });
    let clusters = summary.clusters();
    screen.list(
        &clusters,
        TOP_OTHERS,
        say!(language, triage.unknown),
        true,
        |screen, (message, group)| {
            screen.counts(message, group);
            for link in group.examples.iter().take(1) {
                screen.link(link, if link.url.is_some() { &link.source } else { &link.title });
            }
        },
    );
    if !clusters.is_empty() {
        screen.wrapped(FAINT, say!(language, triage.unknown_hint));
    }
    let solved_before = summary.solved_before();
    let heading = format!("{} ({})", say!(language, triage.solved_before), solved_before.len());
    screen.list(&solved_before, TOP_OTHERS, &heading, false, |screen, (open, twin)| {
        screen.link(open, &open.title);
        screen.row(NORMAL, &format!("  → {}", twins::place(twin)));
        let label = twins::label(twin.solution.basis, language);
        screen.detail(&format!("  {label}{}", twins::passage(twin)));
    });
    let exposures: Vec<_> = summary.exposures.iter().rev().collect();
    let heading = format!("{} ({})", say!(language, triage.secrets), exposures.len());
    screen.list(&exposures, TOP_OTHERS, &heading, false, |screen, (link, author)| {
        screen.link(link, author);
    });
    if !exposures.is_empty() {
        screen.wrapped(FAINT, say!(language, triage.secrets_hint));
    }

    screen.text.push('\n');
    screen.wrapped(FAINT, &summary.notes(language).join(" "));
    if !summary.account.is_whole() {
        screen.wrapped(ALARM, say!(language, triage.errors));
    }
    screen.text
}

struct Screen<'a> {
    text: String,
    summary: &'a Summary,
    style: Style,

    months: Vec<Month>,
    width: usize,
}

impl Screen<'_> {
    /// All text passes through here, and is made safe.
    fn row(&mut self, style: anstyle::Style, text: &str) {
        let style = if self.style.colour { style } else { NORMAL };
        self.text += &format!("{style}{}{style:#}\n", plain::line(text).trim_end());
    }

    fn wrapped(&mut self, style: anstyle::Style, text: &str) {
        for row in wrap::rows(text, self.width, 0..0) {
            self.row(style, &text[row]);
        }
    }

    fn detail(&mut self, text: &str) {
        if !text.is_empty() {
            self.cut_to_width(FAINT, &format!("  {text}"));
        }
    }

    fn cut_to_width(&mut self, style: anstyle::Style, text: &str) {
        self.row(style, &wrap::clip(&plain::line(text), self.width));
    }

    fn indented(&mut self, text: &str) {
        for row in wrap::rows(text, self.width - 2, 0..0) {
            self.row(NORMAL, &format!("  {}", &text[row]));
        }
    }

    /// A cause's id with its title, or an unknown failure's message.
    fn name(&self, cause: &Cause) -> String {
        let title = self.summary.title_of(cause, self.style.language);
        format!("{}  {}", cause.name(), title.unwrap_or_default())
    }

    fn changes(&mut self, changes: &Changes) {
        let language = self.style.language;
        self.text.push('\n');
        self.wrapped(STRONG, say!(language, triage.changes));
        self.wrapped(FAINT, &changes.headline(language));
        let all = Direction::ALL.map(|direction| changes.going(direction));
        for going in &all {
            self.first(going, TOP_OTHERS, |screen, Change { direction, cause, before, now }| {
                let direction = direction.name(language);
                let gap = " ".repeat("rising".len().saturating_sub(wrap::width(direction)));
                let name = screen.name(cause);
                screen.cut_to_width(
                    NORMAL,
                    &format!("{direction}{gap} {before:>3} → {now:<3} {name}"),
                );
            });
        }
        if all.iter().all(Vec::is_empty) {
            self.wrapped(NORMAL, say!(language, triage.no_changes));
        }
    }

    /// An address is never cut, so that it can be opened.
    fn link(&mut self, link: &ThreadLink, note: &str) {
        let place = link.url.as_ref().unwrap_or(&link.source);
        let note = if note == place { "" } else { note };
        let room = self.width.saturating_sub(wrap::width(place) + 4);
        let note = if room > 1 { wrap::clip(&plain::line(note), room) } else { String::new() };
        self.row(FAINT, &format!("  {place}  {note}"));
    }

    fn list<T>(
        &mut self,
        items: &[T],
        default_top: usize,
        heading: &str,
        has_counts: bool,
        draw: impl Fn(&mut Self, &T),
    ) {
        if items.is_empty() {
            return;
        }
        self.text.push('\n');
        if has_counts {
            let since = self.months.first().map(|month| format!("{month} →")).unwrap_or_default();
            let row = self.table_row(heading, self.headings().map(String::from), &since);
            self.row(STRONG, &row);
        } else {
            self.wrapped(STRONG, heading);
        }
        self.first(items, default_top, draw);
    }

    /// Draws the first items, and says how many more there are.
    fn first<T>(&mut self, items: &[T], default_top: usize, draw: impl Fn(&mut Self, &T)) {
        let top = self.style.top.unwrap_or(default_top);
        items.iter().take(top).for_each(|item| draw(self, item));
        if items.len() > top {
            let (left, all) = (items.len() - top, items.len());
            self.row(
                NORMAL,
                &format!("… {left} {} (--top {all})", say!(self.style.language, triage.more)),
            );
        }
    }

    /// Adds a group's row. A long name runs on into a second.
    fn counts(&mut self, name: &str, group: &CauseGroup) {
        let mut name = plain::line(name).into_owned();
        if self.summary.is_new(group) {
            name = format!("[{}] {name}", say!(self.style.language, triage.new));
        }
        let counts = [group.threads, group.open, group.unanswered].map(|count| count.to_string());
        let end = wrap::rows(&name, self.name_width(), 0..0).first().map_or(0, |row| row.end);
        let (start, rest) = name.split_at(end);
        let row = self.table_row(start, counts, &sparkline(&group.trend(&self.months)));
        self.row(NORMAL, &row);
        if !rest.is_empty() {
            self.row(NORMAL, &wrap::clip(&format!("  {}", rest.trim_start()), self.width));
        }
    }

    fn headings(&self) -> [&str; 3] {
        let language = self.style.language;
        [
            say!(language, triage.threads),
            say!(language, triage.open),
            say!(language, triage.unanswered),
        ]
    }

    fn name_width(&self) -> usize {
        let counts: usize = self.headings().iter().map(|heading| wrap::width(heading) + 1).sum();
        let trend = if self.months.is_empty() { 0 } else { TREND_MONTHS as usize + 2 };
        self.width - counts - trend
    }

    fn table_row(&self, name: &str, counts: [String; 3], trend: &str) -> String {
        let padding =
            |text: &str, width: usize| " ".repeat(width.saturating_sub(wrap::width(text)));
        let mut row = name.to_owned() + &padding(name, self.name_width());
        for (count, heading) in counts.iter().zip(self.headings()) {
            row += &format!(" {}{count}", padding(count, wrap::width(heading)));
        }
        row + "  " + trend
    }
}
