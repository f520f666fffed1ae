//! Holds the built-in signatures, their loader and grammars/signature.schema.json to each other.

use std::{fs, path::PathBuf};

use serde_json::Value;
use whyfail::Analyzer;

use crate::{files, json_schema};

const SMALLEST: &str = r#"
format = 2
is = "place"
patterns = ["widget is jammed"]
[en]
title = "A widget is jammed"
explanation = "It does not turn."
"#;

fn schema() -> Value {
    serde_json::from_str(include_str!("../../grammars/signature.schema.json")).unwrap()
}

fn built_in() -> impl Iterator<Item = (PathBuf, Value)> {
    files::under("grammars/signatures", "toml").into_iter().map(|path| {
        let signature = toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        (path, signature)
    })
}

/// Why the loader refuses a file, if it does.
fn refusal(text: &str) -> Option<String> {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("host")).unwrap();
    fs::write(dir.path().join("host/widget-jammed.toml"), text).unwrap();
    Analyzer::builder().signatures_from(dir.path()).err().map(|error| error.to_string())
}

/// Every example is won by its own signature, no look-alike is, and every placeholder can be filled.
#[test]
#[cfg(feature = "cli")]
fn the_database_passes_its_own_check() {
    let mut whyfail = assert_cmd::Command::new(env!("CARGO_BIN_EXE_whyfail"));
    let verdict = format!("{} checked, no mistakes\n", built_in().count());
    whyfail.args(["signatures", "check"]).assert().success().stdout(verdict);
}

#[test]
fn every_signature_is_complete_in_chinese() {
    fn is_whole(step: &Value) -> bool {
        let mut variants = step["variants"].as_array().into_iter().flatten();
        step["en"].is_null() == step["zh"].is_null() && variants.all(is_whole)
    }
    for (path, signature) in built_in() {
        assert!(signature["zh"].is_object(), "{} has no [zh]", path.display());
        let mut steps = signature["steps"].as_array().into_iter().flatten();
        assert!(steps.all(is_whole), "{}", path.display());
    }
}

#[test]
fn every_signature_follows_the_schema() {
    let check = json_schema::checker(schema());
    for (path, signature) in built_in() {
        assert_eq!(check(&signature), Ok(()), "{}", path.display());
    }
}

#[test]
fn a_mistake_is_told_at_its_own_line() {
    for (lines, place) in [
        // The same words come earlier, in a comment and within a pattern.
        ("# widget\nunless = ['a widget']\nbreaks = 'widget'", ".toml:3: widget is neither"),
        ("with = [\n'fine',\n\"\\u0028\",\n]", ".toml:3: this pattern cannot be used"),
    ] {
        let refusal = refusal(&format!("{lines}{SMALLEST}")).unwrap();
        assert!(refusal.contains(place), "{refusal}");
    }
}

#[test]
fn the_schema_and_the_loader_agree_on_what_is_valid() {
    let check = json_schema::checker(schema());
    let format1 = include_str!("released/widget-jammed.toml");
    let with_step = |step| format!("steps = [{step}]{SMALLEST}");
    for (text, is_valid) in [
        (SMALLEST.to_owned(), true),
        (format1.to_owned(), true),
        (format!("is = \"cause\"\n{format1}"), false),
        (format!("stray = 1{SMALLEST}"), false),
        (with_step("{ en = \"Wait.\", stray = 1 }"), false),
        (
            SMALLEST.replace("patterns = [\"widget is jammed\"]", "at_step = \"Turn the widget\""),
            true,
        ),
        (with_step(r#""nodes", { en = "Wait.", when = { runtime = ["docker"] } }"#), true),
        (SMALLEST.replace("patterns", "with"), false),
        (SMALLEST.replace("place", "certain"), false),
        (SMALLEST.replace("A widget is jammed", ""), false),
        (SMALLEST.replace("[en]", "[zh]"), false),
        (SMALLEST.replace("format = 2", "format = 3"), false),
        (SMALLEST.replace("format = 2", "format = \"2\""), false),
        (format!("tools = [\"terraform\"]{SMALLEST}"), false),
        (with_step(r#"{ en = "Wait.", effect = "waits" }"#), false),
        (with_step(r#"{ en = "Wait.", when = { runtime = 1 } }"#), false),
    ] {
        assert_eq!(
            check(&toml::from_str(&text).unwrap()).is_ok(),
            is_valid,
            "the schema, on {text}"
        );
        assert_eq!(refusal(&text).is_none(), is_valid, "the loader, on {text}");
    }
}

#[test]
fn the_loader_names_a_mistake_in_a_step() {
    let with_group = SMALLEST.replace("widget is jammed\"]", "(?<part>[a-z]+) is jammed\"]");
    for (step, problem) in [
        (r#""oil-it""#, "oil-it is not a step"),
        (r#"{ command = "true" }"#, "needs `en` or `use`"),
        (r#"{ en = "Look.", on = "moon" }"#, "not in sites.toml"),
        (r#"{ en = "Look.", fetches = "tea" }"#, "neither a service nor a table"),
        (r#"{ en = "Look.", seen = "(" }"#, "cannot be used"),
        (r#"{ en = "Oil it.", command = "oil {part}" }"#, "say in `allows`"),
    ] {
        let refusal = refusal(&format!("steps = [{step}]{with_group}")).unwrap();
        assert!(refusal.contains(problem), "{refusal}");
    }
}

/// Each command of the built-in signatures and shared steps, with its file.
fn commands() -> Vec<(PathBuf, String)> {
    fn within(step: &Value) -> Vec<String> {
        let inner =
            ["steps", "variants"].into_iter().flat_map(|key| step[key].as_array()).flatten();
        step["command"]
            .as_str()
            .map(str::to_owned)
            .into_iter()
            .chain(inner.flat_map(within))
            .collect()
    }
    let paths =
        ["grammars/signatures", "grammars/steps"].map(|folder| files::under(folder, "toml"));
    let read = |path: PathBuf| {
        let file = toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        within(&file).into_iter().map(move |command| (path.clone(), command))
    };
    paths.into_iter().flatten().flat_map(read).collect()
}

#[test]
fn every_word_in_capitals_is_a_declared_blank() {
    // Quoted text, variables, flags, assignments, keys and paths have capitals of their own.
    let others =
        regex::Regex::new(r#"'[^']*'|"[^"]*"|\$\{?\w+|\w+=|\s-\w+|[A-Z_]+:\.\S+|grep -E '[^']*'|grep [^|]*|unset .*|mktemp .*"#)
            .unwrap();
    let capitals = regex::Regex::new(r"\b[A-Z][A-Z_]{2,}\b").unwrap();
    let literal =
        ["ALL", "ACCEPT", "FORWARD", "INPUT", "OUTPUT", "UTF", "PAGESIZE", "RPM", "GPG", "KEY"];
    let mut undeclared = Vec::new();
    for (path, command) in commands() {
        for word in capitals.find_iter(&others.replace_all(&command, " ")).map(|it| it.as_str()) {
            let declared =
                fs::read_to_string(format!("grammars/values/{}.toml", word.to_lowercase()));
            if !literal.contains(&word) && !declared.is_ok_and(|text| text.contains("hint =")) {
                undeclared.push(format!("{}: {word}", path.display()));
            }
        }
    }
    assert_eq!(undeclared, [""; 0]);
}
