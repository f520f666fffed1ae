//! The named sources in a request's body: the parts of a form, or a list in JSON.

use std::convert::Infallible;

use futures_util::{FutureExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, de::IgnoredAny};

use super::response::{JSON, Refusal};

pub(super) const MULTIPART: &str = "multipart/form-data";
/// The type of a body that can only be [`Sources`], and is never read as a log.
pub(super) const LIST: &str = "application/vnd.whyfail.sources+json";

pub(super) struct RequestSource {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
}

/// Several texts, to be diagnosed as one case. They may also be sent as `application/json`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Sources")]
pub(super) struct Sources<T> {
    #[schemars(length(min = 1))]
    sources: T,
}

/// A log, a post, a command's output or a configuration.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NamedText {
    /// What evidence calls it, such as its file's name.
    name: String,
    /// The text, as it was printed.
    text: String,
}

/// The sources in `body`, or `None` if it is itself the log.
pub(super) fn read(content_type: &str, body: &[u8]) -> Result<Option<Vec<RequestSource>>, Refusal> {
    let refusal = |message: &str| Refusal::Input(message.into());
    let sources = if is_multipart(content_type) {
        // All the bytes are here, so the parser never has to wait.
        let parts = parts(content_type, body).now_or_never().and_then(Result::ok);
        parts.ok_or_else(|| {
            refusal("the form is damaged, or its boundary is not that of Content-Type")
        })?
    } else if has_type(content_type, LIST) || has_type(content_type, JSON) && has_only_sources(body)
    {
        let list: Sources<Vec<NamedText>> = serde_json::from_slice(body).map_err(|_| {
            refusal("`sources` must be a list of objects, each with a `name` and a `text`")
        })?;
        list.sources
            .into_iter()
            .map(|it| RequestSource { name: it.name, bytes: it.text.into() })
            .collect()
    } else {
        return Ok(None);
    };
    if sources.is_empty() {
        return Err(refusal("there is no source here; send at least one"));
    }
    Ok(Some(sources))
}

pub(super) fn is_multipart(content_type: &str) -> bool {
    has_type(content_type, "multipart/")
}

pub(super) fn has_type(content_type: &str, start: &str) -> bool {
    content_type.to_ascii_lowercase().starts_with(start)
}

/// A log may be JSON too, and may be sent with any type. No log is an object with this one key.
fn has_only_sources(body: &[u8]) -> bool {
    body.trim_ascii_start().starts_with(b"{")
        && serde_json::from_slice::<Sources<IgnoredAny>>(body).is_ok()
}

async fn parts(content_type: &str, body: &[u8]) -> multer::Result<Vec<RequestSource>> {
    let body = stream::iter([Ok::<_, Infallible>(body.to_vec())]);
    let mut form = multer::Multipart::new(body, multer::parse_boundary(content_type)?);
    let mut sources = Vec::new();
    while let Some(part) = form.next_field().await? {
        let name = part.file_name().filter(|name| !name.is_empty()).or(part.name());
        let name = name.unwrap_or_default().to_owned();
        sources.push(RequestSource { name, bytes: part.bytes().await?.to_vec() });
    }
    Ok(sources)
}
