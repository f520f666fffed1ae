//! `grammars/signature.schema.json`, made from the types that a file is read into.

use schemars::{Schema, transform::RecursiveTransform};
use serde_json::{Value, json};

use super::{file, format1};
use crate::{generated::assert_current, schema};

/// As `check.rs` has it, no text of these keys may be empty.
fn refuse_empty_texts(schema: &mut Schema) {
    for key in ["title", "explanation", "en", "zh"] {
        let property = schema.pointer_mut(&format!("/properties/{key}"));
        if let Some(text) = property.filter(|it| it["type"] == "string") {
            text["minLength"] = json!(1);
        }
    }
}

/// What `step::tables_or_strings` reads.
fn allow_strings_as_steps(schema: &mut Schema) {
    if let Some(step) = schema.pointer_mut("/properties/steps/items") {
        *step = json!({"anyOf": [{"type": "string", "minLength": 1}, step]});
    }
}

fn one_is_required(keys: &[&str]) -> Value {
    keys.iter().map(|key| json!({"required": [key]})).collect()
}

#[test]
fn is_that_of_the_types() {
    let mut generator = schema::settings("/$defs")
        .with_transform(RecursiveTransform(refuse_empty_texts))
        .with_transform(RecursiveTransform(allow_strings_as_steps))
        .into_generator();
    let mut newest = generator.subschema_for::<file::SignatureFile>().to_value();
    newest["anyOf"] = one_is_required(&["patterns", "at_step", "waiting", "check"]);
    newest["properties"] = json!({"format": {"const": file::FORMAT}});
    let mut first = generator.subschema_for::<format1::Format1File>().to_value();
    first["anyOf"] = one_is_required(&["patterns", "step"]);
    let schema = json!({
        "$schema": generator.settings().meta_schema,
        "title": "whyfail signature",
        "description": "One cause and its advice, in CATEGORY/ID.toml. docs/signatures.md explains it; \
            `whyfail signatures check` also tests the patterns, values and examples.",
        "type": "object",
        "if": {"properties": {"format": {"const": 1}}},
        "then": first,
        "else": newest,
        "$defs": generator.take_definitions(true),
    });
    assert_current("grammars/signature.schema.json", &format!("{schema:#}\n"));
}
