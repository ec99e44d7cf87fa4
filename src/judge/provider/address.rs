//! The address of a judge's server.

use std::net::IpAddr;

use anyhow::{Context, Result};
use reqwest::Url;

#[derive(Clone)]
pub struct Address(pub Url);

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).context("the judge's address must be a URL such as http://localhost:8000/v1")
    }

    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default().trim_matches(['[', ']', '.'])
    }

    pub fn is_loopback(&self) -> bool {
        self.host() == "localhost" || self.host().parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    pub fn shares_server(&self, other: &Self) -> bool {
        self.0.origin() == other.0.origin()
    }

    /// `path` lies under this address unless it starts with a slash, and may end in a query.
    pub fn join(&self, path: &str) -> Url {
        let (path, query) =
            path.split_once('?').map_or((path, None), |(path, query)| (path, Some(query)));
        let under =
            if path.starts_with('/') { String::new() } else { format!("{}/", self.0.path()) };
        let mut url = self.0.clone();
        url.set_path(&(under + path));
        url.set_query(query.or(self.0.query()));
        url
    }
}

/// Without the login or the query, either of which may hold a key.
impl std::fmt::Display for Address {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}{}", self.0.origin().ascii_serialization(), self.0.path())
    }
}
