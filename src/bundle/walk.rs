//! Goes through folders and archives, and hands on each member as a stream.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufReader, Cursor, Read, Seek},
    mem,
    path::{Path, PathBuf},
    time::Instant,
};

use tar::EntryType;
use zip::{ZipArchive, result::ZipError};

use super::{
    ALLOWANCE, MAX_HELD_ZIP, MAX_LAYERS, MAX_MEMBERS, MAX_NAME, folder,
    refusal::{BundleRefusal, Problem},
};
use crate::{
    error::Error,
    input::packing::Packing,
    picture::{self, MAX_PICTURES},
    report::Language,
    skipped::{Reason, Skipped, shown},
    unpack::{Growth, Peeked},
};

/// Takes a member's masked name and its unpacked bytes. It fails with an [`Error`] inside.
type Sink<'a> = &'a mut dyn FnMut(&str, &mut dyn Read) -> io::Result<()>;

/// The inputs of one case.
pub(crate) struct Walk<'a> {
    sink: Sink<'a>,
    growth: Growth,
    members: usize,
    /// Where each file really is, since `/var/log` has a pod's log under two names.
    seen: HashSet<PathBuf>,
    skipped: Skipped,
    /// The names of the inputs, as given.
    inputs: Vec<String>,
    has_text: bool,
    /// They wait until all are counted, so that too many are refused before any time is spent.
    pictures: Vec<(String, Vec<u8>)>,
    /// When to give up on pictures, for a caller that cannot wait for their own limit.
    pub(crate) deadline: Option<Instant>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(sink: Sink<'a>) -> Self {
        Self {
            sink,
            growth: Growth::new(ALLOWANCE, || io::Error::other(Problem::Growth)),
            members: 0,
            seen: HashSet::new(),
            skipped: Skipped::default(),
            inputs: Vec::new(),
            has_text: false,
            pictures: Vec::new(),
            deadline: None,
        }
    }

    /// Keeps a file from being read, such as an earlier report that is about to be replaced.
    pub(crate) fn pass_over(&mut self, path: &Path) {
        self.seen.extend(path.canonicalize());
    }

    /// Reads a folder, or a regular file.
    pub(crate) fn add_path(&mut self, path: &Path) -> Result<(), BundleRefusal> {
        let name = path.to_string_lossy();
        self.inputs.push(name.to_string());
        if !path.is_dir() {
            self.count(1, &name)?;
            return self.file(path, File::open(path).map_err(failed(&name))?);
        }
        let listing = folder::list(path).map_err(|problem| problem.of(&name))?;
        self.count(listing.members, &name)?;
        for (reason, path) in listing.skipped {
            self.skipped.add(reason, &path.to_string_lossy());
        }
        for path in listing.files {
            match File::open(&path) {
                Ok(file) => self.file(&path, file)?,
                Err(_) => self.skipped.add(Reason::Unopened, &path.to_string_lossy()),
            }
        }
        Ok(())
    }

    /// Reads a pipe.
    pub(crate) fn add_stream(
        &mut self,
        name: &str,
        reader: impl Read,
    ) -> Result<(), BundleRefusal> {
        self.inputs.push(name.to_owned());
        self.count(1, name)?;
        self.member(name, &mut self.growth.packed(reader), 0)
    }

    /// The notes on what was skipped, unless that was everything.
    pub(super) fn finish(mut self, language: Language) -> Result<Vec<String>, BundleRefusal> {
        let unread = self.read_pictures()?;
        if !self.has_text {
            return Err(unread.unwrap_or_else(|| Problem::NoText.of(&self.inputs.join(", "))));
        }
        Ok(self.skipped.notes(language))
    }

    /// Refuses a picture that was given by name. One that merely lies in a bundle is skipped, and
    /// the refusal of the first such is returned.
    fn read_pictures(&mut self) -> Result<Option<BundleRefusal>, BundleRefusal> {
        let (is_too_many, mut unread) = (self.pictures.len() > MAX_PICTURES, None);
        for (name, bytes) in mem::take(&mut self.pictures) {
            let tsv = match is_too_many {
                true => Err(picture::PictureRefusal::Pictures),
                false => picture::recognize(&bytes, self.deadline),
            };
            let refusal = match tsv {
                Ok(tsv) => {
                    self.text(&name, &mut tsv.as_bytes())?;
                    continue;
                }
                Err(refusal) => refusal,
            };
            let reason = match refusal {
                picture::PictureRefusal::Damaged => Reason::Binary,
                _ if self.inputs.contains(&name) => return Err(Problem::Picture(refusal).of(&name)),
                picture::PictureRefusal::NoTesseract => Reason::NoTesseract,
                _ => Reason::Picture,
            };
            self.skipped.add(reason, &name);
            if reason != Reason::Binary {
                unread.get_or_insert(Problem::Picture(refusal).of(&name));
            }
        }
        Ok(unread)
    }

    fn count(&mut self, members: usize, name: &str) -> Result<(), BundleRefusal> {
        self.members = self.members.saturating_add(members);
        if self.members > MAX_MEMBERS { Err(Problem::Members.of(name)) } else { Ok(()) }
    }

    fn file(&mut self, path: &Path, file: File) -> Result<(), BundleRefusal> {
        if path.canonicalize().is_ok_and(|real| !self.seen.insert(real)) {
            return Ok(());
        }
        let name = &path.to_string_lossy();
        let mut peeked = Peeked::new(&file);
        if peeked.packing() != Packing::Zip {
            return self.member(name, &mut self.growth.packed(&mut peeked), 0);
        }
        // Counted once, since the members of a bomb share their bytes.
        self.growth.add_packed(file.metadata().map_err(failed(name))?.len());
        self.zip(name, BufReader::new(&file), 1)
    }

    /// Reads what lies within so many `layers`.
    fn member(
        &mut self,
        name: &str,
        reader: &mut dyn Read,
        layers: usize,
    ) -> Result<(), BundleRefusal> {
        if layers > MAX_LAYERS {
            return Err(Problem::Layers.of(name));
        }
        let mut reader = Peeked::new(reader);
        match reader.packing() {
            Packing::Plain if reader.is_picture() => {
                let has_room = self.pictures.len() < MAX_PICTURES;
                let bytes = if has_room { picture::read_bytes(reader) } else { Ok(Vec::new()) };
                self.pictures.push((name.to_owned(), bytes.map_err(failed(name))?));
                Ok(())
            }
            Packing::Plain => self.text(name, &mut reader),
            Packing::Gzip => self.member(name, &mut self.growth.gunzipped(reader), layers + 1),
            Packing::Tar => self.tar(name, &mut reader, layers + 1),
            Packing::Zip => {
                let mut held = Vec::new();
                reader.take(MAX_HELD_ZIP + 1).read_to_end(&mut held).map_err(failed(name))?;
                if held.len() as u64 > MAX_HELD_ZIP {
                    return Err(Problem::HeldZip.of(name));
                }
                self.zip(name, Cursor::new(held), layers + 1)
            }
        }
    }

    fn text(&mut self, name: &str, reader: &mut dyn Read) -> Result<(), BundleRefusal> {
        match (self.sink)(&shown(name), reader).map_err(Problem::from) {
            Ok(()) => self.has_text = true,
            Err(Problem::Text(Error::Binary)) => self.skipped.add(Reason::Binary, name),
            Err(problem) => return Err(problem.of(name)),
        }
        Ok(())
    }

    fn tar(
        &mut self,
        name: &str,
        reader: &mut dyn Read,
        layers: usize,
    ) -> Result<(), BundleRefusal> {
        let mut archive = tar::Archive::new(reader);
        // Archives that were joined with `cat` have zeros between them. Reading to the very end
        // also reaches the checksum of the gzip around this one.
        archive.set_ignore_zeros(true);
        for entry in archive.entries().map_err(failed(name))? {
            let mut entry = entry.map_err(failed(name))?;
            self.count(1, name)?;
            let member = member_name(name, &entry.path_bytes())?;
            match entry.header().entry_type() {
                EntryType::Regular | EntryType::Continuous => {
                    self.member(&member, &mut entry, layers)?;
                }
                EntryType::GNUSparse => {
                    self.member(&member, &mut self.growth.unpacked(entry), layers)?;
                }
                // A hard link repeats an earlier member.
                EntryType::Directory | EntryType::Link | EntryType::XGlobalHeader => {}
                _ => self.skipped.add(Reason::NoFile, &member),
            }
        }
        Ok(())
    }

    fn zip(
        &mut self,
        name: &str,
        reader: impl Read + Seek,
        layers: usize,
    ) -> Result<(), BundleRefusal> {
        let damaged = |_: ZipError| Problem::Damaged.of(name);
        let mut archive = ZipArchive::new(reader).map_err(damaged)?;
        self.count(archive.len(), name)?;
        // A size that is stated too small is found out while the members are read.
        let stated = archive.decompressed_size().unwrap_or_default();
        if !self.growth.has_room_for(stated.try_into().unwrap_or(u64::MAX)) {
            return Err(Problem::Growth.of(name));
        }
        for index in 0..archive.len() {
            let member =
                member_name(name, archive.by_index_raw(index).map_err(damaged)?.name_raw())?;
            match archive.by_index(index) {
                Ok(entry) if entry.is_dir() => {}
                Ok(entry) if entry.is_symlink() => self.skipped.add(Reason::NoFile, &member),
                Ok(entry) => self.member(&member, &mut self.growth.unpacked(entry), layers)?,
                Err(error @ (ZipError::Io(_) | ZipError::InvalidArchive(_))) => {
                    return Err(damaged(error));
                }
                // It is encrypted, or packed with something other than deflate.
                Err(_) => self.skipped.add(Reason::Unopened, &member),
            }
        }
        Ok(())
    }
}

fn member_name(archive: &str, path: &[u8]) -> Result<String, BundleRefusal> {
    if path.len() > MAX_NAME {
        return Err(Problem::LongName.of(archive));
    }
    let path = String::from_utf8_lossy(path);
    Ok(format!("{archive}/{}", path.trim_start_matches("./").trim_start_matches('/')))
}

fn failed(name: &str) -> impl Fn(io::Error) -> BundleRefusal {
    move |error| Problem::from(error).of(name)
}
