//! Reads the log of a failed Kubernetes or KubeSphere install, and says what failed, why, and what
//! to do.
//!
//! [`analyze`] diagnoses one log. An [`Analyzer`] adds your own signatures, another language,
//! several sources as one case, and logs that arrive in pieces. A [`Report`] is plain data, and
//! writes itself as Markdown or text. [`Policy`] decides what a forum bot should post in a [`Thread`].
//! Nothing here prints, exits or uses the network.
//!
//! ```
//! use whyfail::{Analyzer, Language};
//!
//! let analyzer = Analyzer::builder().language(Language::Chinese).build()?;
//! let mut stream = analyzer.stream();
//! stream.push("[ERROR Swap]: running with swap on ")?;
//! stream.push("is not supported. Please disable swap\n")?;
//! assert_eq!(stream.finish()?.findings[0].id, "swap-enabled");
//! # Ok::<(), whyfail::Error>(())
//! ```
//!
//! With `default-features = false` the command line and its dependencies are left out.

mod advise;
mod analyzer;
#[cfg(feature = "cli")]
mod authoring;
#[cfg(feature = "cli")]
mod bilingual;
mod bot;
#[cfg(feature = "cli")]
mod bundle;
mod case;
mod claim;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod collect;
mod config;
#[cfg(feature = "cli")]
mod config_files;
mod dialect;
mod embedded;
mod environment;
mod error;
mod escapes;
mod event;
mod explain;
#[cfg(all(fuzzing, feature = "cli"))]
pub mod fuzzing;
#[cfg(all(test, feature = "cli"))]
mod generated;
mod input;
mod kubekey_releases;
mod log_event;
#[cfg(feature = "cli")]
mod mcp;
mod messages;
mod observe;
mod picture;
mod reading;
mod redact;
mod render;
mod report;
mod run;
#[cfg(feature = "cli")]
mod schema;
mod search;
#[cfg(feature = "cli")]
mod serve;
mod signature;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
mod skipped;
#[cfg(feature = "bench-stages")]
#[doc(hidden)]
pub mod stages;
mod thread;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
mod time;
mod together;
#[cfg(feature = "cli")]
mod triage;
#[cfg(feature = "cli")]
mod unpack;

pub use analyzer::{Analyzer, AnalyzerBuilder, Stream, analyze};
pub use bot::{Decision, Policy, Reply, Silence};
pub use error::Error;
pub use input::decode;
pub use log_event::{LogEvent, events};
#[doc(hidden)]
pub use picture::prepare_picture;
pub use redact::redact;
pub use report::{
    Blank, Category, ChainLink, Confidence, Effect, Environment, Evidence, Failure, Finding,
    Harmless, Host, Language, Outcome, Report, Severity, Step, Tool,
};
pub use thread::{Author, ExportError, Forum, Post, State, Thread};

/// Runs the Rust examples of the READMEs and the manual with the doc tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../README.zh.md")]
#[doc = include_str!("../docs/embedding.md")]
struct Readme;
