//! Draws a report, a file for each format. All quoting of log text for a format happens here.

#[cfg(feature = "cli")]
pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod plain;
mod plan;
pub(crate) mod quote;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod words;

use crate::report::Report;

impl Report {
    /// The report as Markdown for a forum or a chat. Text from the log cannot become markup.
    pub fn to_markdown(&self) -> String {
        markdown::body(self)
    }

    /// The whole report as plain text, 80 columns wide, with no colours or control characters.
    pub fn to_text(&self) -> String {
        let layout = text::Layout { width: 80, height: None, colour: false, all: true };
        text::render(self, "log", layout)
    }
}
