//! Receives a request's body within the limits of size, time and memory.

use std::{sync::Arc, time::Duration};

use http_body_util::BodyExt;
use hyper::{
    Request,
    body::{Body, Incoming},
    header,
};
use memchr::memmem;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use super::{Settings, response::Refusal};
use crate::{
    input::packing::{GZIP_MAGIC, ZIP_MAGIC},
    unpack,
};

/// Nearly every post is under this size, and such a paste never waits for a larger one.
const SMALL_BYTES: usize = 128 * 1024;
/// How many pastes of the largest size may be in memory at once.
const LARGEST_AT_ONCE: usize = 8;
/// How long to go on discarding a refused body. Most clients read no answer until all is sent.
const DISCARD_TIME: Duration = Duration::from_secs(2);
const PICTURE_MAGICS: [&[u8]; 3] = [b"\x89PNG", b"\xff\xd8\xff", b"WEBP"];

/// The memory that large pastes share, in bytes.
pub(super) struct Room(Arc<Semaphore>);

/// Bytes that hold their share of the [`Room`] until they are dropped.
pub(super) struct Paste {
    bytes: Vec<u8>,
    shares: Option<OwnedSemaphorePermit>,
    room: Arc<Semaphore>,
}

impl Room {
    pub(super) fn new(settings: &Settings) -> Self {
        let bytes = settings.max_body.saturating_mul(LARGEST_AT_ONCE);
        Self(Arc::new(Semaphore::new(bytes.min(Semaphore::MAX_PERMITS))))
    }

    pub(super) async fn receive(
        &self,
        request: Request<Incoming>,
        settings: &Settings,
    ) -> Result<Paste, Refusal> {
        let (head, mut body) = request.into_parts();
        let limit = settings.max_body;
        let refusal = if body.size_hint().lower() <= limit as u64 {
            match timeout(settings.timeout, self.collect(&mut body, limit)).await {
                Ok(Ok(paste)) => return Ok(paste),
                Ok(Err(refusal)) => refusal,
                Err(_) => return Err(Refusal::TooSlow(settings.timeout)),
            }
        } else if head.headers.contains_key(header::EXPECT) {
            // This client waits for leave to send, so there is nothing to discard.
            return Err(Refusal::TooLarge { limit });
        } else {
            Refusal::TooLarge { limit }
        };
        let _ =
            timeout(DISCARD_TIME, async { while let Some(Ok(_)) = body.frame().await {} }).await;
        Err(refusal)
    }

    /// Takes room as the bytes arrive, so that merely promising a large body takes none.
    async fn collect(&self, body: &mut Incoming, limit: usize) -> Result<Paste, Refusal> {
        let mut paste = Paste { bytes: Vec::new(), shares: None, room: Arc::clone(&self.0) };
        while let Some(frame) = body.frame().await {
            let Ok(data) = frame.map_err(|_| Refusal::CutShort)?.into_data() else { continue };
            if paste.bytes.len() + data.len() > limit {
                return Err(Refusal::TooLarge { limit });
            }
            paste.make_room(paste.bytes.len() + data.len())?;
            paste.bytes.extend_from_slice(&data);
        }
        Ok(paste)
    }
}

impl Paste {
    /// Whether it may take long to read. A little gzip or zip, in any part of a form, can hold a
    /// lot of text, and a small picture takes seconds.
    pub(super) fn is_large(&self) -> bool {
        let holds = |magic| memmem::find(&self.bytes, magic).is_some();
        self.bytes.len() > SMALL_BYTES
            || holds(GZIP_MAGIC)
            || holds(ZIP_MAGIC)
            || PICTURE_MAGICS.into_iter().any(holds)
    }

    /// Undoes gzip, so that `limit` holds for the text too. The library would unpack far more.
    pub(super) fn unpacked(self, limit: usize) -> Result<Self, Refusal> {
        if !self.bytes.starts_with(GZIP_MAGIC) {
            return Ok(self);
        }
        let text = unpack::gunzip_within(&self.bytes, limit)?;
        self.replace(text.ok_or(Refusal::TooLarge { limit })?)
    }

    /// Swaps in other `bytes`, such as an answer that a slow client will take long to read.
    pub(super) fn replace(mut self, bytes: Vec<u8>) -> Result<Self, Refusal> {
        self.make_room(bytes.len())?;
        Ok(Self { bytes, ..self })
    }

    fn make_room(&mut self, size: usize) -> Result<(), Refusal> {
        let held = self.shares.as_ref().map_or(0, OwnedSemaphorePermit::num_permits);
        let needed =
            u32::try_from(size.saturating_sub(SMALL_BYTES + held)).map_err(|_| Refusal::Busy)?;
        let more =
            Arc::clone(&self.room).try_acquire_many_owned(needed).map_err(|_| Refusal::Busy)?;
        match &mut self.shares {
            Some(shares) => shares.merge(more),
            None => self.shares = Some(more),
        }
        Ok(())
    }
}

impl AsRef<[u8]> for Paste {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
