//! Reads the solved threads back from what `triage --format jsonl` wrote.

use std::{fs::File, path::Path};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use super::{PossibleTwin, Solution, Solved, SolvedThread};
use crate::{
    redact::redact,
    report::Report,
    signature::Database,
    thread::export::{record::Content, source},
};

/// The fields of a row that matter here. Rows of earlier releases have no `solution`.
#[derive(Deserialize)]
struct StoredRow {
    url: Option<String>,
    title: String,
    source: String,
    solution: Option<Solution>,
    report: Report,
}

impl Solved {
    pub(crate) fn open(path: &Path, database: &Database) -> Result<Self> {
        let name = path.to_string_lossy();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let mut solved = Self::default();
        for record in source::records(&name, file) {
            let record = record?;
            let refusal = || {
                record.place.error("this is no row of `whyfail triage --format jsonl`; write the archive with that")
            };
            let Content::Json(json) = &record.content else { bail!(refusal()) };
            let row: StoredRow = serde_json::from_slice(json).map_err(|_| anyhow!(refusal()))?;
            let Some(solution) = row.solution else { continue };
            // The file may have been edited, or masked by a release that knew fewer secrets.
            let thread = SolvedThread {
                url: row.url.as_deref().map(redact),
                title: redact(&row.title),
                source: row.source,
                solution: Solution { answer: redact(&solution.answer), ..solution },
            };
            PossibleTwin::new(thread, &row.report, database)
                .into_iter()
                .for_each(|it| solved.add(it));
        }
        Ok(solved)
    }
}
