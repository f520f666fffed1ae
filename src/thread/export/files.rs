//! Finds the files that paths name.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fs::{File, Metadata},
    io::{self, Read},
    iter,
    path::{Path, PathBuf},
};

use super::{
    ExportError,
    record::Place,
    source::{self, Records},
};

/// What a browser saves beside a page, and what people attach to a post.
const NOT_POSTS: [&str; 13] =
    ["png", "jpg", "jpeg", "gif", "webp", "svg", "ico", "css", "js", "woff", "woff2", "ttf", "mp4"];

/// The files under some paths, each once, whatever the order of the paths.
#[derive(Debug, Default)]
pub(crate) struct ExportFiles {
    /// From where a file really is to the first of its names in sort order.
    names: BTreeMap<PathBuf, PathBuf>,
    /// Hidden files and folders, pictures and the like.
    passed_over: HashSet<PathBuf>,
    errors: Vec<ExportError>,
}

impl ExportFiles {
    /// Looks through `paths`, where `-` is standard input. In a folder, `output` is passed over.
    pub(crate) fn find(paths: &[PathBuf], output: Option<&Path>) -> Self {
        let mut files = Self::default();
        let output = output.map(real);
        for path in paths {
            if !is_stdin(path) && path.is_dir() {
                files.add_folder(path, output.as_deref());
            } else {
                files.add(real(path), path);
            }
        }
        files
    }

    fn add(&mut self, real: PathBuf, path: &Path) {
        let name = self.names.entry(real).or_insert_with(|| path.to_owned());
        if path < name.as_path() {
            path.clone_into(name);
        }
    }

    fn add_folder(&mut self, folder: &Path, output: Option<&Path>) {
        // However links lead back or across, each folder is entered once.
        let mut entered = HashSet::new();
        let mut pending = vec![folder.to_owned()];
        let mut is_empty = true;
        while let Some(path) = pending.pop() {
            let real = real(&path);
            if output == Some(&real) || entered.contains(&real) {
                continue;
            }
            if path != folder && !may_hold_posts(&path) {
                self.passed_over.insert(real);
                continue;
            }
            if !path.is_dir() {
                self.add(real, &path);
                is_empty = false;
                continue;
            }
            entered.insert(real);
            match entries(&path) {
                Ok(entries) => pending.extend(entries.into_iter().rev()),
                Err(error) => {
                    self.errors.push(open_error(&path, &error));
                    is_empty = false;
                }
            }
        }
        if is_empty {
            self.errors.push(place(folder).error("this folder holds no export and no post"));
        }
    }

    pub(crate) fn passed_over(&self) -> usize {
        self.passed_over.len()
    }

    /// The size of all the files, unless one is a pipe.
    pub(crate) fn total_bytes(&self) -> Option<u64> {
        let size = |path: &PathBuf| match path.metadata() {
            Ok(metadata) => metadata.is_file().then_some(metadata.len()),
            Err(_) => (!is_stdin(path)).then_some(0),
        };
        self.names.values().map(size).sum()
    }

    /// The records of each file in turn. Every file is read through `watch`, to show progress.
    pub(crate) fn records<'a, R: Read + Send + 'a>(
        self,
        watch: impl Fn(Box<dyn Read + Send>) -> R + Send + 'a,
    ) -> Records<'a> {
        let records = self.names.into_values().flat_map(move |path| {
            if is_stdin(&path) {
                return source::records("stdin", watch(Box::new(io::stdin())));
            }
            match File::open(&path) {
                Ok(file) => source::records(&path.to_string_lossy(), watch(Box::new(file))),
                Err(error) => Box::new(iter::once(Err(open_error(&path, &error)))),
            }
        });
        Box::new(self.errors.into_iter().map(Err).chain(records))
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn entries(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    folder.read_dir()?.map(|entry| Ok(entry?.path())).collect()
}

fn may_hold_posts(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let extension = path.extension().unwrap_or_default();
    let is_asset = NOT_POSTS.iter().any(|asset| extension.eq_ignore_ascii_case(asset));
    // A pipe or device could keep the reader waiting for ever. A broken link fails when it is opened.
    let is_readable = |found: Metadata| found.is_dir() || (found.is_file() && !is_asset);
    !is_hidden && path.metadata().map_or(true, is_readable)
}

fn place(path: &Path) -> Place {
    Place::whole(path.to_string_lossy())
}

fn open_error(path: &Path, error: &io::Error) -> ExportError {
    place(path).error(match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder; check the path".into(),
        _ => format!("cannot open it: {error}"),
    })
}
