//! The Model Context Protocol, on standard input and output. Its tools take text: they read no file
//! and run nothing.

mod brief;

use anyhow::{Result, anyhow};
use rmcp::{
    ServerHandler, ServiceExt, handler::server::wrapper::Parameters, model::CallToolResult,
    service::ServerInitializeError, tool, tool_handler, tool_router,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{
    authoring::catalogue, bilingual::Bilingual, config_files, redact::redact, report::Language,
    skipped::shown,
};

const FINDINGS_SHOWN: usize = 3;
const SIGNATURES_SHOWN: usize = 15;

pub(crate) struct Server {
    pub(crate) analyzers: Bilingual,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct ToolSource {
    /// What evidence calls it, such as its file's name.
    #[serde(default)]
    name: String,
    /// The text itself, whole and unchanged. A path is not read.
    text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DiagnoseInput {
    /// All that shows one failure: the installer's log or a forum post, and any journal, pod's log,
    /// kubectl table or configuration.
    #[schemars(length(min = 1))]
    sources: Vec<ToolSource>,
    /// The language of the advice.
    lang: Option<Language>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CheckInput {
    /// The configuration files of one cluster.
    #[schemars(length(min = 1))]
    sources: Vec<ToolSource>,
    /// The release of KubeKey that will read them, such as v3.0.13.
    kk: Option<String>,
    /// The language of the advice.
    lang: Option<Language>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RedactInput {
    /// A log, a configuration or a post.
    text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SearchInput {
    /// A few words, such as `etcd certificate`. Each must occur.
    query: String,
    /// The language of the titles.
    lang: Option<Language>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ShowInput {
    /// The id, as a finding or a search gives it.
    id: String,
}

/// A refusal is a result that the model sees, so that it can mend its call.
type ToolAnswer<T = CallToolResult> = Result<T, String>;

#[tool_router]
impl Server {
    /// Says why a Kubernetes or KubeSphere install failed and what to do, from the output of
    /// KubeKey, ks-installer, ansible, kubeadm, helm, k3s, RKE2, RKE, sealos, minikube, kind or
    /// k0s.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn diagnose(&self, Parameters(input): Parameters<DiagnoseInput>) -> ToolAnswer {
        let sources = at_least_one(&input.sources)?.iter().map(|it| (&it.name, &it.text));
        let report = self.analyzers.get(input.lang).analyze_together(sources);
        let report = report.map_err(|error| error.to_string())?;
        Ok(CallToolResult::structured(brief::diagnosis(&report, FINDINGS_SHOWN)))
    }

    /// Finds the mistakes in a configuration before the install: KubeKey's, kubeadm's, an inventory
    /// of Kubespray, kubeasz or k3s-ansible, containerd's config.toml or Docker's daemon.json.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn check_config(&self, Parameters(input): Parameters<CheckInput>) -> ToolAnswer {
        if !input.kk.as_deref().is_none_or(config_files::is_version) {
            return Err("kk takes a version such as v3.0.13".into());
        }
        let analyzer = self.analyzers.get(input.lang);
        let read = at_least_one(&input.sources)?.iter().map(|source| {
            let name = shown(&source.name);
            match config_files::read(analyzer, source.text.as_bytes()) {
                Ok(reading) => Ok((name, reading)),
                Err(error) => Err(format!("{name}: {error}")),
            }
        });
        let report =
            config_files::report(analyzer, read.collect::<ToolAnswer<_>>()?, input.kk.as_deref());
        Ok(CallToolResult::structured(brief::mistakes(&report)))
    }

    /// Masks the passwords, tokens and private keys in a text, line for line. It misses a secret
    /// that nothing marks as one.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn redact(&self, Parameters(input): Parameters<RedactInput>) -> CallToolResult {
        CallToolResult::structured(brief::masked(&redact(&input.text)))
    }

    /// Searches the known causes of failed installs by keyword. For a log or an error message, use
    /// diagnose.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn search_signatures(&self, Parameters(input): Parameters<SearchInput>) -> CallToolResult {
        let found = catalogue::search(self.analyzers.get(input.lang), &input.query);
        let shown = &found[..found.len().min(SIGNATURES_SHOWN)];
        CallToolResult::structured(json!({ "total": found.len(), "signatures": shown }))
    }

    /// Shows one known cause as TOML: its patterns, explanation, steps and source.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn show_signature(&self, Parameters(input): Parameters<ShowInput>) -> ToolAnswer<String> {
        let file = catalogue::file(&self.analyzers.english, &input.id);
        file.ok_or_else(|| "no signature has this id; search_signatures finds ids".into())
    }
}

#[tool_handler(
    name = "whyfail",
    instructions = "Diagnoses failed Kubernetes and KubeSphere installs, offline. Give diagnose the \
        whole log, with any other output as further sources. Only `high` confidence means that the \
        log states the cause. Otherwise ask for the output of the steps whose effect is `reads`, \
        and diagnose again with it."
)]
impl ServerHandler for Server {}

impl Server {
    /// Serves until the client closes standard input.
    pub(crate) fn run(self) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let served = runtime.block_on(async {
            match self.serve(rmcp::transport::stdio()).await {
                Ok(session) => Ok(session.waiting().await.map(drop)?),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                // The error itself would repeat the message, which can hold a log.
                Err(_) => {
                    Err(anyhow!("the client did not open a session; see `whyfail mcp --help`"))
                }
            }
        });
        // A read of standard input cannot be cancelled.
        runtime.shutdown_background();
        served
    }
}

fn at_least_one(sources: &[ToolSource]) -> ToolAnswer<&[ToolSource]> {
    if sources.is_empty() {
        Err("there is no source here; send at least one".into())
    } else {
        Ok(sources)
    }
}
