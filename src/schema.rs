//! JSON Schemas, made from the types.

use schemars::{Schema, SchemaGenerator, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::Value;

/// Describes JSON as whyfail writes it. The types that it meets are referred to under `definitions`.
pub(crate) fn generator(definitions: &'static str) -> SchemaGenerator {
    settings(definitions).for_serialize().into_generator()
}

/// Describes data as whyfail reads it.
pub(crate) fn settings(definitions: &'static str) -> SchemaSettings {
    SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = definitions.into())
        .with_transform(RecursiveTransform(tidy))
}

/// A key with no value is left out, and is never null. Rust's widths of numbers are no formats.
fn tidy(schema: &mut Schema) {
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = &types[..]
        && null == "null"
    {
        schema.insert("type".into(), only.clone());
    }
    if let Some(Value::Array(choices)) = schema.get("anyOf")
        && let [Value::Object(only), null] = &choices[..]
        && null["type"] == "null"
    {
        let only = only.clone();
        schema.remove("anyOf");
        schema.ensure_object().extend(only);
    }
    if schema.get("type").is_some_and(|it| it == "integer") {
        schema.remove("format");
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::generated::assert_current;

    #[test]
    fn the_reports_schema_is_that_of_the_types() {
        let mut schema =
            super::generator("/$defs").into_root_schema_for::<crate::report::Report>().to_value();
        schema["properties"]["file"] = json!({
            "description": "The input's name, when the command was given several.",
            "type": "string",
        });
        assert_current("grammars/report.schema.json", &format!("{schema:#}\n"));
    }
}
