//! Opens a `FILE` argument, where `-` is standard input.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
    path::Path,
};

use anyhow::{Context, Result, bail};

use crate::{input::packing::Packing, messages::say, report::Language, unpack};

const MAX_WHOLE_BYTES: usize = 256 << 20;
const CHUNK_BYTES: usize = 64 * 1024;
/// A Linux terminal drops the rest of a typed or pasted line.
const TERMINAL_LINE_BYTES: usize = 4095;
const END_KEYS: &str = if cfg!(windows) { "Ctrl-Z, Enter" } else { "Ctrl-D" };

/// What messages call an input: the path as given, or `stdin`.
pub(super) fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "stdin".into() } else { path.display().to_string() }
}

/// A file or standard input.
pub(super) struct Input {
    pub(super) name: String,
    pub(super) reader: Box<dyn Read + Send>,
}

impl Input {
    /// Opens `path`. If that is `-` and a terminal, says in `language` how to paste.
    pub(super) fn open(path: &Path, language: Language) -> Result<Self> {
        let name = name_of(path);
        if path == Path::new("-") {
            return Ok(Self::stdin(name, language));
        }
        if path.is_dir() {
            bail!("{name} is a directory; name a file in it");
        }
        match File::open(path) {
            Ok(file) => Ok(Self { name, reader: Box::new(file) }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!("{name}: no such file; check the path, or see `whyfail --help`")
            }
            Err(error) => Err(error).context(format!("cannot open {name}")),
        }
    }

    fn stdin(name: String, language: Language) -> Self {
        if !io::stdin().is_terminal() {
            return Self { name, reader: Box::new(io::stdin()) };
        }
        super::tell(say!(language, cli.how_to_paste, keys = END_KEYS));
        Self { name, reader: Box::new(TerminalPaste(language)) }
    }

    /// All its bytes. Gzip is undone here, so that the limit holds for the text too.
    pub(super) fn read_whole(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader.by_ref().take(MAX_WHOLE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let whole = match Packing::of(&bytes) {
            _ if bytes.len() > MAX_WHOLE_BYTES => None,
            Packing::Gzip => unpack::gunzip_within(&bytes, MAX_WHOLE_BYTES)?,
            _ => Some(bytes),
        };
        whole.with_context(|| {
            format!(
                "the text is larger than the limit of {} MiB; give only its end, as from `tail`",
                MAX_WHOLE_BYTES >> 20
            )
        })
    }

    /// Hands each piece to `take` as soon as it arrives, until the input ends or `take` fails.
    pub(super) fn for_each_chunk(
        &mut self,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut chunk = vec![0; CHUNK_BYTES];
        loop {
            match self.reader.read(&mut chunk) {
                Ok(0) => return Ok(()),
                Ok(length) => take(&chunk[..length])?,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error).context(format!("cannot read {}", self.name)),
            }
        }
    }
}

/// Standard input on a terminal, which gives one line a read.
struct TerminalPaste(Language);

impl Read for TerminalPaste {
    fn read(&mut self, line: &mut [u8]) -> io::Result<usize> {
        let length = io::stdin().read(line)?;
        if cfg!(target_os = "linux") && length >= TERMINAL_LINE_BYTES {
            super::tell(say!(self.0, cli.line_cut_short));
        }
        Ok(length)
    }
}
