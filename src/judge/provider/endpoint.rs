//! Which server a judge is, and which key may go there.

use std::borrow::Cow;
use std::net::IpAddr;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use reqwest::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    OpenAi,
    Anthropic,
    Azure,
    Gemini,
    OpenRouter,
    Compatible,
}

struct Listing {
    provider: Provider,
    name: &'static str,
    /// Its addresses are at these hosts or under them.
    domains: &'static [&'static str],
    address: Option<&'static str>,
    address_variable: Option<&'static str>,
    /// The path of its API, where an address has none.
    path: &'static str,
    key_variables: &'static [&'static str],
}

static PROVIDERS: [Listing; 6] = [
    Listing {
        provider: Provider::OpenAi,
        name: "openai",
        domains: &["api.openai.com"],
        address: Some("https://api.openai.com"),
        address_variable: Some("OPENAI_BASE_URL"),
        path: "/v1",
        key_variables: &["OPENAI_API_KEY"],
    },
    Listing {
        provider: Provider::Anthropic,
        name: "anthropic",
        domains: &["api.anthropic.com"],
        address: Some("https://api.anthropic.com"),
        address_variable: Some("ANTHROPIC_BASE_URL"),
        path: "/v1",
        key_variables: &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    },
    Listing {
        provider: Provider::Azure,
        name: "azure",
        domains: &["openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com"],
        address: None,
        address_variable: Some("AZURE_OPENAI_ENDPOINT"),
        path: "/openai/v1",
        key_variables: &["AZURE_OPENAI_API_KEY", AZURE_TOKEN],
    },
    Listing {
        provider: Provider::Gemini,
        name: "gemini",
        domains: &["generativelanguage.googleapis.com"],
        address: Some("https://generativelanguage.googleapis.com"),
        address_variable: None,
        path: "/v1beta/openai",
        key_variables: &["GEMINI_API_KEY"],
    },
    Listing {
        provider: Provider::OpenRouter,
        name: "openrouter",
        domains: &["openrouter.ai"],
        address: Some("https://openrouter.ai"),
        address_variable: None,
        path: "/api/v1",
        key_variables: &["OPENROUTER_API_KEY"],
    },
    Listing {
        provider: Provider::Compatible,
        name: "compatible",
        domains: &[],
        address: None,
        address_variable: None,
        path: "/v1",
        key_variables: &["TRAJLAB_API_KEY"],
    },
];

const AZURE_TOKEN: &str = "AZURE_OPENAI_AD_TOKEN";

/// What the user typed.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    /// `PROVIDER/MODEL`
    pub judge: &'a str,
    pub base_url: Option<&'a str>,
    pub key_variable: Option<&'a str>,
}

/// It has no `Debug`, so that the key cannot find its way into a message.
#[derive(Clone)]
pub struct Endpoint {
    pub name: Arc<str>,
    pub model: String,
    pub(in crate::judge) provider: Provider,
    /// Whether the address is a known provider's, and not a gateway or the user's own server.
    pub(super) hosted: bool,
    pub(super) base: Url,
    /// Where the key was found, or else should be put.
    pub(super) key_variable: String,
    pub(super) key: Option<String>,
    /// Whether to send nothing without a key.
    pub(super) needs_key: bool,
    /// OpenAI's organisation and project.
    pub(super) account_headers: Vec<(&'static str, String)>,
}

impl Endpoint {
    /// `variable` reads the environment. A missing key is no error until something is to be sent.
    pub fn new(choice: Choice, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let variable =
            |name: &str| Some(variable(name)?.trim().to_owned()).filter(|v| !v.is_empty());
        let (named, model) = split(choice.judge)?;
        let from_environment = named.address_variable.and_then(variable);
        let address = choice.base_url.or(from_environment.as_deref()).or(named.address);
        let address = address.with_context(|| {
            let or = named.address_variable.map(|name| format!(" or {name}")).unwrap_or_default();
            format!("--judge {} needs its server's address in --base-url{or}", choice.judge)
        })?;
        let mut base = parse(address)?;
        let owner = PROVIDERS.iter().find(|listing| listing.owns(&base));
        let listing = match owner {
            Some(owner) if named.provider == Provider::Compatible => owner,
            _ => named,
        };
        if choice.key_variable.is_none() {
            let paired = from_environment.and_then(|address| parse(&address).ok());
            listing.check_address(&base, owner, paired.as_ref(), model)?;
        }
        listing.complete(&mut base, variable("OPENAI_API_VERSION"));

        let mut key_variables =
            choice.key_variable.map_or(listing.key_variables.to_vec(), |name| vec![name]);
        if choice.key_variable.is_none() && named.provider != listing.provider {
            key_variables.extend(named.key_variables);
        }
        let found = key_variables.iter().find_map(|name| Some((*name, variable(name)?)));
        let account =
            [("openai-organization", "OPENAI_ORG_ID"), ("openai-project", "OPENAI_PROJECT_ID")];
        let account = account.into_iter().filter(|_| listing.provider == Provider::OpenAi);
        Ok(Self {
            name: choice.judge.into(),
            model: model.to_owned(),
            provider: listing.provider,
            hosted: owner.is_some(),
            base,
            key_variable: found.as_ref().map_or(key_variables[0], |(name, _)| name).to_owned(),
            key: found.map(|(_, key)| key),
            needs_key: owner.is_some() || choice.key_variable.is_some(),
            account_headers: account
                .filter_map(|(header, name)| Some((header, variable(name)?)))
                .collect(),
        })
    }

    pub fn has_batches(&self) -> bool {
        matches!(self.provider, Provider::OpenAi | Provider::Anthropic)
    }

    /// The address for messages, without the login or the query that it may hold.
    pub fn address(&self) -> String {
        format!("{}{}", self.base.origin().ascii_serialization(), self.base.path())
    }

    /// Masks the judge's own key, whatever its shape. One that is as short as a word is a local
    /// server's stand-in, such as `ollama`, and masking it would damage logs and answers.
    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.key.as_deref().filter(|key| key.len() > "not-needed".len() && text.contains(key))
        {
            Some(key) => text.replace(key, "[masked]").into(),
            None => text.into(),
        }
    }

    /// `path` lies under the base unless it starts with a slash, and may end in a query.
    pub(super) fn url(&self, path: &str) -> Url {
        let (mut url, (path, query)) =
            (self.base.clone(), path.split_once('?').unwrap_or((path, "")));
        let under = if path.starts_with('/') { String::new() } else { format!("{}/", url.path()) };
        url.set_path(&(under + path));
        if !query.is_empty() {
            url.set_query(Some(query));
        }
        url
    }

    pub(super) fn is_loopback(&self) -> bool {
        is_loopback(&self.base)
    }

    pub(super) fn key_is_azure_api_key(&self) -> bool {
        self.provider == Provider::Azure && self.key_variable != AZURE_TOKEN
    }
}

impl Listing {
    fn owns(&self, url: &Url) -> bool {
        let host = format!(".{}", url.host_str().unwrap_or_default().trim_end_matches('.'));
        self.domains.iter().any(|domain| host.ends_with(&format!(".{domain}")))
    }

    /// A provider's key goes to that provider, to the gateway that its own variable names, or to
    /// this machine.
    fn check_address(
        &self,
        base: &Url,
        owner: Option<&Self>,
        paired: Option<&Url>,
        model: &str,
    ) -> Result<()> {
        let allowed = match owner {
            Some(owner) => owner.provider == self.provider,
            None => {
                self.provider == Provider::Compatible
                    || is_loopback(base)
                    || paired.is_some_and(|paired| paired.origin() == base.origin())
            }
        };
        ensure!(
            allowed,
            "{key} is not sent to {host}, which is not {name}'s address. Use --judge {other}/{model}, \
             or name the key that belongs there with --api-key-env",
            key = self.key_variables[0],
            host = base.host_str().unwrap_or_default(),
            name = self.name,
            other = owner.map_or("compatible", |owner| owner.name),
        );
        Ok(())
    }

    /// Takes an address with or without the API's path, and also a whole request's URL.
    fn complete(&self, base: &mut Url, azure_version: Option<String>) {
        let path = base.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        let path = match self.provider {
            Provider::Anthropic => {
                format!("{}/v1", path.trim_end_matches("/messages").trim_end_matches("/v1"))
            }
            _ if path.is_empty() => self.path.to_owned(),
            _ => path.to_owned(),
        };
        base.set_path(&path);
        let is_legacy = self.provider == Provider::Azure && path.contains("/deployments/");
        if let Some(version) = azure_version.filter(|_| is_legacy && base.query().is_none()) {
            base.query_pairs_mut().append_pair("api-version", &version);
        }
    }
}

fn split(judge: &str) -> Result<(&'static Listing, &str)> {
    if let Some((name, model)) = judge.split_once('/').filter(|(_, model)| !model.is_empty())
        && let Some(listing) = PROVIDERS.iter().find(|listing| listing.name == name)
    {
        return Ok((listing, model));
    }
    let names: Vec<&str> = PROVIDERS.iter().map(|listing| listing.name).collect();
    bail!(
        "--judge {judge} is neither builtin nor PROVIDER/MODEL. The providers are {}",
        names.join(", ")
    )
}

fn parse(address: &str) -> Result<Url> {
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.context("the judge's address must be a URL such as http://localhost:8000/v1")
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The URL and key for a judge, where each key's variable holds its own name. Nothing is sent.
    fn resolve(judge: &str, base_url: Option<&str>) -> Result<(String, String)> {
        let variable = |name: &str| match name {
            "AZURE_OPENAI_ENDPOINT" => Some("https://gateway.example/".into()),
            "OPENAI_API_VERSION" => Some("2025-04-01".into()),
            _ => name.ends_with("_KEY").then(|| name.into()),
        };
        let endpoint = Endpoint::new(Choice { judge, base_url, key_variable: None }, variable)?;
        Ok((endpoint.url("x").into(), endpoint.key.unwrap_or_default()))
    }

    #[test]
    fn each_address_gets_its_own_key() {
        let legacy = "https://r.openai.azure.com/openai/deployments/d";
        for (judge, base_url, url, key) in [
            ("openai/m", None, "https://api.openai.com/v1/x", "OPENAI_API_KEY"),
            ("anthropic/m", None, "https://api.anthropic.com/v1/x", "ANTHROPIC_API_KEY"),
            ("anthropic/m", Some("http://[::1]:1/v1/"), "http://[::1]:1/v1/x", "ANTHROPIC_API_KEY"),
            ("azure/m", None, "https://gateway.example/openai/v1/x", "AZURE_OPENAI_API_KEY"),
            (
                "azure/m",
                Some(legacy),
                &format!("{legacy}/x?api-version=2025-04-01"),
                "AZURE_OPENAI_API_KEY",
            ),
            (
                "compatible/a/b",
                Some("http://gpu:80/v1/chat/completions"),
                "http://gpu/v1/x",
                "TRAJLAB_API_KEY",
            ),
            (
                "compatible/m",
                Some("https://openrouter.ai"),
                "https://openrouter.ai/api/v1/x",
                "OPENROUTER_API_KEY",
            ),
            (
                "compatible/m",
                Some("https://notopenrouter.ai/"),
                "https://notopenrouter.ai/v1/x",
                "TRAJLAB_API_KEY",
            ),
        ] {
            assert_eq!(resolve(judge, base_url).unwrap(), (url.into(), key.into()));
        }
    }

    #[test]
    fn a_providers_key_is_kept_from_other_addresses() {
        for address in ["https://openrouter.ai/api/v1", "https://llm.example/v1"] {
            let error = resolve("openai/m", Some(address)).unwrap_err().to_string();
            assert!(error.starts_with("OPENAI_API_KEY is not sent to"), "{error}");
        }
    }
}
