//! The database as people browse it.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{
    analyzer::Analyzer,
    signature::{Entry, template},
};

/// A signature in a list.
#[derive(Serialize)]
pub(crate) struct ListedSignature<'a> {
    pub(crate) id: &'a str,
    pub(crate) category: &'a str,
    pub(crate) is: &'static str,
    /// With each value's name in its place.
    pub(crate) title: String,
}

/// Every signature, by category and id.
pub(crate) fn list(analyzer: &Analyzer) -> Vec<ListedSignature<'_>> {
    let entries = analyzer.database().entries.iter();
    let mut rows: Vec<_> = entries.filter_map(|entry| listed(analyzer, entry)).collect();
    rows.sort_by_key(|row| (row.category, row.id));
    rows
}

fn listed<'a>(analyzer: &Analyzer, entry: &'a Entry) -> Option<ListedSignature<'a>> {
    let signature = entry.signature()?;
    let title = &signature.advice(analyzer.language()).title;
    let has_fallback = |name: &str| {
        template::placeholders(title).any(|found| found.name == name && found.fallback.is_some())
    };
    let title =
        template::fill(title, |name| (!has_fallback(name)).then(|| name.to_uppercase().into()))?;
    Some(ListedSignature { id: &entry.id, category: &entry.folder, is: signature.is.into(), title })
}

/// A signature's file, under a comment with its path.
pub(crate) fn file(analyzer: &Analyzer, id: &str) -> Option<String> {
    let database = analyzer.database();
    let entry = database.entry(database.find(id)?);
    Some(format!("# {}/{}.toml\n{}", entry.folder, entry.id, entry.text))
}

/// The signatures whose files have every word of `query`. Those with most in their titles come first.
pub(crate) fn search<'a>(analyzer: &'a Analyzer, query: &str) -> Vec<ListedSignature<'a>> {
    let query = query.to_lowercase();
    let words: BTreeSet<&str> = query.split_whitespace().collect();
    let has_all = |entry: &&Entry| {
        let text = format!("{}/{} {}", entry.folder, entry.id, entry.text).to_lowercase();
        words.iter().all(|word| text.contains(word))
    };
    let entries = analyzer.database().entries.iter().filter(has_all);
    let mut rows: Vec<_> = entries.filter_map(|entry| listed(analyzer, entry)).collect();
    rows.sort_by_cached_key(|row| {
        let heading = format!("{} {}", row.id, row.title).to_lowercase();
        (words.iter().filter(|word| !heading.contains(*word)).count(), row.id)
    });
    rows
}
