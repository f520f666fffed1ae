//! `whyfail check FILE...`: the mistakes in a configuration, before the install.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use clap::ValueHint;

use super::{
    diagnose::ReportFormat,
    input::{self, Input},
    options::AnalyzerOptions,
    output::Output,
};
use crate::{
    analyzer::Analyzer,
    config_files,
    messages::say,
    reading::Reading,
    render::{json, markdown, text},
    report::{Language, Report, Severity},
};

const HAS_MISTAKE: u8 = 1;

/// Find the mistakes in a configuration, before the install
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.check))]
pub(super) struct Args {
    /// The configuration files of one cluster; `-` is standard input
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,

    /// The release of kk that will read it, such as v3.0.13
    #[arg(long, value_name = "VERSION")]
    kk: Option<String>,

    /// How to write the report
    #[arg(short, long, value_enum, default_value_t = ReportFormat::Text)]
    format: ReportFormat,

    #[command(flatten)]
    analyzer: AnalyzerOptions,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    ensure!(
        args.kk.as_deref().is_none_or(config_files::is_version),
        "--kk takes a version such as v3.0.13"
    );
    let analyzer = args.analyzer.build()?;
    let named = args.files.iter().map(|path| Ok((input::name_of(path), read(&analyzer, path)?)));
    let report = config_files::report(&analyzer, named.collect::<Result<_>>()?, args.kk.as_deref());

    let has_mistake = report.findings.iter().any(|it| it.severity == Some(Severity::Mistake));
    let mut output = Output::open(None)?;
    let rendered = render(&report, args.format, &output)?;
    match output.write_all(rendered.as_bytes()).map_err(Into::into).and_then(|()| output.finish()) {
        // `whyfail check config.yaml | head -1` still tells of a mistake.
        Err(error) if !super::is_closed_pipe(&error) => Err(error),
        _ => Ok(if has_mistake { HAS_MISTAKE.into() } else { ExitCode::SUCCESS }),
    }
}

fn read(analyzer: &Analyzer, path: &Path) -> Result<Reading> {
    let mut input = Input::open(path, analyzer.language())?;
    let (name, mut bytes) = (input.name.clone(), Vec::new());
    input.for_each_chunk(|chunk| {
        bytes.extend_from_slice(chunk);
        config_files::check_size(bytes.len()).with_context(|| name.clone())
    })?;
    config_files::read(analyzer, &bytes).context(name)
}

fn render(report: &Report, format: ReportFormat, output: &Output) -> Result<String> {
    let layout =
        text::Layout { width: output.width, height: None, colour: output.colour, all: true };
    let (body, gap) = match format {
        ReportFormat::Json => return Ok(json::pretty(report)?),
        _ if report.findings.is_empty() => (String::new(), ""),
        ReportFormat::Text => (text::render(report, "", layout), "\n"),
        ReportFormat::Markdown => (markdown::body(report), "\n"),
    };
    let count =
        |severity| report.findings.iter().filter(|it| it.severity == Some(severity)).count();
    let (mistakes, notes) = (count(Severity::Mistake), count(Severity::Note));
    let summary = say!(report.language, cli.check_summary, mistakes, notes);
    Ok(format!("{body}{gap}{summary}\n"))
}
