//! `whyfail [FILE]...`: diagnoses logs.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use clap::{ValueEnum, ValueHint};
use serde::Serialize;

use super::{
    REFUSED,
    input::{self, Input},
    options::AnalyzerOptions,
    output::Output,
    pipeline, tee,
};
use crate::{
    advise::rulings::Ruling,
    analyzer::Analyzer,
    bundle::{Files, Walk},
    messages::say,
    picture,
    render::{json, markdown, plain, quote, text},
    report::{Language, Outcome, Report},
    triage::{Solved, SolvedThread, twins},
    unpack::Peeked,
};

/// The status, with `--exit-code`, of a run that failed.
const RUN_FAILED: u8 = 1;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Logs, whole posts, screenshots, folders or archives, each diagnosed apart; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    /// Read all the files as one case, and write one report
    #[arg(long, conflicts_with = "tee")]
    together: bool,

    /// How to write the report
    #[arg(short, long, value_enum, default_value_t = ReportFormat::Text)]
    format: ReportFormat,

    /// Write the report to FILE, which is replaced only once it is complete
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// Show every finding in full in a text report, not only the first
    #[arg(short, long)]
    all: bool,

    /// Show each claim, and the rule that linked or dropped it
    #[arg(long)]
    explain: bool,

    /// Also list the solved threads with the same cause in FILE, from `triage --format jsonl`
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    archive: Option<PathBuf>,

    /// Copy the input to stdout as it comes, unmasked; the report goes to stderr or --output
    #[arg(long)]
    tee: bool,

    /// Exit with 1 if the log shows a failed run
    #[arg(long)]
    exit_code: bool,

    #[command(flatten)]
    analyzer: AnalyzerOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum ReportFormat {
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
}

/// A report, with the keys that only the command line adds.
#[derive(Serialize)]
struct Diagnosed<'a> {
    /// Its input, where several reports are written.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(flatten)]
    report: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    claims: Option<Vec<Ruling>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solved_before: Option<Vec<SolvedThread>>,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    args.check()?;
    let analyzer = args.analyzer.build()?;
    let solved =
        args.archive.as_deref().map(|path| super::triage::solved(path, &analyzer)).transpose()?;
    let mut output = match &args.output {
        None if args.tee => Output::stderr(),
        path => Output::open(path.as_deref())?,
    };
    let mut status = 0;
    let cases = args.files.chunks(if args.together { args.files.len() } else { 1 });
    let last = cases.len() - 1;
    for (index, paths) in cases.enumerate() {
        let name = input::name_of(&paths[0]);
        let diagnosed = match args.read(&analyzer, paths) {
            Ok(files) => args.diagnose(&analyzer, solved.as_ref(), &name, files),
            Err(error) if !args.has_several_reports() => return Err(error),
            Err(error) => {
                super::tell(format_args!("{error:#}"));
                status = REFUSED;
                continue;
            }
        };
        if args.exit_code && diagnosed.report.outcome == Outcome::Failed {
            status = status.max(RUN_FAILED);
        }
        let gap = if args.format != ReportFormat::Json
            && (index > 0 || args.tee && args.output.is_none())
        {
            "\n"
        } else {
            ""
        };
        let mut rendered = args.render(&diagnosed, &name, &output)?;
        if index == last && args.has_several_reports() && args.format == ReportFormat::Text {
            rendered += say!(analyzer.language(), cli.add_together);
        }
        match write!(output, "{gap}{rendered}").and_then(|()| output.flush()).map_err(Into::into) {
            // `whyfail --exit-code log | head -1` still tells a failed run.
            Err(error) if super::is_closed_pipe(&error) => return Ok(status.into()),
            written => written?,
        }
    }
    // With an input missing the result is not complete, so it replaces no earlier one.
    if status != REFUSED {
        output.finish()?;
    }
    Ok(status.into())
}

impl Args {
    fn has_several_reports(&self) -> bool {
        self.files.len() > 1 && !self.together
    }

    fn diagnose<'a>(
        &self,
        analyzer: &Analyzer,
        solved: Option<&Solved>,
        name: &'a str,
        files: Files,
    ) -> Diagnosed<'a> {
        let (case, language) = (files.case(), analyzer.language());
        let mut report = analyzer.report(&case, language);
        let claims = self.explain.then(|| case.rulings(analyzer.database(), language));
        report.notes.extend(files.notes);
        let solved_before = solved.map(|it| it.twins(&report, analyzer.database(), |_| false));
        Diagnosed {
            file: self.has_several_reports().then_some(name),
            report,
            claims,
            solved_before,
        }
    }

    /// Reads the inputs of one report.
    fn read(&self, analyzer: &Analyzer, paths: &[PathBuf]) -> Result<Files> {
        let path = match paths {
            [path] if self.tee || !path.is_dir() => path,
            _ => return self.read_bundle(analyzer, paths),
        };
        let mut input = Input::open(path, analyzer.language())?;
        let name = input.name.clone();
        // `--tee` passes each byte on at once, so it cannot look ahead for an archive.
        if self.tee {
            let mut stream = analyzer.stream();
            tee::pass_through(input, |chunk| stream.push(chunk).with_context(|| name.clone()))?;
            return stream.into_reading().map(Files::only).context(name);
        }
        let peeked = Peeked::new(input.reader);
        match peeked.is_archive() {
            true if is_on_disk(path) => self.read_bundle(analyzer, paths),
            true => Files::read(analyzer, |walk| Ok(walk.add_stream(&name, peeked)?)),
            false if peeked.is_picture() => {
                let bytes =
                    picture::read_bytes(peeked).with_context(|| format!("cannot read {name}"))?;
                let tsv = picture::recognize(&bytes, None).with_context(|| name.clone())?;
                analyzer.read(tsv.as_bytes()).map(Files::only).context(name)
            }
            false => {
                input.reader = Box::new(peeked);
                pipeline::read(analyzer, input).map(Files::only)
            }
        }
    }

    fn read_bundle(&self, analyzer: &Analyzer, paths: &[PathBuf]) -> Result<Files> {
        Files::read(analyzer, |walk| {
            self.output.iter().for_each(|output| walk.pass_over(output));
            paths.iter().try_for_each(|path| add(walk, path, analyzer.language()))
        })
    }

    fn check(&self) -> Result<()> {
        ensure!(
            !self.explain || self.format != ReportFormat::Markdown,
            "--explain is for text or JSON, and not for a post"
        );
        ensure!(
            !self.tee || self.files.len() == 1,
            "--tee takes one input; join several with `cat`"
        );
        super::output::ensure_logs_are_kept(self.output.as_deref(), &self.files)?;
        Ok(())
    }

    fn render(&self, diagnosed: &Diagnosed, name: &str, output: &Output) -> Result<String> {
        let layout = text::Layout {
            width: output.width,
            height: output.height,
            colour: output.colour,
            all: self.all,
        };
        let (report, several) = (&diagnosed.report, self.has_several_reports());
        let solved = diagnosed.solved_before.as_deref().unwrap_or_default();
        let markdown = || markdown::body(report) + &twins::markdown(solved, report.language);
        let text = || {
            let claims = diagnosed
                .claims
                .iter()
                .map(|it| text::rulings::render(it, report.language, layout));
            text::render(report, name, layout)
                + &twins::text(solved, report.language, layout.width)
                + &claims.collect::<String>()
        };
        Ok(match self.format {
            ReportFormat::Text if several => format!("==> {} <==\n{}", plain::line(name), text()),
            ReportFormat::Text => text(),
            ReportFormat::Json if several => json::line(diagnosed)?,
            ReportFormat::Json => json::pretty(diagnosed)?,
            ReportFormat::Markdown if several => {
                format!("## {}\n\n{}", quote::code_span(name), markdown())
            }
            ReportFormat::Markdown => markdown(),
        })
    }
}

fn add(walk: &mut Walk, path: &Path, language: Language) -> Result<()> {
    if is_on_disk(path) {
        return Ok(walk.add_path(path)?);
    }
    let Input { name, reader } = Input::open(path, language)?;
    Ok(walk.add_stream(&name, reader)?)
}

/// Whether it is a folder or a regular file, and not a pipe as in `<(journalctl -u kubelet)`.
fn is_on_disk(path: &Path) -> bool {
    path != Path::new("-") && (path.is_file() || path.is_dir())
}
