//! The options of every command that diagnoses.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;

use super::language::{LANGUAGE, TagParser};
use crate::{analyzer::Analyzer, bilingual::Bilingual, report::Language};

// Commands take these with `#[command(flatten)]`.
#[derive(clap::Args)]
pub(super) struct AnalyzerOptions {
    /// Add the signatures under DIR to the built-in ones
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(super) signatures: Vec<PathBuf>,

    /// The language of advice, errors and help [default: from the locale]
    #[arg(long, global = true, ignore_case = true, value_parser = TagParser)]
    #[arg(overrides_with = "lang")]
    pub(super) lang: Option<Language>,
}

impl AnalyzerOptions {
    pub(super) fn language(&self) -> Language {
        self.lang.unwrap_or(*LANGUAGE)
    }

    pub(super) fn build(&self) -> Result<Analyzer> {
        self.build_in(self.language())
    }

    pub(super) fn build_both(&self) -> Result<Bilingual> {
        Ok(Bilingual {
            english: self.build_in(Language::English)?,
            chinese: self.build_in(Language::Chinese)?,
            usual: self.language(),
        })
    }

    fn build_in(&self, language: Language) -> Result<Analyzer> {
        let mut builder = Analyzer::builder().language(language);
        for dir in &self.signatures {
            builder = builder.signatures_from(dir)?;
        }
        Ok(builder.build()?)
    }
}
