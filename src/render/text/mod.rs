//! A report for a terminal: the first finding in full and the rest in brief, to fit one screen.

mod page;
#[cfg(feature = "cli")]
pub(crate) mod rulings;
mod snippet;
pub(crate) mod wrap;

use self::{
    page::{ALARM, CAUTION, FAINT, GOOD, NORMAL, Page, STRONG},
    snippet::Snippet,
};
use super::{
    plain,
    plan::{self, Numbered},
    words,
};
use crate::{
    messages::say,
    report::{Finding, Language, Outcome, Report, Severity, Step},
};

/// Below this, the labels would leave no room for the text.
const MIN_WIDTH: usize = 30;
/// A brief report that is longer than this drops what the reader can best do without.
const SCREEN_ROWS: usize = 24;
/// How many failures and further findings a brief report lists.
const LISTED: usize = 2;
/// The rows of a message that is explained, and of one that is all the reader has to go on.
const KNOWN_ROWS: usize = 3;
const UNKNOWN_ROWS: usize = 8;

/// How to draw a report.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) width: usize,
    /// The rows of the terminal, if it is one.
    pub(crate) height: Option<usize>,
    pub(crate) colour: bool,
    /// Show everything in full, however many screens that takes.
    pub(crate) all: bool,
}

/// Draws the report on the input called `source`.
pub(crate) fn render(report: &Report, source: &str, layout: Layout) -> String {
    let draw = |detail| {
        let page = Page::new(layout.width.max(MIN_WIDTH), layout.colour);
        let mut writer = Writer { page, report, source, language: report.language, detail };
        writer.report();
        writer
    };
    let mut writer = draw(if layout.all { Detail::All } else { Detail::Brief });
    if !layout.all && writer.page.height > SCREEN_ROWS {
        writer = draw(Detail::Tight);
    }
    // Advice is never cut to fit. Where it pushes the cause off the screen, that is said again.
    if let Some(finding) = report.findings.first()
        && layout.height.is_some_and(|height| writer.page.height >= height)
    {
        writer.page.row(&[]);
        writer.headline(&finding.title, finding.severity);
    }
    writer.page.text
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// As `Brief`, with no pointer under the message, and a chain that does not repeat the cause.
    Tight,
    /// The first finding, with its likeliest route.
    Brief,
    All,
}

struct Writer<'a> {
    page: Page,
    report: &'a Report,
    source: &'a str,
    language: Language,
    detail: Detail,
}

impl Writer<'_> {
    fn shows_all(&self) -> bool {
        self.detail == Detail::All
    }

    fn report(&mut self) {
        let report = self.report;
        let in_full =
            if self.shows_all() { report.findings.len() } else { report.findings.len().min(1) };
        let (full, brief) = report.findings.split_at(in_full);
        let (warning, notes) = report.warning_and_notes();
        if let Some(warning) = warning {
            let label = say!(self.language, text.warning);
            self.page.hanging(&[(CAUTION, label)], (NORMAL, warning));
        }
        if full.is_empty() {
            self.headline(words::outcome(report), None);
            self.place();
        }
        for (index, finding) in full.iter().enumerate() {
            if index > 0 {
                self.page.row(&[]);
            }
            self.headline(&finding.title, finding.severity);
            self.evidence(finding);
            if index == 0 {
                self.place();
            }
            self.advice(finding);
        }
        self.further_findings(brief);
        if self.shows_all() {
            self.harmless();
        }
        self.list(say!(self.language, text.label_note), notes.iter().cloned());
        self.left_out();
    }

    fn headline(&mut self, title: &str, severity: Option<Severity>) {
        let language = self.language;
        let (style, label) = match self.report.outcome {
            Outcome::Failed => (ALARM, say!(language, text.error)),
            Outcome::Succeeded => (GOOD, say!(language, text.ok)),
            Outcome::Incomplete => (CAUTION, say!(language, text.incomplete)),
            Outcome::NoLog if severity == Some(Severity::Mistake) => {
                (ALARM, say!(language, text.mistake))
            }
            Outcome::NoLog if severity == Some(Severity::Note) => {
                (CAUTION, say!(language, text.note))
            }
            Outcome::NoLog => (CAUTION, say!(language, text.no_log)),
        };
        self.page.hanging(&[(style, label)], (STRONG, title));
    }

    fn evidence(&mut self, finding: &Finding) {
        let confidence = words::confidence(finding.confidence, self.language);
        let caption = match self.report.outcome {
            Outcome::NoLog => finding.id.clone(),
            _ => format!("{} · {confidence}", finding.id),
        };
        let (caption, max_rows) =
            if finding.is_known() { (caption.as_str(), KNOWN_ROWS) } else { ("", UNKNOWN_ROWS) };
        let max_rows = if self.shows_all() { usize::MAX } else { max_rows };
        let snippets = finding.evidence.iter().enumerate().map(|(index, evidence)| Snippet {
            source: self.source,
            evidence,
            label: match index {
                _ if self.detail == Detail::Tight => None,
                0 => Some(words::certainty(finding, self.language)),
                _ => Some(say!(self.language, text.related)),
            },
            caption: if index == 0 { caption } else { "" },
            max_rows,
        });
        let shown = if self.shows_all() { usize::MAX } else { 1 };
        snippets.take(shown).for_each(|snippet| snippet.draw(&mut self.page));
    }

    /// Where the run failed or stopped.
    fn place(&mut self) {
        let (report, language) = (self.report, self.language);
        let failures = report.failures.iter().take(self.listed());
        let places =
            failures.filter_map(|failure| words::failure(failure, language, str::to_owned));
        self.list(say!(self.language, text.label_failed), places);
        self.list(say!(self.language, text.label_stopped), report.stopped_at.clone());
    }

    fn advice(&mut self, finding: &Finding) {
        let language = self.language;
        if self.report.hosts_differ() {
            self.list(
                say!(self.language, text.label_seen),
                words::hosts(&finding.hosts, language, str::to_owned),
            );
        }
        // The last link is the headline, and the snippet has its line.
        let chain = match finding.chain.split_last() {
            Some((_, effects)) if self.detail == Detail::Tight => effects,
            _ => &finding.chain,
        };
        let links = chain.iter().enumerate().map(|(index, link)| {
            let arrow = if index == 0 { "" } else { "← " };
            format!("{arrow}{}", words::link(&link.title, link, language, str::to_owned))
        });
        self.list(
            if self.detail == Detail::Tight {
                say!(self.language, text.label_explains)
            } else {
                say!(self.language, text.label_because)
            },
            links,
        );
        self.list(say!(self.language, text.label_why), [finding.explanation.clone()]);
        if self.shows_all() {
            self.steps(&finding.steps);
        } else {
            self.steps(&plan::likeliest(&finding.steps));
        }
        if self.shows_all() {
            // An address is not wrapped, so that it can be opened.
            for address in &finding.references {
                self.page.row(&[
                    (STRONG, &self.label(say!(self.language, text.label_see))),
                    (NORMAL, address),
                ]);
            }
        }
    }

    fn steps(&mut self, steps: &[Step]) {
        let (language, mut site) = (self.language, None);
        let gap = say!(language, text.between_sentences);
        for (index, Numbered { step, number, opens }) in
            plan::numbered(steps, language).into_iter().enumerate()
        {
            let word =
                opens.unwrap_or(if index == 0 { say!(language, text.label_fix) } else { "" });
            let (label, number) = (self.label(word), format!("{number}. "));
            let warning = format!("{}{gap}", say!(language, report.destroys_data));
            let mark = (ALARM, if step.destructive { warning.as_str() } else { "" });
            // A place holds until the next one is named.
            let on = step.on.as_ref().filter(|on| opens.is_some() || site != Some(*on));
            site = step.on.as_ref().or(site);
            let on = on.into_iter().map(|on| say!(language, report.site, on));
            let blanks = plan::blanks(step, language, str::to_owned).map(|it| format!("{gap}{it}"));
            let text: String = on.chain([step.text.clone()]).chain(blanks).collect();
            self.page.marked(&[(STRONG, &label), (NORMAL, &number)], mark, (NORMAL, &text));
            if let Some(command) = &step.command {
                self.page.command(wrap::width(&label) + number.len() + 2, command);
            }
        }
    }

    fn further_findings(&mut self, findings: &[Finding]) {
        let (language, hosts_differ) = (self.language, self.report.hosts_differ());
        let briefs = findings.iter().take(LISTED).map(|finding| {
            let line = finding.evidence.first().map(|evidence| {
                words::place(evidence.source.as_deref(), evidence.line, language, str::to_owned)
            });
            let hosts = words::hosts(&finding.hosts, language, str::to_owned);
            let place: Vec<_> = line.into_iter().chain(hosts.filter(|_| hosts_differ)).collect();
            format!("{} ({})", finding.title, place.join(say!(language, report.comma)))
        });
        self.list(say!(self.language, text.label_also), briefs);
    }

    fn harmless(&mut self) {
        let mut label = self.label(say!(self.language, text.label_harmless));
        for harmless in &self.report.harmless {
            let line = words::place(
                harmless.source.as_deref(),
                harmless.line,
                self.language,
                str::to_owned,
            );
            let quoted = format!("{line}: {}", plain::line(&harmless.text));
            let room = self.page.width - wrap::width(&label);
            self.page.row(&[(STRONG, &label), (FAINT, &wrap::clip(&quoted, room))]);
            label = self.label("");
            self.page.hanging(&[(NORMAL, &label)], (NORMAL, &harmless.explanation));
        }
    }

    /// Says so if a brief report holds back advice or whole items.
    fn left_out(&mut self) {
        let Report { findings, failures, harmless, .. } = self.report;
        let options = findings.iter().take(1).flat_map(|it| &it.steps).filter_map(|it| it.option);
        let language = self.language;
        let fixes = match options.max().unwrap_or(1) - 1 {
            0 => None,
            1 => Some(say!(language, text.other_fix).into()),
            count => Some(say!(language, text.other_fixes, count)),
        };
        let findings = match findings.len().saturating_sub(1) {
            0 => None,
            1 => Some(say!(language, text.more_finding).into()),
            count => Some(say!(language, text.more_findings, count)),
        };
        let failures = match failures.len().saturating_sub(LISTED) {
            0 => None,
            1 => Some(say!(language, text.more_failure).into()),
            count => Some(say!(language, text.more_failures, count)),
        };
        let harmless = match harmless.len() {
            0 => None,
            1 => Some(say!(language, text.harmless_line).into()),
            count => Some(say!(language, text.harmless_lines, count)),
        };
        let parts = [fixes, findings, failures, harmless].into_iter().flatten();
        let parts = parts.collect::<Vec<String>>().join(say!(language, report.list_comma));
        if self.shows_all() || parts.is_empty() {
            return;
        }
        let hint = say!(self.language, text.all_shows, parts);
        self.page.hanging(
            &[(STRONG, &self.label(say!(self.language, text.label_more)))],
            (FAINT, &hint),
        );
    }

    /// Paragraphs under one label.
    fn list(&mut self, label: &str, paragraphs: impl IntoIterator<Item = String>) {
        let mut label = self.label(label);
        for paragraph in paragraphs {
            self.page.hanging(&[(STRONG, &label)], (NORMAL, &paragraph));
            label = self.label("");
        }
    }

    /// A label, padded to the width of its language's longest.
    fn label(&self, label: &str) -> String {
        let column = self.language.pick(9, 6);
        format!("{label}{}", " ".repeat(column - wrap::width(label)))
    }

    fn listed(&self) -> usize {
        if self.shows_all() { usize::MAX } else { LISTED }
    }
}
