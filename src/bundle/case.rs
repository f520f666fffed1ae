//! Reads the members of a bundle, to be diagnosed together.

use std::io::{self, Read};

use anyhow::Result;

use super::Walk;
use crate::{
    analyzer::{Analyzer, Stream},
    case::Case,
    reading::Reading,
};

/// The files of one case.
pub(crate) struct Files {
    readings: Vec<(String, Reading)>,
    /// What the report is to say of the members that were skipped.
    pub(crate) notes: Vec<String>,
}

impl Files {
    pub(crate) fn only(reading: Reading) -> Self {
        Self { readings: vec![(String::new(), reading)], notes: Vec::new() }
    }

    /// Reads all that `add_inputs` gives to the walk.
    pub(crate) fn read(
        analyzer: &Analyzer,
        add_inputs: impl FnOnce(&mut Walk) -> Result<()>,
    ) -> Result<Self> {
        Self::read_through(analyzer, |text, stream| io::copy(text, stream).map(drop), add_inputs)
    }

    /// The same, for a caller with limits of its own: `copy` takes each text to its stream.
    pub(crate) fn read_through(
        analyzer: &Analyzer,
        mut copy: impl FnMut(&mut dyn Read, &mut Stream) -> io::Result<()>,
        add_inputs: impl FnOnce(&mut Walk) -> Result<()>,
    ) -> Result<Self> {
        let mut readings = Vec::new();
        let mut read = |name: &str, text: &mut dyn Read| {
            let mut stream = analyzer.stream_of_file(name);
            copy(text, &mut stream)?;
            readings.push((name.to_owned(), stream.into_reading().map_err(io::Error::other)?));
            Ok(())
        };
        let mut walk = Walk::new(&mut read);
        add_inputs(&mut walk)?;
        let notes = walk.finish(analyzer.language())?;
        Ok(Self { readings, notes })
    }

    pub(crate) fn case(&self) -> Case<'_> {
        Case::of_files(self.readings.iter().map(|(name, reading)| (name.as_str(), reading)))
    }
}
