//! `whyfail redact [FILE]`: a paste with its secrets masked.

use std::{
    io::{self, IsTerminal, Read, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use flate2::read::MultiGzDecoder;

use super::{input::Input, language::LANGUAGE, output::Output};
use crate::{Error, input, messages::say, picture, redact, render::plain, report::Language};

/// The whole text is held, because a secret can recur before the line that gives it away.
const MAX_BYTES: usize = 256 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Print a paste with its passwords, tokens and private keys masked
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.redact))]
pub(super) struct Args {
    /// A log, configuration or post; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// Write to FILE, which is replaced only once it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let mut output = Output::open(args.output.as_deref())?;
    let input = Input::open(&args.file, *LANGUAGE)?;
    let text = read_text(input.reader).context(input.name)?;
    let mut masked = redact(&text);
    // A file or pipe gets the paste as it was, colour codes and all. A terminal would obey them.
    if args.output.is_none() && io::stdout().is_terminal() {
        masked = plain::text(&masked);
    }
    output.write_all(masked.as_bytes())?;
    output.finish()?;
    Ok(ExitCode::SUCCESS)
}

fn read_text(reader: impl Read) -> Result<String> {
    let mut bytes = read_unpacked(reader)?;
    if picture::is_picture(&bytes) {
        bytes = picture::recognize(&bytes, None)?.into_bytes();
    }
    Ok(input::decode(&bytes)?)
}

pub(super) fn read_unpacked(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = read_within_limit(reader)?;
    // Unpacked here, so that the limit holds for the text too.
    if bytes.starts_with(&GZIP_MAGIC) {
        bytes = read_within_limit(MultiGzDecoder::new(&bytes[..])).context("cannot unpack it")?;
        ensure!(!bytes.starts_with(&GZIP_MAGIC), Error::Binary);
    }
    Ok(bytes)
}

fn read_within_limit(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() <= MAX_BYTES,
        "the text is larger than the limit of {} MiB; give only its end, as from `tail`",
        MAX_BYTES >> 20
    );
    Ok(bytes)
}
