//! The way to a server: through which proxy, and trusting which authorities.

use std::{env, fs, net::IpAddr, path::Path};

use anyhow::{Context, Result, ensure};
use ipnet::IpNet;
use ureq::{
    Agent, Proxy, ProxyProtocol,
    http::Uri,
    tls::{PemItem, RootCerts, TlsConfig, parse_pem},
};

use super::config::BotConfig;

/// An agent for the server at `url`. It follows no redirect, since ureq would hand Discourse's
/// `Api-Key` to the new host.
pub(super) fn agent(config: &BotConfig, url: &str) -> Result<Agent> {
    let roots = config.ca_file.as_deref().map_or(Ok(RootCerts::WebPki), authorities)?;
    let agent = Agent::config_builder()
        .user_agent(concat!("whyfail/", env!("CARGO_PKG_VERSION")))
        .accept("application/json")
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_global(Some(config.timeout))
        .proxy(proxy_for(&url.parse()?)?)
        .tls_config(TlsConfig::builder().root_certs(roots).build());
    Ok(agent.build().into())
}

/// Whether nobody on the way can read what is sent to `url`.
pub(super) fn is_private(url: &str) -> bool {
    url.parse().is_ok_and(|uri| is_encrypted(&uri) || is_loopback(&uri))
}

fn is_encrypted(uri: &Uri) -> bool {
    uri.scheme_str() == Some("https")
}

fn is_loopback(uri: &Uri) -> bool {
    uri.host() == Some("localhost") || address(uri).is_some_and(|address| address.is_loopback())
}

fn address(uri: &Uri) -> Option<IpAddr> {
    uri.host()?.trim_matches(['[', ']']).parse().ok()
}

fn authorities(path: &Path) -> Result<RootCerts> {
    let pem = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let certificates: Vec<_> = (parse_pem(&pem).map_while(Result::ok))
        .filter_map(|item| if let PemItem::Certificate(it) = item { Some(it) } else { None })
        .collect();
    ensure!(!certificates.is_empty(), "{} holds no certificate in PEM form", path.display());
    Ok(certificates.into())
}

/// The proxy that the environment names. ureq's own choice goes direct where it cannot read a
/// variable, and takes `ALL_PROXY` before `HTTPS_PROXY`.
fn proxy_for(uri: &Uri) -> Result<Option<Proxy>> {
    // A token may go to loopback in the clear only because it does not leave the machine.
    let must_stay_here = is_loopback(uri) && !is_encrypted(uri);
    if must_stay_here || variable("NO_PROXY").is_some_and(|list| is_exempt(uri, &list)) {
        return Ok(None);
    }
    let mut names = ["HTTP_PROXY", "ALL_PROXY", "HTTPS_PROXY"];
    if is_encrypted(uri) {
        names.reverse();
    }
    let chosen = names.into_iter().find_map(|name| Some((name, variable(name)?)));
    // The value is not repeated, since it may hold a password.
    let parse = |(name, value): (&str, String)| {
        Proxy::new(value.trim()).ok().with_context(|| {
            format!("{name} must be like http://proxy:3128 or socks5h://proxy:1080")
        })
    };
    chosen.map(parse).transpose()
}

/// The variable's value, under its name in either case.
fn variable(name: &str) -> Option<String> {
    let mut values = [name.to_owned(), name.to_lowercase()].into_iter().flat_map(env::var);
    values.find(|value| !value.trim().is_empty())
}

/// Whether `list`, the value of `NO_PROXY`, names the host, a domain above it or its network.
fn is_exempt(uri: &Uri, list: &str) -> bool {
    let has_name = |pattern: &str| {
        let matcher = Proxy::builder(ProxyProtocol::Http).no_proxy(pattern).build();
        matcher.is_ok_and(|matcher| matcher.is_no_proxy(uri))
    };
    let mut entries = list.split([',', ' ', '\t', '\n']).filter(|entry| !entry.is_empty());
    entries.any(|entry| match entry.parse().or(entry.parse::<IpAddr>().map(IpNet::from)) {
        Ok(network) => address(uri).is_some_and(|address| IpNet::contains(&network, &address)),
        Err(_) => has_name(entry) || has_name(&format!(".{entry}")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_goes_only_over_https_or_loopback() {
        for url in ["https://forum.example.com", "http://127.0.0.1:80", "http://[::1]/forum"] {
            assert!(is_private(url), "{url}");
        }
        for url in ["http://forum.example.com", "http://localhost.example.com", "http://192.0.2.1"]
        {
            assert!(!is_private(url), "{url}");
        }
    }

    #[test]
    fn no_proxy_takes_names_domains_and_networks() {
        for (url, list, expected) in [
            ("https://forum.example.com", "localhost, Forum.example.com", true),
            ("https://forum.example.com", "a b example.com", true),
            ("https://forum.example.com", "*.example.com", true),
            ("https://forum.example.com", "*", true),
            ("https://forum.example.com", "ample.com, ,192.0.2.0/24", false),
            ("https://192.0.2.7", "192.0.2.0/24", true),
            ("https://192.0.2.7", "192.0.2.70", false),
            ("https://[2001:db8::1]", "2001:db8::1", true),
        ] {
            assert_eq!(is_exempt(&url.parse().unwrap(), list), expected, "{url} in {list}");
        }
    }
}
