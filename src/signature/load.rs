//! Reads a user's folder of signatures.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Entry, HARMLESS, check, file::Signature, literal};
use crate::{error::Error, input};

const LARGEST_FILE: u64 = 256 << 10;

/// Every signature under `dir`, and every mistake there.
pub(crate) fn load(dir: &Path) -> (Vec<Entry>, Vec<Error>) {
    let (mut entries, mut errors) = (Vec::<Entry>::new(), Vec::new());
    let paths = match files(dir) {
        Ok(paths) if paths.is_empty() => {
            Err(error(dir, None, "no signature is here; each is CATEGORY/ID.toml"))
        }
        Ok(paths) => Ok(paths),
        Err(cause) => Err(error(dir, None, cause)),
    };
    for path in paths.map_err(|problem| errors.push(problem)).unwrap_or_default() {
        match read(&path) {
            Ok(entry) if entries.iter().any(|other| other.id == entry.id) => {
                errors.push(error(&path, None, "another category has a signature with this id"));
            }
            Ok(entry) => {
                errors.extend(entry.mistakes());
                entries.push(entry);
            }
            Err(problem) => errors.push(problem),
        }
    }
    (entries, errors)
}

fn files(dir: &Path) -> io::Result<Vec<PathBuf>> {
    let list = |dir: &Path| -> io::Result<Vec<PathBuf>> {
        let paths = fs::read_dir(dir)?
            .map(|entry| entry.map(|entry| entry.path()))
            .collect::<io::Result<Vec<_>>>()?;
        Ok(paths.into_iter().filter(|path| !name(path).starts_with('.')).collect())
    };
    let mut found = Vec::new();
    for path in list(dir)? {
        if path.is_dir() { found.extend(list(&path)?) } else { found.push(path) }
    }
    found.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")));
    found.sort();
    Ok(found)
}

/// The signature that a file at `path` with this text would be, or its first mistake.
pub(crate) fn from_text(path: &Path, text: &str) -> Result<Entry, Error> {
    check_size(path, text.len() as u64)?;
    let entry = parse(path, name(path.parent().unwrap_or(path)), text.to_owned())?;
    entry.mistakes().into_iter().next().map_or(Ok(entry), Err)
}

fn read(path: &Path) -> Result<Entry, Error> {
    check_size(path, fs::metadata(path).map_err(|cause| error(path, None, cause))?.len())?;
    let bytes = fs::read(path).map_err(|cause| error(path, None, cause))?;
    let text = input::decode(&bytes).map_err(|cause| error(path, None, cause))?;
    let parent = path
        .canonicalize()
        .ok()
        .filter(|_| path.parent().is_none_or(|parent| parent.file_name().is_none()));
    parse(path, name(parent.as_deref().unwrap_or(path).parent().unwrap_or(path)), text)
}

fn check_size(path: &Path, bytes: u64) -> Result<(), Error> {
    let problem = || format!("the file is larger than the limit of {} KiB", LARGEST_FILE >> 10);
    if bytes > LARGEST_FILE { Err(error(path, None, problem())) } else { Ok(()) }
}

fn parse(path: &Path, folder: String, text: String) -> Result<Entry, Error> {
    let id = name(path);
    if folder != HARMLESS && super::category(&folder).is_none() {
        return Err(error(
            path,
            None,
            format!("the folder's name, {folder}, is not a category such as host or network"),
        ));
    }
    if !id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        || id == crate::report::UNKNOWN
    {
        return Err(error(
            path,
            None,
            "the file's name is its id: lower-case words joined by hyphens",
        ));
    }
    let signature = Signature::parse(&text, folder == HARMLESS)
        .map_err(|cause| unparsed(path, &text, &cause))?;
    let mut keys = Vec::new();
    for is_waiting in [false, true] {
        let rule = signature.rule(is_waiting);
        let patterns: Vec<_> = rule.patterns.iter().map(|pattern| pattern.text.as_str()).collect();
        let at_step = rule.at_step.as_ref().map(|step| step.text.as_str());
        let found = literal::keys(&patterns, at_step, is_waiting);
        keys.extend(
            found.map_err(|(pattern, problem)| error(path, line_of(&text, pattern), problem))?,
        );
    }
    Ok(Entry {
        folder: folder.into(),
        id: id.into(),
        former_ids: signature.former_ids.iter().map(|id| id.clone().into()).collect(),
        path: Some(path.to_owned()),
        text: text.into(),
        keys,
        refined: OnceLock::new(),
        parsed: OnceLock::from(Some(Box::new(signature))),
    })
}

impl Entry {
    /// The mistakes that can be seen without running the examples.
    pub(crate) fn mistakes(&self) -> Vec<Error> {
        match Signature::parse(&self.text, self.folder == HARMLESS) {
            Err(cause) => vec![unparsed(&self.file(), &self.text, &cause)],
            Ok(_) => {
                let mistakes = self.signature().into_iter().flat_map(check::mistakes);
                mistakes.map(|mistake| self.error(mistake.near, mistake.problem)).collect()
            }
        }
    }

    /// A mistake at the key or the string of this file that is `near`.
    pub(crate) fn error(&self, near: &str, problem: impl ToString) -> Error {
        error(&self.file(), line_of(&self.text, near), problem)
    }

    fn file(&self) -> PathBuf {
        let built_in = || format!("grammars/signatures/{}/{}.toml", self.folder, self.id).into();
        self.path.clone().unwrap_or_else(built_in)
    }
}

fn name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn error(path: &Path, line: Option<usize>, problem: impl ToString) -> Error {
    Error::Signature { path: path.to_owned(), line, problem: problem.to_string() }
}

fn unparsed(path: &Path, text: &str, cause: &toml::de::Error) -> Error {
    error(path, cause.span().map(|span| line_at(text, span.start)), cause.message())
}

/// The line of the first key or string that is `near`, however the file quotes and escapes it.
fn line_of(text: &str, near: &str) -> Option<usize> {
    fn start(value: &Spanned<DeValue>, near: &str) -> Option<usize> {
        match value.get_ref() {
            DeValue::String(string) => (string == near).then_some(value.span().start),
            DeValue::Array(items) => items.iter().find_map(|item| start(item, near)),
            DeValue::Table(table) => start_in(table, near),
            _ => None,
        }
    }
    fn start_in(table: &DeTable, near: &str) -> Option<usize> {
        let key = table.keys().find(|key| key.get_ref() == near).map(|key| key.span().start);
        key.or_else(|| table.values().filter_map(|value| start(value, near)).min())
    }
    Some(line_at(text, start_in(DeTable::parse(text).ok()?.get_ref(), near)?))
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}
