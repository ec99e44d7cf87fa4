//! Which server a judge is, and which key may go there.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::Result;

use super::address::Address;
use super::listing::{AZURE_TOKEN, Listing, Provider};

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
    pub(super) model: String,
    pub(in crate::judge) provider: Provider,
    /// Whether the address is a known provider's, and not a gateway or the user's own server.
    pub(super) hosted: bool,
    /// Or what to say of its absence.
    pub(super) address: Result<Address, String>,
    /// Where the key was found, or else should be put.
    pub(super) key_variable: String,
    pub(super) key: Option<String>,
    /// Whether to send nothing without a key.
    pub(super) needs_key: bool,
    /// OpenAI's organisation and project.
    pub(super) account_headers: Vec<(&'static str, String)>,
}

impl Endpoint {
    /// `variable` reads the environment. A missing address or key is no error until something is
    /// to be sent.
    pub fn new(choice: Choice, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let variable =
            |name: &str| Some(variable(name)?.trim().to_owned()).filter(|v| !v.is_empty());
        let (named, model) = Listing::split(choice.judge)?;
        let paired = named.address_variable.and_then(variable);
        let address = choice.base_url.or(paired.as_deref()).or(named.address);
        let address = address.map(Address::parse).transpose()?;
        let owner = address.as_ref().and_then(Listing::owner);
        let listing = owner.filter(|_| named.provider == Provider::Compatible).unwrap_or(named);
        if let (Some(address), None) = (&address, choice.key_variable) {
            let paired = paired.and_then(|paired| Address::parse(&paired).ok());
            listing.check(address, paired.as_ref(), model)?;
        }
        let address =
            address.map(|address| listing.complete(address, variable("OPENAI_API_VERSION")));
        let address = address.ok_or_else(|| {
            let or = named.address_variable.map(|name| format!(" or {name}")).unwrap_or_default();
            format!("give its server's address in --base-url{or}")
        });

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
            address,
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

    /// Masks the judge's own key, whatever its shape. One that is as short as a word is a local
    /// server's stand-in, such as `ollama`, and masking it would damage logs and answers.
    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.key.as_deref().filter(|key| key.len() > "not-needed".len() && text.contains(key))
        {
            Some(key) => text.replace(key, "[masked]").into(),
            None => text.into(),
        }
    }

    pub(super) fn key_is_azure_api_key(&self) -> bool {
        self.provider == Provider::Azure && self.key_variable != AZURE_TOKEN
    }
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
        Ok((endpoint.address.unwrap().join("x").into(), endpoint.key.unwrap_or_default()))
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
