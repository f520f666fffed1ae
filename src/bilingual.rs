//! An analyzer for each language, for the servers, where each request may choose.

use crate::{analyzer::Analyzer, report::Language};

pub(crate) struct Bilingual {
    pub(crate) english: Analyzer,
    pub(crate) chinese: Analyzer,
    /// The language of a request that names none.
    pub(crate) usual: Language,
}

impl Bilingual {
    pub(crate) fn get(&self, asked: Option<Language>) -> &Analyzer {
        asked.unwrap_or(self.usual).pick(&self.english, &self.chinese)
    }
}
