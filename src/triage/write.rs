//! Makes an archive's rows in parallel, and writes them in the order of their threads.

use std::io::{self, Write};

use rayon::prelude::*;

use super::{
    archive::{Archive, Use},
    format::{Format, Style},
    row::Row,
    solution,
    solved::{PossibleTwin, Solved, SolvedThread},
    summary::Summary,
};
use crate::analyzer::Analyzer;

/// How many threads' reports are held at once.
const ROWS_PER_BATCH: usize = 1024;

impl Archive {
    pub(crate) fn write(
        mut self,
        analyzer: &Analyzer,
        format: Format,
        style: Style,
        out: &mut impl Write,
    ) -> io::Result<()> {
        out.write_all(&format.head(style)?)?;
        let counting = analyzer.without_steps();
        let solved = self.solved(&counting);
        let analyzer = if format.shows_steps() { analyzer } else { &counting };
        self.threads.retain(|(used, _)| {
            *used == Use::Reported || (*used == Use::Compared && format.has_summary())
        });
        let mut summary = Summary::new(self.account, self.periods);
        let mut threads = self.threads.into_iter().peekable();
        while threads.peek().is_some() {
            let batch: Vec<_> = threads.by_ref().take(ROWS_PER_BATCH).collect();
            let rows = batch.into_par_iter().map(|(used, thread)| {
                let mut row = Row::new(analyzer, &thread);
                row.period = self.periods.and_then(|periods| periods.of(row.created));
                if used == Use::Reported && row.state != Some("closed") {
                    let own = row.as_solved();
                    let is_own = |twin: &SolvedThread| Some(twin) == own.as_ref();
                    row.solved_before = solved.twins(&row.report, analyzer.database(), is_own);
                }
                let text =
                    if used == Use::Reported { format.row(&row, style)? } else { Vec::new() };
                Ok((used, text, format.has_summary().then(|| Box::new(row))))
            });
            for (used, text, row) in rows.collect::<io::Result<Vec<_>>>()? {
                out.write_all(&text)?;
                row.into_iter().for_each(|row| summary.add(&row, used));
            }
        }
        out.write_all(format.tail(&summary, style)?.as_bytes())
    }

    /// A twin may be newer than the thread that needs it, so these are found before any row is made.
    fn solved(&self, analyzer: &Analyzer) -> Solved {
        let candidates = self.threads.par_iter().filter(|(_, thread)| solution::may_exist(thread));
        let entries = candidates.filter_map(|(_, thread)| {
            let row = Row::new(analyzer, thread);
            PossibleTwin::new(row.as_solved()?, &row.report, analyzer.database())
        });
        let mut solved = Solved::default();
        entries.collect::<Vec<_>>().into_iter().for_each(|entry| solved.add(entry));
        solved
    }
}
