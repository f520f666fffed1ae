//! Checks configurations that are given whole, and not pasted beside a log.

use anyhow::{Result, ensure};

use crate::{
    analyzer::Analyzer, case::Case, config, input, reading::Reading, redact::Secrets,
    report::Report,
};

const MAX_BYTES: usize = 2 << 20;
const MAX_DOCUMENTS: usize = 64;

pub(crate) fn is_version(text: &str) -> bool {
    config::version_numbers(text).is_some()
}

pub(crate) fn check_size(bytes: usize) -> Result<()> {
    ensure!(
        bytes <= MAX_BYTES,
        "this is larger than the limit of {} MiB for a configuration",
        MAX_BYTES >> 20
    );
    Ok(())
}

/// Reads a file exactly as its tool would, with none of the repairs that a paste gets.
pub(crate) fn read(analyzer: &Analyzer, bytes: &[u8]) -> Result<Reading> {
    let content = input::decode(bytes)?;
    check_size(content.len())?;
    let mut configs = config::read_file(&content, MAX_DOCUMENTS + 1);
    ensure!(
        configs.len() <= MAX_DOCUMENTS,
        "this has more configurations than the limit of {MAX_DOCUMENTS}; check one cluster at a time"
    );
    ensure!(
        !configs.is_empty(),
        "this is no configuration that whyfail knows; see `whyfail check --help`, or give a log or a post to `whyfail` itself"
    );
    let mut secrets = Secrets::default();
    secrets.observe(&content);
    configs.iter_mut().for_each(|config| config.seal(&secrets));
    Ok(Reading { configs, ..analyzer.read(b"")? })
}

/// The mistakes in the named files of one cluster. `kk` is the release that will read them.
pub(crate) fn report(
    analyzer: &Analyzer,
    mut files: Vec<(String, Reading)>,
    kk: Option<&str>,
) -> Report {
    for (_, reading) in &mut files {
        reading.stated.environment.kubekey = kk.map(|kk| kk.trim_start_matches('v').to_owned());
    }
    let case = Case::of_files(files.iter().map(|(name, reading)| (name.as_str(), reading)));
    // The usual notes are for someone who has pasted a log.
    Report { notes: Vec::new(), ..analyzer.report(&case, analyzer.language()) }
}
