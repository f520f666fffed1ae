//! The named facts that advice can depend on. `docs/advice.md` lists them.

use std::borrow::Cow;

use super::context::{Context, Held};
use crate::{
    claim::Claim,
    config::Setting,
    kubekey_releases::{self, DOCKERSHIM_REMOVED},
    observe::Origin,
    report::Environment,
    signature::{Is, Pattern, Service, Value, ValueSource, step::When, template},
};

const MOST_HOSTS: usize = 3;
/// The facts that are looked up by the version in the message.
const BY_VERSION: [&str; 3] = ["first_kk_supporting", "first_kk_upgrading", "nearest_supported"];

#[derive(Clone, Copy)]
pub(super) struct Facts<'a> {
    pub(super) claim: &'a Claim,
    pub(super) context: &'a Context<'a>,
    /// What the case has of the output that the step at hand would fetch.
    pub(super) held: Option<Held>,
}

pub(super) type Told<'a> = (Cow<'a, str>, Provenance);

/// How a value came to be known.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Provenance {
    /// A signature's group, or what whyfail knows of the case.
    Known,
    /// The start of a command, from `grammars/values`.
    Written,
    /// A part of the poster's own command line.
    Typed,
    /// Something of the right form in a message near the cause.
    Guessed,
    /// It was recognised in a picture, or is made from what was, so a character may be wrong.
    Pictured,
}

impl<'a> Facts<'a> {
    pub(super) fn get(&self, name: &str) -> Option<Cow<'a, str>> {
        self.with_provenance(name).map(|(value, _)| value)
    }

    /// A group's value, or else a fact's, or else a declared one.
    pub(super) fn with_provenance(&self, name: &str) -> Option<Told<'a>> {
        let known = self.group(name).map(Cow::from).or_else(|| self.fact(name));
        let Some(value) = known else { return self.declared(name) };
        let version = self.group("version").filter(|_| BY_VERSION.contains(&name));
        let provenance = self.provenance(version.unwrap_or(&value), Provenance::Known);
        Some((value, provenance))
    }

    fn provenance(&self, value: &str, otherwise: Provenance) -> Provenance {
        if self.context.may_be_misread(value) { Provenance::Pictured } else { otherwise }
    }

    fn declared(&self, name: &str) -> Option<Told<'a>> {
        let remembered = self
            .context
            .told
            .borrow()
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, told)| told.clone());
        remembered.unwrap_or_else(|| {
            let value = Value::named(name)?;
            let told = value.from.iter().find_map(|source| self.told_by(source));
            let told = told.map(|(text, provenance)| {
                (text, if value.is_program { Provenance::Written } else { provenance })
            });
            self.context.told.borrow_mut().push((name.to_owned(), told.clone()));
            told
        })
    }

    pub(super) fn hold(&self, when: &When) -> bool {
        when.iter().all(|(name, allowed)| allowed.has(self.get(name).as_deref()))
    }

    pub(super) fn is_seen(&self, pattern: &Pattern) -> bool {
        self.context.seen().any(|text| pattern.is_match(text))
    }

    fn told_by(&self, source: &ValueSource) -> Option<Told<'static>> {
        if !self.hold(&source.when) {
            return None;
        }
        let (pattern, texts, provenance): (_, Vec<&str>, _) = match (&source.typed, &source.seen) {
            (Some(typed), _) => (Some(typed), self.context.typed.clone(), Provenance::Typed),
            (None, seen) => (seen.as_ref(), self.context.seen().collect(), Provenance::Guessed),
        };
        let Some(is) = &source.is else {
            let mut groups =
                texts.into_iter().flat_map(|text| pattern.map(|it| it.groups(text))).flatten();
            return groups
                .find(|(name, _)| *name == "value")
                .map(|(_, value)| (value.to_owned().into(), self.provenance(value, provenance)));
        };
        let fits = pattern.is_none_or(|pattern| texts.iter().any(|text| pattern.is_match(text)));
        let value = fits.then(|| template::fill(is, |name| self.get(name)))??;
        let is_pictured =
            |name| self.with_provenance(name).is_some_and(|it| it.1 == Provenance::Pictured);
        let is_pictured = template::placeholders(is).any(|it| is_pictured(it.name));
        Some((value.into(), if is_pictured { Provenance::Pictured } else { Provenance::Known }))
    }

    /// The failed hosts, less the installer's name for its own machine.
    pub(super) fn nodes(&self) -> impl Iterator<Item = &'a str> {
        let hosts = self.context.hosts.iter().map(String::as_str);
        hosts.filter(|host| !host.eq_ignore_ascii_case("localhost"))
    }

    /// The origin of the claim, or else of the nearest one in its chain that is about a pod.
    fn pod_origin(&self) -> Option<&'a Origin> {
        let claims = [self.claim].into_iter().chain(self.context.claims.iter().copied());
        claims.map(|claim| &claim.message.origin).find(|origin| origin.pod.is_some())
    }

    fn fact(&self, name: &str) -> Option<Cow<'a, str>> {
        let Environment { kubernetes, kubesphere, kubekey, .. } = self.context.environment;
        let with_v =
            |version: &Option<String>| version.as_ref().map(|version| format!("v{version}").into());
        match name {
            "host" => self.context.hosts.first().map(Cow::from),
            "hosts" => {
                let nodes: Vec<&str> = self.nodes().collect();
                (1..=MOST_HOSTS).contains(&nodes.len()).then(|| nodes.join(", ").into())
            }
            "held" => self
                .held
                .map(|held| if held == Held::Healthy { "healthy" } else { "errors" }.into()),
            "is" => Some(Cow::Borrowed(self.claim.is.unwrap_or(Is::Place).into())),
            "shows" => self.claim.shows.map(|component| component.name().into()),
            "etcd_has_unit" => self.context.has_unit("etcd").then(|| "yes".into()),
            "apiserver_has_unit" => self.context.has_unit("apiserver").then(|| "yes".into()),
            "os" => self.context.environment.os.as_deref()?.split(' ').next().map(Cow::from),
            "pod" => self.pod_origin()?.pod.as_deref().map(Cow::from),
            "namespace" => self.pod_origin()?.namespace.as_deref().map(Cow::from),
            "service" => self.claim.message.origin.service.map(|service| service.name().into()),
            "unit" => self.claim.message.origin.service.and_then(Service::unit).map(Cow::from),
            "tool" => self.context.tools.first().map(|tool| tool.as_str().into()),
            "package_manager" => {
                self.context.hints.package_manager.or_else(|| self.package_manager()).map(Cow::from)
            }
            "runtime" => self.runtime().map(Cow::from),
            "runtime_cli" => self
                .runtime()
                .map(|runtime| if runtime == "docker" { "docker" } else { "crictl" }.into()),
            "architecture" => self.context.configured(Setting::Architecture).map(Cow::from),
            "configured_registry" => {
                let registry = self.context.configured(Setting::Registry)?;
                registry.rsplit("://").next()?.split('/').next().map(Cow::from)
            }
            "installs_registry" => {
                self.context.configured(Setting::RegistryHost).map(|_| "yes".into())
            }
            "kubernetes" => with_v(kubernetes),
            "kubesphere" => with_v(kubesphere),
            "kubekey" => with_v(kubekey),
            "first_kk_supporting" => {
                kubekey_releases::first_supporting(self.group("version")?).map(Cow::from)
            }
            "first_kk_upgrading" => {
                kubekey_releases::first_upgrading(self.group("version")?).map(Cow::from)
            }
            "nearest_supported" => kubekey_releases::nearest_supported(
                self.group("version")?,
                kubekey.as_deref(),
                kubesphere.as_deref(),
            )
            .map(Cow::from),
            "dockershim" => {
                let minor =
                    kubekey_releases::number(self.group("version").or(kubernetes.as_deref())?)?;
                Some(if minor >= DOCKERSHIM_REMOVED { "removed" } else { "present" }.into())
            }
            "kubesphere_kubernetes" => {
                kubekey_releases::kubernetes_under(kubesphere.as_deref()?).map(Cow::from)
            }
            _ => None,
        }
    }

    /// Where the claim has no groups, a line beside it that its signature matches may have them.
    fn group(&self, name: &str) -> Option<&'a str> {
        let alike = self.context.claims.iter().filter(|it| it.signature == self.claim.signature);
        [self.claim].into_iter().chain(alike.copied()).find(|it| !it.values.is_empty())?.value(name)
    }

    fn runtime(&self) -> Option<&'a str> {
        let is_known = |name: &&str| matches!(*name, "docker" | "containerd" | "crio");
        let configured = || self.context.configured(Setting::Runtime).filter(is_known);
        self.context
            .hints
            .runtime
            .or(self.context.environment.runtime.as_deref())
            .or_else(configured)
    }

    fn package_manager(&self) -> Option<&'static str> {
        let mut words = self.context.environment.os.as_deref()?.split([' ', '.']);
        let (name, major) = (words.next()?, words.find_map(|word| word.parse::<u32>().ok()));
        match name {
            "Ubuntu" | "Debian" => Some("apt"),
            "SUSE" => Some("zypper"),
            // These come in a deb and an rpm edition.
            "Kylin" | "UOS" => None,
            // Where there is dnf, `yum` runs it.
            "CentOS" | "RHEL" | "Oracle" | "Amazon" | "Anolis"
                if major.is_none_or(|major| major < 8) =>
            {
                Some("yum")
            }
            _ => Some("dnf"),
        }
    }
}
