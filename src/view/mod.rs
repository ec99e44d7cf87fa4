//! The local web app. Its front end is in `web/app/`, and is built into the program.

mod annotate;
mod answers;
mod browse;
mod http;
mod list;
mod overview;
mod transcript;
mod words;

pub use annotate::{Annotation, Assignment};
pub use browse::Browser;
pub use http::Server;

use anyhow::{Result, anyhow};
use serde_json::Value;

/// What answers the front end's questions: the browser of a study, or one person's annotation.
pub trait App: Sync {
    /// `None` for a question that this app does not answer.
    fn get(&self, name: &str, query: &Query) -> Option<Result<Value>>;

    fn post(&self, _name: &str, _body: &[u8]) -> Option<Result<Value>> {
        None
    }

    /// Work to do while the server is already answering.
    fn prepare(&self) {}
}

/// The parameters of a request. An empty one counts as absent.
pub struct Query(Vec<(String, String)>);

impl Query {
    fn parse(text: &str) -> Self {
        Self(
            form_urlencoded::parse(text.as_bytes())
                .into_owned()
                .filter(|(_, value)| !value.is_empty())
                .collect(),
        )
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    fn required(&self, name: &str) -> Result<&str> {
        self.text(name).ok_or_else(|| anyhow!("the address has no {name}"))
    }

    fn number(&self, name: &str) -> Result<Option<usize>> {
        self.text(name)
            .map(|text| text.parse().map_err(|_| anyhow!("{name} is not a number")))
            .transpose()
    }
}
