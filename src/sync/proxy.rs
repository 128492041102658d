//! Which proxy a URL goes through, by the environment variables as curl reads them.

use std::net::IpAddr;

use anyhow::{Result, anyhow};
use ipnet::IpNet;
use ureq::Proxy;
use url::{Host, Url};

/// A proxy, and the variable that names it. The variable's value may hold a password.
pub struct Route {
    pub proxy: Proxy,
    pub variable: String,
}

/// `None` for a direct connection. A proxy that cannot be used is an error, never passed by.
pub fn route(url: &Url) -> Result<Option<Route>> {
    if variable("no_proxy").is_some_and(|(_, list)| is_exempt(url, &list)) {
        return Ok(None);
    }
    let named = variable(&format!("{}_proxy", url.scheme())).or_else(|| variable("all_proxy"));
    let Some((variable, address)) = named else {
        return Ok(None);
    };
    let proxy = Proxy::new(address.trim()).map_err(|_| {
        anyhow!(
            "{variable} is not the URL of an http, https, socks4, socks4a, socks5 or socks5h proxy"
        )
    })?;
    Ok(Some(Route { proxy, variable }))
}

/// The name and value, in lower case if that is set, else in upper case. Empty is unset.
fn variable(name: &str) -> Option<(String, String)> {
    [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
        let value = std::env::var_os(&name).filter(|value| !value.is_empty())?;
        Some((name, value.to_string_lossy().into_owned()))
    })
}

fn is_exempt(url: &Url, list: &str) -> bool {
    let mut entries = list.split([',', ' ', '\t']).filter(|entry| !entry.is_empty());
    let address = match url.host() {
        _ if list.trim() == "*" => return true,
        Some(Host::Domain(host)) => return entries.any(|domain| is_under(host, domain)),
        Some(Host::Ipv4(address)) => IpAddr::from(address),
        Some(Host::Ipv6(address)) => IpAddr::from(address),
        None => return false,
    };
    entries.any(|entry| {
        entry.parse() == Ok(address)
            || entry.parse().is_ok_and(|network: IpNet| network.contains(&address))
    })
}

fn is_under(host: &str, domain: &str) -> bool {
    let dotted = |name: &str| format!(".{}", name.trim_matches('.').to_ascii_lowercase());
    dotted(host).ends_with(&dotted(domain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_matches_whole_labels_and_networks() {
        let cases = [
            ("mirror.example.com", "*", true),
            ("mirror.example.com", "example.com", true),
            ("mirror.example.com", "other.test, .EXAMPLE.com.", true),
            ("example.com.", ".example.com", true),
            ("example.com:8443", "example.com", true),
            ("notexample.com", "example.com", false),
            ("example.com", "mirror.example.com", false),
            ("mirror.example.com", "*.example.com", false),
            ("mirror.example.com", "other.test,*", false),
            ("example.com", ",.,", false),
            ("192.0.2.7", "192.0.2.7", true),
            ("192.0.2.7", "localhost,192.0.2.0/24", true),
            ("192.0.2.7", "192.0.3.0/24,2.7", false),
            ("[2001:db8::1]", "2001:db8::/32", true),
            ("[::1]", "0:0::1", true),
        ];
        for (host, list, exempt) in cases {
            let url = Url::parse(&format!("https://{host}/")).unwrap();
            assert_eq!(is_exempt(&url, list), exempt, "{host} in {list}");
        }
    }
}
