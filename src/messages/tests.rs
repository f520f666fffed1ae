//! What the compiler cannot check: the errors, and the messages that scripts say.

use std::{collections::BTreeMap, fs};

use regex::Regex;
use serde_json::json;

use super::{by_text::*, *};
use crate::{generated::assert_current, report::Language};

/// The source less its tests, with each string on one line.
fn code() -> String {
    let paths = walkdir::WalkDir::new("src").into_iter().map(|it| it.unwrap().into_path());
    let is_product = |path: &std::path::PathBuf| {
        path.extension().is_some_and(|end| end == "rs") && !path.ends_with("tests.rs")
    };
    let code: String = paths.filter(is_product).map(|it| fs::read_to_string(it).unwrap()).collect();
    code.split("\\\n").map(str::trim_start).collect::<String>().replace("\\\"", "'")
}

#[test]
fn an_error_keeps_its_place_and_each_cause_is_translated() {
    let chinese = |message| translate(message, Language::Chinese);
    let message = "a.json:3: this is not a JSON object; reading goes on at line 9";
    assert_eq!(chinese(message), "a.json:3: 这不是 JSON 对象；从第 9 行继续读取");
    assert_eq!(chinese("a.json: something else"), "a.json: something else");
    assert_eq!(translate(message, Language::English), message);
}

/// An error that is reworded in the code would silently fall back to English.
#[test]
fn every_error_of_the_catalogue_is_in_the_code() {
    let code = code();
    for error in errors::ALL {
        // A colon and a space join an error to its cause.
        let mut texts = around_blanks(error.en).into_iter().map(|it| it.trim_end_matches(": "));
        assert!(texts.all(|text| code.contains(text)), "{}", error.en);
    }
}

#[test]
fn every_error_of_the_code_is_in_the_catalogue() {
    let opening = r"(?:#\[error|bail!|anyhow!|context|\btell)\((?:\|\| )?(?:\w+!\()?|ensure!\([^;]*?,|to_string =";
    let error = Regex::new(&format!(r#"(?:{opening})\s*"([^"]*)""#)).unwrap();
    let blank = Regex::new(r"\{[^}]*\}").unwrap();
    let is_known = |text: &str| {
        let text = blank.replace_all(text, "1");
        let is_translated = |text: &str| translate(text, Language::Chinese) != text;
        // Scripts wait for the server's first line.
        text.starts_with("listening on")
            || !text.contains(char::is_alphabetic)
            || is_translated(&text)
            || is_translated(&format!("{text}: cause"))
    };
    let code = code();
    let all = Vec::from_iter(error.captures_iter(&code).map(|found| found.extract::<1>().1[0]));
    assert!(all.len() > 50, "{all:?}");
    assert_eq!(Vec::from_iter(all.into_iter().filter(|text| !is_known(text))), [""; 0]);
}

/// The static page is built without cargo, and `tsc` checks each key and blank against this file.
#[test]
fn the_page_has_the_messages_of_the_catalogue() {
    let messages = page::ALL.iter().map(|it| (it.key, json!({"en": it.en, "zh": it.zh})));
    let script = format!(
        "// Made from grammars/messages/page.toml, by `WHYFAIL_UPDATE=1 cargo test`.\n\
         export default /** @type {{const}} */ ({:#});\n",
        json!(BTreeMap::from_iter(messages))
    );
    assert_current("src/serve/page/messages.js", &script);
}

#[test]
fn the_triage_page_says_only_what_the_catalogue_has() {
    let script = include_str!("../triage/format/html/page.js");
    let said = Regex::new(r#"\b(?:word|[sS]ection)\("([^"]+)""#).unwrap();
    let keys = Vec::from_iter(triage::ALL.iter().chain(triage_page::ALL).map(|it| it.key));
    assert!(said.is_match(script));
    for (_, [key]) in said.captures_iter(script).map(|found| found.extract()) {
        assert!(keys.contains(&key), "{key}");
    }
}
