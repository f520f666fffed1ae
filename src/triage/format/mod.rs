//! Draws an archive's report: a head, a piece for each row, and a tail made from the summary.

mod csv;
mod faq;
mod html;
mod link;
mod markdown;
mod text;
pub(crate) mod twins;

use std::io;

use super::{row::Row, summary::Summary};
use crate::{render::json, report::Language};

/// The months that a trend in text covers.
const TREND_MONTHS: i32 = 12;

/// The values of `--format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// The top causes, on one screen
    Text,
    /// A line of JSON for each thread, with its whole report
    Jsonl,
    /// A row for each thread, for a spreadsheet
    Csv,
    /// The top causes, to paste into an issue
    #[value(alias = "md")]
    Markdown,
    /// One page with charts, search and each thread's evidence
    Html,
    /// The top causes with their advice and solved threads, to pin on a forum
    Faq,
}

/// How to draw a summary.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub(crate) language: Language,
    /// How long each list may be, if not the format's own choice.
    pub(crate) top: Option<usize>,
    pub(crate) width: usize,
    pub(crate) colour: bool,
}

impl Format {
    /// Whether it says itself how many records were read.
    pub(crate) fn accounts_for_records(self) -> bool {
        self.has_summary() && self != Self::Faq
    }

    pub(super) fn shows_steps(self) -> bool {
        matches!(self, Self::Jsonl | Self::Html | Self::Faq)
    }

    pub(super) fn has_summary(self) -> bool {
        !matches!(self, Self::Jsonl | Self::Csv)
    }

    pub(super) fn head(self, style: Style) -> io::Result<Vec<u8>> {
        match self {
            Self::Csv => csv::head(),
            Self::Html => Ok(html::head(style.language).into()),
            Self::Text | Self::Jsonl | Self::Markdown | Self::Faq => Ok(Vec::new()),
        }
    }

    pub(super) fn row(self, row: &Row, style: Style) -> io::Result<Vec<u8>> {
        match self {
            Self::Jsonl => Ok(json::line(row)?.into()),
            Self::Csv => csv::row(row),
            Self::Html => Ok(html::row(row, style.language)?.into()),
            Self::Text | Self::Markdown | Self::Faq => Ok(Vec::new()),
        }
    }

    pub(super) fn tail(self, summary: &Summary, style: Style) -> io::Result<String> {
        match self {
            Self::Text => Ok(text::summary(summary, style)),
            Self::Markdown => Ok(markdown::summary(summary, style)),
            Self::Faq => Ok(faq::page(summary, style)),
            Self::Html => Ok(html::tail(summary, style.language)?),
            Self::Jsonl | Self::Csv => Ok(String::new()),
        }
    }
}

/// A bar for each count, scaled to the greatest, and a dot for none.
fn sparkline(counts: &[usize]) -> String {
    const BARS: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let greatest = counts.iter().copied().max().unwrap_or(0).max(1);
    counts.iter().map(|count| BARS[(count * (BARS.len() - 1)).div_ceil(greatest)]).collect()
}
