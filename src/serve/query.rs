//! A request's parameters. An unknown value is refused; an unknown name is not ours, and is ignored.

use super::response::Refusal;
use crate::report::Language;

/// A parameter that takes one of a few words.
pub(super) struct Choice<T: 'static> {
    pub(super) name: &'static str,
    pub(super) description: &'static str,
    pub(super) words: &'static [(&'static str, T)],
}

pub(super) const LANG: Choice<Language> = Choice {
    name: "lang",
    description: "The language of the answer or refusal: `en` or `zh`, or a tag such as `zh-CN`.",
    words: &[("en", Language::English), ("zh", Language::Chinese)],
};

pub(super) struct Query(Vec<(String, String)>);

impl Query {
    pub(super) fn parse(query: &str) -> Self {
        Self(form_urlencoded::parse(query.as_bytes()).into_owned().collect())
    }

    pub(super) fn text(&self, name: &'static str) -> Result<Option<&str>, Refusal> {
        let mut values = self.0.iter().filter(|pair| pair.0 == name).map(|pair| pair.1.as_str());
        let first = values.next();
        values.next().map_or(Ok(first), |_| Err(Refusal::Repeated { name }))
    }

    pub(super) fn choice<T: Copy>(&self, choice: &Choice<T>) -> Result<Option<T>, Refusal> {
        self.text(choice.name)?.map(|word| choice.meaning_of(word)).transpose()
    }

    /// A browser's tag, such as `zh-CN`, will do.
    pub(super) fn language(&self) -> Result<Option<Language>, Refusal> {
        let tag = self.text(LANG.name)?.filter(|tag| !tag.is_empty());
        tag.map(|tag| LANG.meaning_of(tag.split(['-', '_']).next().unwrap_or(tag))).transpose()
    }
}

impl<T: Copy> Choice<T> {
    pub(super) fn allowed(&self) -> Vec<&'static str> {
        self.words.iter().map(|(word, _)| *word).collect()
    }

    fn meaning_of(&self, word: &str) -> Result<T, Refusal> {
        let found = self.words.iter().find(|(known, _)| *known == word);
        found.map(|(_, meaning)| *meaning).ok_or_else(|| {
            let allowed = match self.allowed().split_last() {
                Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
                _ => self.allowed().concat(),
            };
            Refusal::Parameter { name: self.name, allowed }
        })
    }
}
