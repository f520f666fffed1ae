//! `whyfail serve`: the paste page and its HTTP API.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result};
use clap::value_parser;

use super::options::AnalyzerOptions;
use crate::{messages::say, report::Language, serve};

/// Serve a page to paste logs into, and an HTTP API
#[derive(clap::Args)]
#[command(after_help = say!(Language::English, examples.serve))]
pub(super) struct Args {
    /// HOST:PORT, or a port on this machine only
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = address)]
    listen: SocketAddr,

    /// The largest log to accept, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 8, value_parser = value_parser!(u16).range(1..=256))]
    max_body: u16,

    /// How long a log may take to arrive, and then to be answered
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = value_parser!(u64).range(1..=3600))]
    timeout: u64,

    #[command(flatten)]
    analyzer: AnalyzerOptions,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let settings = serve::Settings {
        analyzers: args.analyzer.build_both()?,
        max_body: usize::from(args.max_body) << 20,
        timeout: Duration::from_secs(args.timeout),
    };
    let on_ready = |address| super::tell(format_args!("listening on http://{address}/"));
    serve::run(args.listen, settings, on_ready).with_context(|| {
        format!("cannot listen on {} (--listen takes another address)", args.listen)
    })?;
    Ok(ExitCode::SUCCESS)
}

fn address(text: &str) -> io::Result<SocketAddr> {
    if let Ok(port) = text.parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found = text.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    found.ok_or_else(|| io::Error::other("give a port or HOST:PORT, such as 0.0.0.0:8080"))
}
