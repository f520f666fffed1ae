//! `whyfail events`: the parser's view of a log.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result};

use super::{input::Input, language::LANGUAGE, output::Output};
use crate::{
    log_event::{EventReader, LogEvent},
    messages::say,
    render::json,
    report::Language,
};

/// Print what each line of a log says, as JSON Lines
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.events))]
pub(super) struct Args {
    /// The log, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

/// Writes each event as it comes, since one chunk of gzip can hold millions.
struct Printer {
    output: Output,
    /// A write that failed. The parser cannot be stopped, so this waits for the end of the chunk.
    failure: Option<io::Error>,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let mut input = Input::open(&args.file, *LANGUAGE)?;
    let name = input.name.clone();
    let mut reader = EventReader::new();
    let mut printer = Printer { output: Output::stdout(), failure: None };
    input.for_each_chunk(|chunk| {
        reader.push(chunk, &mut |event| printer.add(&event)).with_context(|| name.clone())?;
        printer.flush()
    })?;
    reader.finish(&mut |event| printer.add(&event)).context(name)?;
    printer.flush()?;
    Ok(ExitCode::SUCCESS)
}

impl Printer {
    fn add(&mut self, event: &LogEvent) {
        if self.failure.is_none() {
            self.failure = self.write(event).err();
        }
    }

    fn write(&mut self, event: &LogEvent) -> io::Result<()> {
        self.output.write_all(json::line(event)?.as_bytes())
    }

    fn flush(&mut self) -> Result<()> {
        Ok(self.failure.take().map_or_else(|| self.output.flush(), Err)?)
    }
}
