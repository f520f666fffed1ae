//! Versions that do not go together.

use super::{CheckContext, numbers};
use crate::{
    config::{
        mistake::Mistake,
        model::{Config, ConfigKind, Scalar, Setting},
    },
    kubekey_releases::{self, DOCKERSHIM_REMOVED},
};

/// From this release, kk installs cri-dockerd beside Docker.
const CRI_DOCKERD_ADDED: [u32; 3] = [3, 1, 0];
const OLDEST_FOR_KK_V4: u32 = 23;

pub(super) fn check(config: &Config, context: &CheckContext) -> Vec<Mistake> {
    let version = config.get(Setting::Kubernetes).filter(|_| config.goes_to_kubeadm());
    let Some((version, [1, minor, _])) = version.and_then(|it| Some((it, numbers(&it.text)?)))
    else {
        return Vec::new();
    };
    let found = [
        unknown_to_kk(config, context, version, minor),
        outside_kubesphere(config, context, version, minor),
        docker(config, context, version).filter(|_| minor >= DOCKERSHIM_REMOVED),
    ];
    found.into_iter().flatten().collect()
}

fn unknown_to_kk(
    config: &Config,
    context: &CheckContext,
    version: &Scalar,
    minor: u32,
) -> Option<Mistake> {
    let mistake = Mistake::new("kubernetes-unknown-to-kk", version).with("version", &version.text);
    let stated = context.stated.kubekey.as_deref();
    let own = stated.and_then(|kk| kubekey_releases::knows(kk, &version.text));
    let is_unknown = match (config.kind, own) {
        (ConfigKind::KubeKeyV4, _) => minor < OLDEST_FOR_KK_V4,
        (ConfigKind::KubeKeyV1 | ConfigKind::KubeKey, Some(knows)) => !knows,
        // A kk that is not in the table may know more than any that is.
        (ConfigKind::KubeKey, None) => {
            stated.is_none() && kubekey_releases::first_supporting(&version.text).is_none()
        }
        _ => false,
    };
    // The table is of the checksums for amd64.
    let is_other_machine = config.all(Setting::Architecture).any(|it| it.text == "arm64");
    is_unknown.then(|| mistake.only_unwise_if(is_other_machine))
}

fn outside_kubesphere(
    config: &Config,
    context: &CheckContext,
    version: &Scalar,
    minor: u32,
) -> Option<Mistake> {
    let kubesphere = context.text(Setting::KubeSphere).filter(|_| config.is_kubekey_cluster())?;
    let range = kubekey_releases::kubernetes_under(kubesphere.trim_start_matches('v'))?;
    let (first, last) = range.split_once('-')?;
    let supported = kubekey_releases::number(first)?..=kubekey_releases::number(last)?;
    // `kk create cluster` does not refuse these. They fail where ks-installer's own check refuses
    // the version, or where Kubernetes has removed an API that KubeSphere's manifests use.
    let works = match numbers(kubesphere)? {
        [3, 4, _] => 19..u32::MAX,
        [3, 2 | 3, _] => 19..25,
        _ => 0..22,
    };
    let mistake =
        Mistake::new("kubernetes-outside-kubesphere-range", version).with("release", kubesphere);
    (!supported.contains(&minor))
        .then(|| mistake.with("range", range).only_unwise_if(works.contains(&minor)))
}

fn docker(config: &Config, context: &CheckContext, version: &Scalar) -> Option<Mistake> {
    let is_refused = context.is_kk_before(CRI_DOCKERD_ADDED);
    let at = match config.get(Setting::Runtime) {
        _ if !config.is_kubekey_cluster() || is_refused == Some(false) => return None,
        Some(runtime) => Some(runtime).filter(|it| it.text == "docker")?,
        // Docker is the default, unless a flag chooses another.
        None => Some(version).filter(|_| config.is_complete)?,
    };
    let is_sure = is_refused == Some(true) && at != version;
    Some(
        Mistake::new("docker-without-dockershim", at)
            .with("version", &version.text)
            .only_unwise_if(!is_sure),
    )
}
