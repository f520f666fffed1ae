//! The paste page and its HTTP API. No paste is stored or logged.

mod analyze;
mod connections;
mod openapi;
mod paste;
mod query;
mod recognize;
mod reply;
mod response;
mod routes;
mod sources;
mod work;

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use tokio::net::TcpSocket;

use crate::bilingual::Bilingual;

/// How many connections may wait to be accepted.
const BACKLOG: u32 = 1024;

/// What a server runs with.
pub(crate) struct Settings {
    pub(crate) analyzers: Bilingual,
    /// The largest paste, in bytes.
    pub(crate) max_body: usize,
    /// How long a paste may take to arrive, and then to be answered.
    pub(crate) timeout: Duration,
}

/// Serves on `address` until SIGTERM or Ctrl-C, then finishes the requests in hand.
///
/// `on_ready` gets the address once requests and signals are both being received.
pub(crate) fn run(
    address: SocketAddr,
    settings: Settings,
    on_ready: impl FnOnce(SocketAddr),
) -> io::Result<()> {
    // One thread moves the bytes; the analysis has threads of its own. Tokio would start more than
    // can work at once, and each would fill its own caches for every pattern.
    let (small, large) = work::lane_widths();
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.max_blocking_threads(small + large).enable_all().build()?;
    let served = runtime.block_on(async {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // Lets a restart bind at once. On Windows it would let two servers share the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        let listener = socket.listen(BACKLOG)?;
        let stop = stop_signal()?;
        on_ready(listener.local_addr()?);
        connections::accept(listener, Arc::new(routes::Routes::new(settings)), stop).await;
        Ok(())
    });
    runtime.shutdown_background();
    served
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
