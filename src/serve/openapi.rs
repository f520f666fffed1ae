//! `GET /v1/openapi.json`: the API, described from the types and parameters that serve it.

use serde_json::{Value, json};

use super::{
    analyze,
    query::{Choice, LANG},
    reply,
    response::{JSON, RefusalJson},
    routes::ServerHealth,
    sources::{LIST, MULTIPART, NamedText, Sources},
};
use crate::{bot::DecisionJson, report::Report, schema};

const REFUSALS: [(&str, &str); 6] = [
    ("400", "A parameter has an unknown value, or the body was cut short."),
    ("408", "The body took too long to arrive."),
    ("413", "The body, or what it unpacks to, is too large."),
    ("415", "This route takes no form."),
    ("422", "The body cannot be read."),
    ("503", "The server is busy."),
];

pub(super) fn document() -> Value {
    let mut types = schema::generator("/components/schemas");
    let refusal = json!({ JSON: { "schema": types.subschema_for::<RefusalJson>() } });
    let post = |id: &str, summary: &str, parameters: Value, body: Value, answer: Value| {
        let mut responses = json!({ "200": { "description": summary, "content": answer } });
        for (status, description) in REFUSALS {
            responses[status] = json!({ "description": description, "content": refusal });
        }
        json!({ "post": {
            "operationId": id,
            "summary": summary,
            "parameters": parameters,
            "requestBody": { "content": body },
            "responses": responses,
        }})
    };
    let get = |id: &str, summary: &str, schema: Value| {
        let answer = json!({ "description": summary, "content": { JSON: { "schema": schema } } });
        json!({ "get": { "operationId": id, "summary": summary, "responses": { "200": answer } } })
    };

    let text = json!({ "schema": { "type": "string" } });
    let bytes = json!({ "schema": { "type": "string", "format": "binary" } });
    let lang = parameter(
        LANG.name,
        LANG.description,
        json!({ "type": "string", "pattern": "^((en|zh)([-_][\\s\\S]*)?)?$" }),
    );
    let form = json!({
        "description": "Each part is a source, named by its filename or else by its own name.",
        "type": "object",
        "properties": { "source": bytes["schema"] },
        "minProperties": 1,
    });
    let paths = json!({
        "/v1/analyze": post(
            "analyze",
            "The report on a log, a screenshot, an archive, or several sources as one case.",
            json!([lang, choice(&analyze::FORMAT)]),
            json!({
                "text/plain": text,
                "application/octet-stream": bytes,
                LIST: { "schema": types.subschema_for::<Sources<Vec<NamedText>>>() },
                MULTIPART: { "schema": form },
            }),
            json!({ JSON: { "schema": types.subschema_for::<Report>() }, "text/markdown": text, "text/plain": text }),
        ),
        "/v1/redact": post(
            "redact",
            "The text with its secrets masked, line for line.",
            json!([lang]),
            json!({ "text/plain": text, "application/octet-stream": bytes }),
            json!({ "text/plain": text }),
        ),
        "/v1/recognize": post(
            "recognize",
            "The words of a screenshot as tesseract's TSV, unmasked. Any route takes that as a text.",
            json!([lang]),
            json!({ "image/png": bytes, "image/jpeg": bytes, "image/webp": bytes }),
            json!({ "text/plain": text }),
        ),
        "/v1/reply": post(
            "reply",
            "What a bot should do about a post, or about one thread as its forum's API or webhook gives it.",
            json!([
                lang,
                choice(&reply::FORUM),
                choice(&reply::ASK),
                choice(&reply::FORMAT),
                parameter(reply::ACCOUNT, "The login that the bot posts as.", text["schema"].clone()),
            ]),
            json!({ "text/plain": text, JSON: { "schema": {} } }),
            json!({ JSON: { "schema": types.subschema_for::<DecisionJson>() } }),
        ),
        "/v1/health": get("health", "That the server is up.", types.subschema_for::<ServerHealth>().into()),
        "/v1/openapi.json": get("openapi", "This document.", json!({ "type": "object" })),
    });
    json!({
        "openapi": "3.1.0",
        "info": { "title": "whyfail", "version": env!("CARGO_PKG_VERSION"), "description": env!("CARGO_PKG_DESCRIPTION") },
        // Relative, so that it holds behind a proxy that adds a path.
        "servers": [{ "url": ".." }],
        "paths": paths,
        "components": { "schemas": types.take_definitions(true) },
    })
}

fn choice<T: Copy>(choice: &Choice<T>) -> Value {
    parameter(
        choice.name,
        choice.description,
        json!({ "type": "string", "enum": choice.allowed() }),
    )
}

fn parameter(name: &str, description: &str, schema: Value) -> Value {
    json!({ "name": name, "in": "query", "description": description, "schema": schema })
}
