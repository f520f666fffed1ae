//! Turns each file of `grammars/messages/` into a module of `src/messages.rs`.

use std::{collections::BTreeSet, error::Error, fmt::Write};

use toml::{Table, Value};

use crate::{strings, template::placeholders};

/// The module's source: `ALL`, and an item for each message that has a key.
pub(crate) fn module(file: &str) -> Result<String, Box<dyn Error>> {
    let file: Table = file.parse()?;
    let messages = file.iter().flat_map(|(key, value)| match value {
        Value::Array(unnamed) => unnamed.iter().map(|message| ("", message)).collect(),
        message => vec![(key.as_str(), message)],
    });
    let (mut all, mut items) = (String::new(), String::new());
    for (key, message) in messages {
        let (en, zh, blanks) = parts(message).map_err(|problem| format!("{problem}: {message}"))?;
        writeln!(all, "Translation {{ key: {key:?}, en: {en:?}, zh: {zh:?} }},")?;
        if !key.is_empty() {
            items += &item(&key.replace('-', "_"), en, zh, &Vec::from_iter(blanks));
        }
    }
    Ok(format!("#[allow(dead_code)] pub(crate) static ALL: &[Translation] = &[{all}];\n{items}"))
}

/// A message's English, its Chinese, and the names of its blanks.
fn parts(message: &Value) -> Result<(&str, &str, BTreeSet<&str>), &'static str> {
    let message = message.as_table().ok_or("a message is a table")?;
    let text = |tag| message.get(tag).and_then(Value::as_str).ok_or("it needs `en` and `zh`");
    let (en, zh) = (text("en")?, text("zh")?);
    let [in_english, in_chinese] =
        [en, zh].map(|text| BTreeSet::from_iter(placeholders(text).map(|blank| blank.name)));
    if &in_english ^ &in_chinese != BTreeSet::from_iter(strings(message, "in_one_language")) {
        return Err("the languages have different blanks");
    }
    Ok((en, zh, &in_english | &in_chinese))
}

/// A function for a message with no blank. For the others a struct, so that the compiler checks
/// each blank by its name.
fn item(name: &str, en: &str, zh: &str, blanks: &[&str]) -> String {
    if blanks.is_empty() {
        return format!(
            "pub(crate) fn {name}(language: Language) -> &'static str {{
                language.pick({en:?}, {zh:?})
            }}\n"
        );
    }
    let fields: String =
        blanks.iter().map(|it| format!("pub(crate) {it}: &'a dyn std::fmt::Display,")).collect();
    let blanks = blanks.join(", ");
    format!(
        "#[allow(non_camel_case_types)]
        pub(crate) struct {name}<'a> {{ {fields} }}
        impl {name}<'_> {{
            pub(crate) fn fill(self, language: Language) -> String {{
                let Self {{ {blanks} }} = self;
                match language {{
                    Language::English => format!({en:?}),
                    Language::Chinese => format!({zh:?}),
                }}
            }}
        }}\n"
    )
}
