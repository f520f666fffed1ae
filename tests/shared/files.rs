//! Finds the files that tests walk.

use std::path::PathBuf;

use walkdir::WalkDir;

/// The files with `extension` at any depth under `dir`, sorted. There must be some.
pub fn under(dir: &str, extension: &str) -> Vec<PathBuf> {
    let walk = WalkDir::new(dir).sort_by_file_name().into_iter();
    let mut files = Vec::from_iter(walk.map(|entry| entry.unwrap().into_path()));
    files.retain(|path| path.extension().is_some_and(|found| found == extension));

    assert!(!files.is_empty(), "{dir} has no .{extension} file");
    files
}
