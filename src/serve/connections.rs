//! Accepts connections, and sees that no client holds one for ever or keeps the others out.

use std::{collections::VecDeque, convert::Infallible, pin::pin, sync::Arc, time::Duration};

use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::{Notify, watch},
    task::JoinHandle,
    time::{sleep, timeout},
};

use super::routes::Routes;

/// Below the usual limit of 1024 open files.
const MAX_CONNECTIONS: usize = 900;
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// How long the requests in hand get after SIGTERM. Docker kills a container after 10 s.
const STOP_GRACE: Duration = Duration::from_secs(8);
const ACCEPT_PAUSE: Duration = Duration::from_millis(10);

/// Serves `listener` until `stop`.
pub(super) async fn accept(listener: TcpListener, routes: Arc<Routes>, stop: impl Future) {
    let mut stop = pin!(stop);
    let stopping = watch::Sender::new(());
    let mut open = VecDeque::<JoinHandle<()>>::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = &mut stop => break,
        };
        open.retain(|connection| !connection.is_finished());
        // When full, the oldest goes. Refusing the newest would let idle clients shut out all others.
        let out_of_files = accepted.as_ref().is_err_and(is_shortage);
        if (out_of_files || open.len() >= MAX_CONNECTIONS)
            && let Some(oldest) = open.pop_front()
        {
            oldest.abort();
        }
        match accepted {
            Ok((stream, _)) => {
                open.push_back(tokio::spawn(serve(
                    stream,
                    Arc::clone(&routes),
                    stopping.subscribe(),
                )));
            }
            Err(_) => sleep(ACCEPT_PAUSE).await,
        }
    }
    drop(listener);
    stopping.send_replace(());
    let _ = timeout(STOP_GRACE, stopping.closed()).await;
}

/// Whether accepting failed for want of files or memory, and not because that client gave up.
fn is_shortage(error: &std::io::Error) -> bool {
    use std::io::ErrorKind::{ConnectionAborted, ConnectionReset};
    !matches!(error.kind(), ConnectionAborted | ConnectionReset)
}

async fn serve(stream: TcpStream, routes: Arc<Routes>, mut stopping: watch::Receiver<()>) {
    let _ = stream.set_nodelay(true);
    let patience = routes.settings.timeout;
    let new_request = Notify::new();
    let answer = service_fn(|request| {
        new_request.notify_one();
        let routes = Arc::clone(&routes);
        async move { Ok::<_, Infallible>(routes.answer(request).await) }
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(patience)
            .max_header_size(MAX_HEADER_BYTES)
            .max_buf_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), answer)
    );
    loop {
        tokio::select! {
            _ = &mut connection => return,
            () = new_request.notified() => {}
            Ok(()) = stopping.changed() => connection.as_mut().graceful_shutdown(),
            // Time to send, to be answered and to read: only a client that never reads gets here.
            () = sleep(patience * 3) => return,
        }
    }
}
