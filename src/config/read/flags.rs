//! The flags of `kubeadm init`, and those that it writes into etcd's manifest.

use super::kubeadm::runtime_at;
use crate::config::{
    model::{Config, ConfigKind, Scalar, Setting},
    text::Text,
};

const FLAGS: [(&str, Setting); 7] = [
    ("--kubernetes-version", Setting::Kubernetes),
    ("--pod-network-cidr", Setting::PodNetwork),
    ("--service-cidr", Setting::ServiceNetwork),
    ("--image-repository", Setting::Registry),
    ("--cri-socket", Setting::CriSocket),
    ("--apiserver-advertise-address", Setting::AdvertiseAddress),
    ("--listen-peer-urls", Setting::AdvertiseAddress),
];

pub(super) fn read(text: Text) -> Option<Config> {
    let mut config = text.config(ConfigKind::Flags);
    for (number, line) in text.lines {
        let mut words = line.split([' ', '\t', '=']).filter(|word| !word.is_empty());
        while let Some(word) = words.next() {
            let Some((flag, setting)) = FLAGS.iter().find(|(flag, _)| *flag == word) else {
                continue;
            };
            let value =
                words.next().unwrap_or_default().trim_matches(['"', '\'', '`', '\\', ',', '.']);
            let value = match *flag {
                "--listen-peer-urls" => host_of(value).unwrap_or_default(),
                _ => value,
            };
            config.set(*setting, Some(Scalar::new(value, *number)));
        }
    }
    let runtime = config.get(Setting::CriSocket).and_then(runtime_at);
    config.set(Setting::Runtime, runtime);
    Some(config).filter(|config| !config.settings.is_empty())
}

fn host_of(url: &str) -> Option<&str> {
    Some(url.split_once("://")?.1.rsplit_once(':')?.0)
}
