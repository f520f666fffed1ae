//! Where a result goes: a stream, or a file that is replaced only once the result is complete.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};
use terminal_size::{Height, Width, terminal_size_of};

const DEFAULT_WIDTH: usize = 80;
/// As many as Linux follows.
const MAX_SYMLINKS: usize = 40;

/// A buffered destination. A file is left as it was unless [`Output::finish`] succeeds.
pub(super) struct Output {
    name: String,
    sink: Destination,
    /// Whether to use colour: on a terminal, unless `NO_COLOR` is set.
    pub(super) colour: bool,
    /// The terminal's columns, or 80.
    pub(super) width: usize,
    /// The terminal's rows.
    pub(super) height: Option<usize>,
}

enum Destination {
    Stream(BufWriter<Box<dyn Write + Send>>),
    /// The draft has no name, so nothing is left of it however the process ends.
    Replace {
        draft: BufWriter<File>,
        target: PathBuf,
    },
}

impl Output {
    /// Opens the value of `--output`, or stdout. Call it before the work, so that a bad path is
    /// refused at once.
    pub(super) fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|path| !matches!(path.to_str(), Some("-" | "/dev/stdout")))
        else {
            return Ok(Self::stdout());
        };
        let name = path.display().to_string();
        let sink = Destination::open(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self { name, sink, colour: false, width: DEFAULT_WIDTH, height: None })
    }

    pub(super) fn stdout() -> Self {
        let (colour, size) = (AutoStream::choice(&io::stdout()), terminal_size_of(io::stdout()));
        Self::standard("stdout", io::stdout(), colour, size)
    }

    pub(super) fn stderr() -> Self {
        let (colour, size) = (AutoStream::choice(&io::stderr()), terminal_size_of(io::stderr()));
        Self::standard("stderr", io::stderr(), colour, size)
    }

    fn standard(
        name: &str,
        stream: impl Write + Send + 'static,
        colour: ColorChoice,
        size: Option<(Width, Height)>,
    ) -> Self {
        Self {
            name: name.into(),
            sink: Destination::Stream(BufWriter::new(Box::new(stream))),
            // A Windows console shows colour codes as text until it is told otherwise.
            colour: colour != ColorChoice::Never
                && anstyle_query::windows::enable_ansi_colors() != Some(false),
            width: size.map_or(DEFAULT_WIDTH, |(width, _)| width.0.into()),
            height: size.map(|(_, height)| height.0.into()),
        }
    }

    /// Flushes a stream, or puts the complete file in place.
    pub(super) fn finish(mut self) -> Result<()> {
        self.flush()?;
        if let Destination::Replace { draft, target } = &mut self.sink {
            uninterrupted(|| replace(target, draft.get_mut()))
                .map_err(|error| self.named(error))?;
        }
        Ok(())
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Destination::Stream(stream) => stream,
            Destination::Replace { draft, .. } => draft,
        }
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush().map_err(|error| self.named(error))
    }
}

impl Destination {
    fn open(path: &Path) -> io::Result<Self> {
        let target = follow_symlinks(path);
        // Opening also refuses a directory, a read-only file and a loop of links.
        match OpenOptions::new().append(true).open(path) {
            Ok(file) if is_descriptor(&target) || !file.metadata()?.is_file() => {
                return Ok(Self::Stream(BufWriter::new(Box::new(file))));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let folder = folder_of(&target);
        // Names the real cause where the folder is missing, not the draft's made-up path.
        fs::metadata(folder)?;
        Ok(Self::Replace { draft: BufWriter::new(tempfile::tempfile_in(folder)?), target })
    }
}

/// Refuses an `--output` that is one of the logs, also where that log is standard input.
pub(super) fn ensure_logs_are_kept(output: Option<&Path>, logs: &[PathBuf]) -> Result<()> {
    if let Some(target) = output.and_then(|path| path.canonicalize().ok()) {
        let is_target = |path: &PathBuf| {
            let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
            path.canonicalize().is_ok_and(|path| path == target)
        };
        ensure!(
            !target.is_file() || !logs.iter().any(is_target),
            "--output would replace the log {}; choose another name",
            target.display()
        );
    }
    Ok(())
}

/// The file that `path` stands for. Unlike with `canonicalize`, it need not exist yet.
fn follow_symlinks(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_SYMLINKS {
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor(&path) => path = folder_of(&path).join(next),
            _ => break,
        }
    }
    path
}

/// Whether `path` is like `/dev/fd/2`: a file that someone holds open, and would lose if replaced.
fn is_descriptor(path: &Path) -> bool {
    let folder = folder_of(path).canonicalize();
    folder.is_ok_and(|folder| folder.starts_with("/proc") || folder.starts_with("/dev/fd"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(target: &Path, draft: &mut File) -> io::Result<()> {
    // Made by `File`, so that a new file's mode follows the umask.
    let mut complete = tempfile::Builder::new()
        .prefix(".whyfail-")
        .make_in(folder_of(target), |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(target) {
        // Only root may give a file away; anyone else becomes its owner, as with an editor.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(complete.as_file(), Some(old.uid()), Some(old.gid()));
        }
        complete.as_file().set_permissions(old.permissions())?;
    }
    draft.rewind()?;
    io::copy(draft, complete.as_file_mut())?;
    complete.as_file().sync_all()?;
    complete.persist(target)?;
    Ok(())
}

/// Runs short `work` with Ctrl-C and `kill` held off, so that it can clean up after itself.
fn uninterrupted(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let done = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&done))?;
    }
    let result = work();
    done.store(true, Ordering::SeqCst);
    result
}
