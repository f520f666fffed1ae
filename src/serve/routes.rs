//! What each route answers.

use std::{sync::Arc, time::Instant};

use bytes::Bytes;
use hyper::{Method, Request, body::Incoming, header};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Settings, analyze, openapi,
    paste::{Paste, Room},
    query::Query,
    recognize, reply,
    response::{self, Refusal, Response, TEXT},
    sources,
    work::Workers,
};

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// The page's files: path, type and text.
const PAGE: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/page.css", "text/css; charset=utf-8", include_str!("page/page.css")),
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/page.js", SCRIPT, include_str!("page/page.js")),
    ("/case.js", SCRIPT, include_str!("page/case.js")),
    ("/command.js", SCRIPT, include_str!("page/command.js")),
    ("/engine.js", SCRIPT, include_str!("page/engine.js")),
    ("/history.js", SCRIPT, include_str!("page/history.js")),
    ("/messages.js", SCRIPT, include_str!("page/messages.js")),
    ("/refusal.js", SCRIPT, include_str!("page/refusal.js")),
    ("/view.js", SCRIPT, include_str!("page/view.js")),
    ("/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/log.js", SCRIPT, include_str!("page/log.js")),
    ("/report.js", SCRIPT, include_str!("page/report.js")),
    ("/words.js", SCRIPT, include_str!("page/words.js")),
];

/// Answers a request, on a worker's thread.
type Handler = fn(Job, Paste) -> Result<Response, Refusal>;

/// All that a handler knows of a request, but for its body.
pub(super) struct Job<'a> {
    pub(super) settings: &'a Settings,
    pub(super) query: Query,
    pub(super) content_type: &'a str,
    /// When the client stops waiting.
    pub(super) deadline: Instant,
}

impl Job<'_> {
    pub(super) fn refuse_multipart(&self) -> Result<(), Refusal> {
        if sources::is_multipart(self.content_type) { Err(Refusal::Multipart) } else { Ok(()) }
    }
}

/// That the server is up, and what it takes.
#[derive(Serialize, JsonSchema)]
pub(super) struct ServerHealth {
    /// Always `ok`.
    status: &'static str,
    /// The release of whyfail.
    version: &'static str,
    /// The largest body.
    max_bytes: usize,
}

/// What all connections share.
pub(super) struct Routes {
    pub(super) settings: Settings,
    room: Room,
    workers: Workers,
}

impl Routes {
    pub(super) fn new(settings: Settings) -> Self {
        Self { room: Room::new(&settings), workers: Workers::new(&settings), settings }
    }

    pub(super) async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Response {
        let query = Query::parse(request.uri().query().unwrap_or_default());
        let language = query.language().ok().flatten().unwrap_or(self.settings.analyzers.usual);
        let path = request.uri().path();
        let answer = match (handler(path), request.method()) {
            (Some(handler), &Method::POST) => self.post(request, query, handler).await,
            (Some(_), _) => Err(Refusal::Method { allowed: "POST" }),
            (None, &Method::GET | &Method::HEAD) => self.get(path),
            (None, _) => self.get(path).and(Err(Refusal::Method { allowed: "GET, HEAD" })),
        };
        answer.unwrap_or_else(|refusal| refusal.into_response(language))
    }

    fn get(&self, path: &str) -> Result<Response, Refusal> {
        if path == "/v1/health" {
            let (version, max_bytes) = (env!("CARGO_PKG_VERSION"), self.settings.max_body);
            return response::json(&ServerHealth { status: "ok", version, max_bytes });
        }
        if path == "/v1/openapi.json" {
            return response::json(&openapi::document());
        }
        let file = PAGE.iter().find(|file| file.0 == path);
        file.map(|&(_, content_type, text)| response::ok(content_type, text))
            .ok_or(Refusal::NoRoute)
    }

    async fn post(
        self: Arc<Self>,
        request: Request<Incoming>,
        query: Query,
        handler: Handler,
    ) -> Result<Response, Refusal> {
        let content_type = request.headers().get(header::CONTENT_TYPE);
        let content_type =
            content_type.and_then(|it| it.to_str().ok()).unwrap_or_default().to_owned();
        let paste = self.room.receive(request, &self.settings).await?;
        let service = Arc::clone(&self);
        let job = move |paste, deadline| {
            let (settings, content_type) = (&service.settings, content_type.as_str());
            handler(Job { settings, query, content_type, deadline }, paste)
        };
        self.workers.run(paste, job).await
    }
}

/// The routes that take a body.
fn handler(path: &str) -> Option<Handler> {
    match path {
        "/v1/analyze" => Some(analyze::answer),
        "/v1/recognize" => Some(recognize::answer),
        "/v1/redact" => Some(redact),
        "/v1/reply" => Some(reply::answer),
        "/page/decode" => Some(decode),
        _ => None,
    }
}

/// For the page alone, which needs each source as text in order to mask them all together.
fn decode(_: Job, paste: Paste) -> Result<Response, Refusal> {
    let text = crate::input::decode(paste.as_ref())?;
    Ok(response::ok(TEXT, Bytes::from_owner(paste.replace(text.into_bytes())?)))
}

fn redact(job: Job, paste: Paste) -> Result<Response, Refusal> {
    job.refuse_multipart()?;
    job.query.language()?;
    let text = crate::input::decode(&recognize::as_text(paste.as_ref(), job.deadline)?)?;
    let masked = crate::redact::redact(&text);
    Ok(response::ok(TEXT, Bytes::from_owner(paste.replace(masked.into_bytes())?)))
}
