//! What the targets in `fuzz/` need of the front ends. Only `cargo fuzz` builds it.

use std::io;

use clap::ValueEnum;

use crate::{
    analyzer::Analyzer,
    bundle::Files,
    config_files,
    render::{json, markdown, text},
    report::Report,
    thread::export::source,
    triage::{Archive, ArchiveSettings, Filter, Format, Style},
};

/// A report as text of this width without colour, as Markdown and as JSON.
pub fn render(report: &Report, width: usize) -> io::Result<[String; 3]> {
    let layout = text::Layout { width, height: Some(24), colour: false, all: true };
    Ok([text::render(report, "stdin", layout), markdown::body(report), json::pretty(report)?])
}

/// The report on a tar, a zip or any other file, unless it is refused.
pub fn bundle(analyzer: &Analyzer, bytes: &[u8]) -> Option<Report> {
    let files = Files::read(analyzer, |walk| Ok(walk.add_stream("bundle", bytes)?)).ok()?;
    Some(analyzer.report(&files.case(), analyzer.language()))
}

/// What `whyfail check` finds in a file, unless it is refused.
pub fn check(analyzer: &Analyzer, bytes: &[u8]) -> Option<Report> {
    let reading = config_files::read(analyzer, bytes).ok()?;
    Some(config_files::report(analyzer, vec![("config".into(), reading)], Some("v3.1.1")))
}

/// What `whyfail triage NAME --format FORMAT` prints for a file that holds `export`.
pub fn triage(analyzer: &Analyzer, name: &str, export: &[u8], format: &str) -> io::Result<Vec<u8>> {
    let format = Format::from_str(format, false).map_err(io::Error::other)?;
    let settings = ArchiveSettings {
        filter: Filter::default(),
        base_url: None,
        bots: Vec::new(),
        compare: None,
    };
    let style = Style { language: analyzer.language(), top: None, width: 80, colour: false };
    let archive = Archive::read(analyzer, &settings, source::records(name, export), 0);
    let mut output = Vec::new();
    archive.write(analyzer, format, style, &mut output)?;
    Ok(output)
}
