//! The providers, with their addresses and environment variables.

use anyhow::{Result, bail, ensure};

use super::address::Address;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    OpenAi,
    Anthropic,
    Azure,
    Gemini,
    OpenRouter,
    Compatible,
}

pub struct Listing {
    pub provider: Provider,
    pub name: &'static str,
    /// Its addresses are at these hosts or under them.
    domains: &'static [&'static str],
    pub address: Option<&'static str>,
    pub address_variable: Option<&'static str>,
    /// The path of its API, where an address has none.
    path: &'static str,
    pub key_variables: &'static [&'static str],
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

pub const AZURE_TOKEN: &str = "AZURE_OPENAI_AD_TOKEN";

impl Listing {
    /// The provider and the model of `PROVIDER/MODEL`.
    pub fn split(judge: &str) -> Result<(&'static Self, &str)> {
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

    pub fn owner(address: &Address) -> Option<&'static Self> {
        let host = format!(".{}", address.host());
        let is_under = |domain: &&str| host.ends_with(&format!(".{domain}"));
        PROVIDERS.iter().find(|listing| listing.domains.iter().any(is_under))
    }

    /// A provider's key goes to that provider, to the gateway that its own variable names
    /// (`paired`), or to this machine.
    pub fn check(&self, address: &Address, paired: Option<&Address>, model: &str) -> Result<()> {
        let owner = Self::owner(address);
        let allowed = match owner {
            Some(owner) => owner.provider == self.provider,
            None => {
                self.provider == Provider::Compatible
                    || address.is_loopback()
                    || paired.is_some_and(|paired| paired.shares_server(address))
            }
        };
        ensure!(
            allowed,
            "{key} is not sent to {host}, which is not {name}'s address. Use --judge \
             {other}/{model}, or name the key that belongs there with --api-key-env",
            key = self.key_variables[0],
            host = address.host(),
            name = self.name,
            other = owner.map_or("compatible", |owner| owner.name),
        );
        Ok(())
    }

    /// Takes an address with or without the API's path, and also a whole request's URL.
    pub fn complete(&self, Address(mut url): Address, azure_version: Option<String>) -> Address {
        let path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        let path = match self.provider {
            Provider::Anthropic => {
                format!("{}/v1", path.trim_end_matches("/messages").trim_end_matches("/v1"))
            }
            _ if path.is_empty() => self.path.to_owned(),
            _ => path.to_owned(),
        };
        url.set_path(&path);
        let is_legacy = self.provider == Provider::Azure && path.contains("/deployments/");
        if let Some(version) = azure_version.filter(|_| is_legacy && url.query().is_none()) {
            url.query_pairs_mut().append_pair("api-version", &version);
        }
        Address(url)
    }
}
