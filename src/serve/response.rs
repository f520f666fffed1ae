//! Builds answers, and words every refusal.

use std::time::Duration;

use bytes::Bytes;
use http_body_util::Full;
use hyper::{
    StatusCode,
    header::{self, HeaderValue},
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{messages::by_text, render::json, report::Language};

pub(super) type Response = hyper::Response<Full<Bytes>>;

pub(super) const JSON: &str = "application/json";
pub(super) const MARKDOWN: &str = "text/markdown; charset=utf-8";
pub(super) const TEXT: &str = "text/plain; charset=utf-8";

/// The page may load and call only this server, and may not turn text into markup or script.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

pub(super) fn ok(content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    for (name, value) in [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub(super) fn json(value: &impl Serialize) -> Result<Response, Refusal> {
    Ok(ok(JSON, json::line(value).map_err(|_| Refusal::Fault)?))
}

/// The body of a refusal.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Refusal")]
pub(super) struct RefusalJson {
    /// What is wrong, and what to do, in the request's language.
    error: String,
}

/// Why a request gets no result.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("no such route; POST a log to /v1/analyze or /v1/redact")]
    NoRoute,
    #[error("this route takes {allowed}")]
    Method { allowed: &'static str },
    #[error("the parameter {name} must be {allowed}")]
    Parameter { name: &'static str, allowed: String },
    #[error("give the parameter {name} only once")]
    Repeated { name: &'static str },
    #[error("send the log itself as the body, not a form: curl --data-binary @FILE")]
    Multipart,
    #[error("the body was cut short; send it again")]
    CutShort,
    #[error("the body took over {} s to arrive; send less of the log", .0.as_secs())]
    TooSlow(Duration),
    #[error(
        "the log is over this server's limit of {} MiB; send its end, or run whyfail on the file",
        limit >> 20
    )]
    TooLarge { limit: usize },
    /// Why the body cannot be read.
    #[error("{0}")]
    Input(String),
    #[error("the server is too busy for this log; try again shortly, or send less of it")]
    Busy,
    #[error("whyfail failed on this log; please report that, with the masked log")]
    Fault,
}

impl From<crate::error::Error> for Refusal {
    fn from(error: crate::error::Error) -> Self {
        Self::Input(error.to_string())
    }
}

impl Refusal {
    fn status(&self) -> StatusCode {
        match self {
            Self::NoRoute => StatusCode::NOT_FOUND,
            Self::Method { .. } => StatusCode::METHOD_NOT_ALLOWED,
            Self::Parameter { .. } | Self::Repeated { .. } | Self::CutShort => {
                StatusCode::BAD_REQUEST
            }
            Self::Multipart => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::TooSlow(_) => StatusCode::REQUEST_TIMEOUT,
            Self::TooLarge { .. } => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Input(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Self::Fault => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    pub(super) fn into_response(self, language: Language) -> Response {
        let error = by_text::translate(&self.to_string(), language);
        let mut response = ok(JSON, json::line(&RefusalJson { error }).unwrap_or_default());
        *response.status_mut() = self.status();
        let (name, value) = match self {
            Self::Method { allowed } => (header::ALLOW, allowed),
            Self::Busy => (header::RETRY_AFTER, "5"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}
