//! Talks to one forum: keeps its pace, waits when told to, and sends the token nowhere else.

use std::{
    collections::HashMap,
    fmt::Display,
    mem, thread,
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use ureq::{
    Agent,
    http::{HeaderMap, HeaderName, HeaderValue, Method, Request, StatusCode},
};

use super::{
    config::{BotConfig, ForumName, TOKEN_VARIABLE},
    network,
    problem::{FailedRequest, RequestFault},
};

/// Writes one line of the bot's own log.
pub(crate) type BotLog = fn(&dyn Display);

/// How often one request is tried in one poll.
pub(super) const ATTEMPTS: u32 = 4;

/// A longer wait ends the poll, so that a scheduled run does not hang on.
const MAX_WAIT: Duration = Duration::from_secs(300);

/// No forum means it when it asks for more.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(24 * 3600);

const MAX_ANSWER_BYTES: u64 = 64 << 20;
const MAX_DETAIL_CHARS: usize = 200;

#[derive(Clone)]
pub(super) struct ApiAnswer {
    pub(super) json: Value,
    /// The path of the next page, from a `Link` header.
    pub(super) next: Option<String>,
    etag: Option<HeaderValue>,
}

/// The bot's token, and the headers that carry it.
pub(super) struct Login {
    pub(super) token: String,
    pub(super) headers: Vec<(&'static str, String)>,
}

/// Answers that have an ETag, by their path and the length of their list.
type Answers = HashMap<(String, Option<u64>), ApiAnswer>;

/// What a request carries.
#[derive(Clone, Copy)]
enum Payload<'a> {
    Nothing,
    Json(&'a Value),
    /// Asks for an answer only if it would differ from this one.
    UnlessStill(&'a ApiAnswer),
}

pub(super) struct Client<'a> {
    pub(super) config: &'a BotConfig,
    agent: Agent,
    token: Option<String>,
    credentials: HeaderMap,
    log: BotLog,
    answers: Answers,
    earlier_answers: Answers,
    next_request: Instant,
    next_write: Instant,
    /// How many requests in a row have found the forum busy or silent.
    setbacks: u32,
}

impl<'a> Client<'a> {
    pub(super) fn new(config: &'a BotConfig, login: Option<Login>, log: BotLog) -> Result<Self> {
        let mut credentials = HeaderMap::new();
        if let Some(login) = &login {
            ensure!(
                network::is_private(&config.url),
                "`url` must start with https://, or the token would travel in the clear"
            );
            for (name, value) in &login.headers {
                let value = HeaderValue::try_from(value).with_context(|| {
                    format!("{TOKEN_VARIABLE} or `account` holds a control character")
                })?;
                credentials.insert(HeaderName::from_static(name), value);
            }
        }
        let now = Instant::now();
        Ok(Self {
            config,
            agent: network::agent(config, &config.url)?,
            token: login.map(|login| login.token),
            credentials,
            log,
            answers: Answers::new(),
            earlier_answers: Answers::new(),
            next_request: now,
            next_write: now,
            setbacks: 0,
        })
    }

    /// Forgets the answers that the last poll had no use for.
    pub(super) fn start_poll(&mut self) {
        self.earlier_answers = mem::take(&mut self.answers);
    }

    /// Reads `path`. If the forum says that it has not changed, the last answer is used again.
    pub(super) fn get(&mut self, path: &str) -> Result<ApiAnswer, FailedRequest> {
        self.get_page(path, None)
    }

    /// Reads a page of a list that has `length` items. An answer is not used again once the length
    /// has changed, since a full page keeps its ETag when a next page appears.
    pub(super) fn get_page(
        &mut self,
        path: &str,
        length: Option<u64>,
    ) -> Result<ApiAnswer, FailedRequest> {
        let key = (path.to_owned(), length);
        let known = self.answers.remove(&key).or_else(|| self.earlier_answers.remove(&key));
        let result = self.read(path, known.as_ref().map_or(Payload::Nothing, Payload::UnlessStill));
        let latest = result.as_ref().ok().cloned().or(known);
        self.answers.extend(latest.filter(|it| it.etag.is_some()).map(|it| (key, it)));
        result
    }

    /// Tries again after a passing fault.
    fn read(&mut self, path: &str, payload: Payload) -> Result<ApiAnswer, FailedRequest> {
        for _ in 1..ATTEMPTS {
            match self.request(Method::GET, path, payload) {
                Err(problem) if problem.is_passing() => {
                    (self.log)(&format_args!("{problem}; trying again"));
                }
                result => return result,
            }
        }
        self.request(Method::GET, path, payload)
    }

    /// Sends `body` once. Only a fresh look at the thread can tell whether to send it again.
    pub(super) fn send(
        &mut self,
        method: Method,
        path: &str,
        body: &Value,
    ) -> Result<ApiAnswer, FailedRequest> {
        let result = self.request(method, path, Payload::Json(body));
        self.next_write = Instant::now() + self.config.write_pause;
        result
    }

    /// Waits until the forum would take another post.
    pub(super) fn await_turn_to_write(&self) {
        thread::sleep(self.next_write.saturating_duration_since(Instant::now()));
    }

    fn request(
        &mut self,
        method: Method,
        path: &str,
        payload: Payload,
    ) -> Result<ApiAnswer, FailedRequest> {
        let name =
            format!("{method} {}{}", self.config.url, path.split('?').next().unwrap_or(path));
        self.exchange(method, path, payload).map_err(|FailedRequest { cause, message }| {
            let message = self.without_token(&format!("{name}: {message}"));
            FailedRequest { cause, message }
        })
    }

    fn exchange(
        &mut self,
        method: Method,
        path: &str,
        payload: Payload,
    ) -> Result<ApiAnswer, FailedRequest> {
        let wait = self.next_request.saturating_duration_since(Instant::now());
        if wait > MAX_WAIT.max(self.config.read_pause) {
            let message = format!("the forum's rate limit holds for {} s more", wait.as_secs());
            return Err(FailedRequest { cause: RequestFault::Resting, message });
        }
        thread::sleep(wait);

        let result = self.transfer(method, path, payload);
        let asked = result
            .as_ref()
            .ok()
            .and_then(|(status, headers, text)| self.asked_wait(*status, headers, text));
        let result = match (result, payload) {
            (Ok((StatusCode::NOT_MODIFIED, ..)), Payload::UnlessStill(known)) => Ok(known.clone()),
            (Ok((status, headers, text)), _) => {
                self.interpret(status, &headers, &text, asked.is_some())
            }
            (Err(error), _) => Err(FailedRequest::unanswered(&error)),
        };
        let is_setback = result.as_ref().is_err_and(FailedRequest::is_passing);
        self.setbacks = if is_setback { (self.setbacks + 1).min(ATTEMPTS) } else { 0 };
        let backoff = Duration::from_secs((1 << self.setbacks) / 2);
        self.next_request =
            Instant::now() + asked.unwrap_or_default().max(backoff).max(self.config.read_pause);
        result
    }

    fn transfer(
        &self,
        method: Method,
        path: &str,
        payload: Payload,
    ) -> Result<(StatusCode, HeaderMap, String), ureq::Error> {
        let mut request =
            Request::builder().method(method).uri(format!("{}{path}", self.config.url));
        for (name, value) in &self.credentials {
            request = request.header(name, value);
        }
        if let Payload::UnlessStill(ApiAnswer { etag: Some(etag), .. }) = payload {
            request = request.header("if-none-match", etag);
        }
        let response = match payload {
            Payload::Json(body) => self
                .agent
                .run(request.header("content-type", "application/json").body(body.to_string())?),
            _ => self.agent.run(request.body(())?),
        };
        let (head, mut body) = response?.into_parts();
        let text = body.with_config().limit(MAX_ANSWER_BYTES).lossy_utf8(true).read_to_string()?;
        Ok((head.status, head.headers, text))
    }

    /// How long the forum wants to be left alone, if it does.
    fn asked_wait(&self, status: StatusCode, headers: &HeaderMap, text: &str) -> Option<Duration> {
        let number = |name| header(headers, name)?.trim().parse().ok().map(Duration::from_secs);
        let until_reset = || {
            let now = SystemTime::UNIX_EPOCH.elapsed().ok()?;
            number("x-ratelimit-remaining").filter(Duration::is_zero)?;
            Some(number("x-ratelimit-reset")?.saturating_sub(now))
        };
        let is_throttled = status == StatusCode::TOO_MANY_REQUESTS
            || (status == StatusCode::FORBIDDEN && text.contains("rate limit"));
        let usual = is_throttled.then(|| match self.config.forum {
            ForumName::Flarum => self.config.write_pause,
            _ => Duration::from_secs(60) * (self.setbacks + 1),
        });
        number("retry-after").or_else(until_reset).or(usual).map(|wait| wait.min(MAX_RETRY_AFTER))
    }

    fn interpret(
        &self,
        status: StatusCode,
        headers: &HeaderMap,
        text: &str,
        was_told_to_wait: bool,
    ) -> Result<ApiAnswer, FailedRequest> {
        if status.is_success() {
            let json =
                serde_json::from_str(text).map_err(|_| FailedRequest::garbled("it is not JSON"))?;
            let etag = headers.get("etag").cloned();
            return Ok(ApiAnswer { json, next: self.next_page(headers)?, etag });
        }
        let cause = match status.as_u16() {
            // A gateway that gives up says nothing of the server behind it.
            504 | 524 => RequestFault::Unanswered,
            429 | 500.. => RequestFault::Busy,
            403 if was_told_to_wait => RequestFault::Busy,
            _ => RequestFault::Refused(status),
        };
        let detail = match header(headers, "location") {
            Some(target) => format!(
                "moved to {target}; the bot follows no redirect, so correct the configuration"
            ),
            None => detail(&self.without_token(text)),
        };
        let is_denied =
            matches!(cause, RequestFault::Refused(_)) && matches!(status.as_u16(), 400 | 401 | 403);
        let hint = if is_denied {
            format!("; check {TOKEN_VARIABLE} and the account's rights")
        } else {
            String::new()
        };
        let separator = if detail.is_empty() { "" } else { ": " };
        Err(FailedRequest { cause, message: format!("{status}{separator}{detail}{hint}") })
    }

    fn next_page(&self, headers: &HeaderMap) -> Result<Option<String>, FailedRequest> {
        let links = header(headers, "link").unwrap_or_default();
        let Some(link) = links.split('<').find(|link| link.contains("rel=\"next\"")) else {
            return Ok(None);
        };
        let url = link.split('>').next().unwrap_or(link);
        let path = url.strip_prefix(&self.config.url).filter(|path| path.starts_with('/'));
        let path =
            path.ok_or_else(|| FailedRequest::garbled("its next page is on another host"))?;
        Ok(Some(path.into()))
    }

    /// A server or a proxy may echo the request in its error.
    fn without_token(&self, text: &str) -> String {
        self.token.as_ref().map_or(text.into(), |token| text.replace(token, "REDACTED"))
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// The reason in an error of GitHub, Flarum or Discourse.
fn detail(text: &str) -> String {
    let json: Value = serde_json::from_str(text).unwrap_or_default();
    let places = ["/message", "/errors/0/detail", "/errors/0/code", "/errors/0"];
    let reason = places.iter().find_map(|place| json.pointer(place)?.as_str());
    reason.unwrap_or_default().chars().take(MAX_DETAIL_CHARS).collect()
}
