//! Why a request to the forum failed, which decides whether it is tried again.

use std::fmt;

use ureq::http::StatusCode;

/// Why a request came to nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RequestFault {
    /// The forum is busy or broken, and has said so.
    Busy,
    /// No answer came, so the forum may still be at work on the request.
    Unanswered,
    /// The forum wants a longer rest than is worth waiting for.
    Resting,
    /// Trying again would not help.
    Refused(StatusCode),
    /// The server has not shown that it is the forum, so nothing was sent.
    Untrusted,
    /// The answer is not what this forum's API gives.
    Garbled,
}

/// A failed request. Its message never holds the token.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct FailedRequest {
    pub(super) cause: RequestFault,
    pub(super) message: String,
}

impl FailedRequest {
    pub(super) fn garbled(what: impl fmt::Display) -> Self {
        let message =
            format!("the answer is not from this forum's API ({what}); check `url` and `forum`");
        Self { cause: RequestFault::Garbled, message }
    }

    pub(super) fn unanswered(error: &ureq::Error) -> Self {
        let message = error.to_string();
        // rustls's error arrives inside an I/O error, and only its text is within reach.
        if message.contains("invalid peer certificate") {
            let message = format!("{message}; name a private authority in `ca_file`");
            return Self { cause: RequestFault::Untrusted, message };
        }
        Self { cause: RequestFault::Unanswered, message }
    }

    /// Whether the same request may do better a little later.
    pub(super) fn is_passing(&self) -> bool {
        matches!(self.cause, RequestFault::Busy | RequestFault::Unanswered)
    }

    pub(super) fn withdrawn() -> Self {
        Self {
            cause: RequestFault::Refused(StatusCode::GONE),
            message: "the thread is hidden".into(),
        }
    }
}
