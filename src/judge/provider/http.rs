//! Sending to the judge's server, with its key.

use std::io::Read;
use std::time::{Duration, SystemTime};

use reqwest::blocking::{Client, RequestBuilder};
use reqwest::header::{HeaderMap, HeaderValue};
use serde_json::Value;

use super::address::Address;
use super::{Endpoint, Fault, Provider, Response, Trouble};
use crate::judge::Judge;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const LARGEST_BODY: u64 = 16 << 20;
const ANTHROPIC_VERSION: &str = "2026-10-21";
/// The last version that takes a temperature.
const OLD_ANTHROPIC_VERSION: &str = "2023-06-01";

pub struct Http {
    client: Client,
    endpoint: Endpoint,
    pub address: Address,
}

/// A response that has been read whole, with the judge's key masked in it.
pub struct Raw {
    pub status: u16,
    /// A string, where it is not JSON.
    pub body: Value,
    hint: Option<Duration>,
    should_retry: Option<bool>,
}

impl Http {
    pub fn new(judge: &Judge, timeout: Duration) -> Result<Self, Fault> {
        let endpoint = judge.endpoint.clone();
        let address =
            endpoint.address.clone().map_err(|advice| Fault::new(Trouble::Fatal, advice))?;
        // This fails only where it has been done before.
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange, but is a far lighter build"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut builder = Client::builder()
            .user_agent(concat!("trajlab/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers(&endpoint, judge.settings.temperature.is_some())?)
            // A redirect would take the key, and the logs, to an address that the user did not name.
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(timeout);
        if address.is_loopback() {
            builder = builder.no_proxy();
        }
        if address.0.scheme() == "http" {
            // Loading the system's certificates is slow, and fails in a container that has none.
            builder = builder.tls_certs_only([]);
        }
        let client =
            builder.build().map_err(|error| Fault::new(Trouble::Fatal, root_cause(error)))?;
        Ok(Self { client, endpoint, address })
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(self.address.join(path))
    }

    pub fn post(&self, path: &str) -> RequestBuilder {
        self.client.post(self.address.join(path))
    }

    /// The path of an address that the server gave. `None` if it lies elsewhere, where the key may
    /// not go.
    pub fn own_path(&self, url: &str) -> Option<String> {
        let given = Address::parse(url).ok().filter(|given| given.shares_server(&self.address))?;
        Some(given.0.path().to_owned())
    }

    /// Sends a request, and leaves its body to be read.
    pub fn open(&self, request: RequestBuilder) -> Result<reqwest::blocking::Response, Fault> {
        request.send().map_err(|error| {
            let trouble = match &error {
                error if error.is_connect() => Trouble::Unreachable,
                error if error.is_timeout() => Trouble::TimedOut,
                _ => Trouble::Lost,
            };
            let verb = if error.is_connect() { "cannot reach" } else { "no answer from" };
            Fault::new(trouble, format!("{verb} {}: {}", self.address, root_cause(error)))
        })
    }

    pub fn read(&self, response: reqwest::blocking::Response) -> Result<Raw, Fault> {
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        let hint = hint(header("retry-after-ms"), header("retry-after"));
        let should_retry = header("x-should-retry").and_then(|word| word.parse().ok());
        let (status, mut bytes) = (response.status().as_u16(), Vec::new());
        response.take(LARGEST_BODY).read_to_end(&mut bytes).map_err(Fault::broke_off)?;
        Ok(Raw { status, body: self.parse(&bytes), hint, should_retry })
    }

    pub fn send(&self, request: RequestBuilder) -> Result<Raw, Fault> {
        self.read(self.open(request)?)
    }

    pub fn parse(&self, bytes: &[u8]) -> Value {
        let text = String::from_utf8_lossy(bytes);
        let text = self.endpoint.redact(&text);
        serde_json::from_str(&text).unwrap_or_else(|_| text.into())
    }

    /// What a response means, with the server's hints heeded.
    pub fn interpret(&self, raw: &Raw) -> Response {
        let mut response = Response::read(raw.status, &raw.body);
        let Err(fault) = &mut response.outcome else { return response };
        fault.hint = raw.hint.or(fault.hint);
        fault.trouble = match (fault.trouble, raw.should_retry) {
            (Trouble::Rejected, Some(true)) => Trouble::Server,
            (Trouble::RateLimit | Trouble::Server, Some(false)) => Trouble::Rejected,
            (trouble, _) => trouble,
        };
        if raw.status == 401 {
            let Endpoint { key, key_variable, .. } = &self.endpoint;
            // A key too short to be masked everywhere can still be echoed here.
            let said = key.as_ref().map(|key| fault.message.replace(key, "[masked]"));
            fault.message = match said {
                Some(said) => format!("{said}. It was taken from {key_variable}"),
                None => format!("the server wants a key: put it in {key_variable}"),
            };
        }
        response
    }
}

impl Fault {
    /// For a response that could not be read to its end.
    pub fn broke_off(error: std::io::Error) -> Self {
        Self::new(Trouble::Lost, format!("the response broke off: {error}"))
    }
}

fn headers(endpoint: &Endpoint, sends_temperature: bool) -> Result<HeaderMap, Fault> {
    let fatal =
        |problem: &str| Fault::new(Trouble::Fatal, format!("{} {problem}", endpoint.key_variable));
    let is_anthropic = endpoint.provider == Provider::Anthropic;
    let is_old = is_anthropic && sends_temperature;
    let mut headers = endpoint.account_headers.clone();
    if is_anthropic {
        let version = if is_old { OLD_ANTHROPIC_VERSION } else { ANTHROPIC_VERSION };
        headers.push(("anthropic-version", version.to_owned()));
    }
    match endpoint.key.clone() {
        Some(key) if endpoint.key_is_azure_api_key() => headers.push(("api-key", key)),
        Some(key) if is_old && endpoint.key_variable != "ANTHROPIC_AUTH_TOKEN" => {
            headers.push(("x-api-key", key))
        }
        Some(key) => headers.push(("authorization", format!("Bearer {key}"))),
        None if endpoint.needs_key => return Err(fatal("is not set")),
        None => {}
    }
    let mut map = HeaderMap::new();
    for (name, value) in headers {
        let mut value =
            HeaderValue::try_from(value).map_err(|_| fatal("holds a character that no key has"))?;
        value.set_sensitive(true);
        map.insert(name, value);
    }
    Ok(map)
}

/// `retry-after` is in seconds, or a date.
fn hint(milliseconds: Option<&str>, after: Option<&str>) -> Option<Duration> {
    let seconds = |text: &str, per_second: f64| {
        Duration::try_from_secs_f64(text.trim().parse::<f64>().ok()? / per_second).ok()
    };
    let until = |date| httpdate::parse_http_date(date).ok()?.duration_since(SystemTime::now()).ok();
    milliseconds
        .and_then(|text| seconds(text, 1000.0))
        .or_else(|| seconds(after?, 1.0))
        .or_else(|| until(after?))
}

/// The innermost cause, without the URL, whose query may hold a key.
fn root_cause(error: reqwest::Error) -> String {
    anyhow::Error::from(error.without_url()).root_cause().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_form_of_hint() {
        assert_eq!(hint(Some("250"), Some("9")), Some(Duration::from_millis(250)));
        assert_eq!(hint(Some("soon"), Some("1.5")), Some(Duration::from_millis(1500)));
        let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(100));
        assert!(hint(None, Some(&date)).is_some_and(|wait| (90..=100).contains(&wait.as_secs())));
        assert_eq!([hint(None, Some("-1")), hint(None, Some("NaN")), hint(None, None)], [None; 3]);
    }
}
