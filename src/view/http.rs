//! The server, and its guards.
//!
//! Every path starts with a secret token, which keeps out the machine's other users. It is not a
//! cookie, since a browser would hand that to their servers on other ports. The Host and Origin
//! checks keep out other sites in the user's own browser.

use std::io::{Cursor, Read};
use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result, anyhow};
use include_dir::{Dir, include_dir};
use serde_json::json;
use tiny_http::{Header, Method, Request, Response};

use super::{App, Query};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/app");

/// A label with a long note is far below this.
const LARGEST_BODY: usize = 64 << 10;

/// Enough that a large run being read does not hold up a key press.
const WORKERS: usize = 4;

const POLICY: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

type Reply = Response<Cursor<Vec<u8>>>;

pub struct Server {
    inner: tiny_http::Server,
    port: u16,
    token: String,
}

impl Server {
    /// Listens on loopback. Port 0 is any free one.
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}"))?;
        let port = listener.local_addr()?.port();
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| anyhow!("cannot make a token: {error}"))?;
        let inner =
            tiny_http::Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
        Ok(Self { inner, port, token: format!("{:032x}", u128::from_be_bytes(secret)) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Answers until the program is stopped.
    pub fn serve(&self, app: &dyn App) {
        std::thread::scope(|scope| {
            scope.spawn(|| app.prepare());
            for _ in 0..WORKERS {
                scope.spawn(|| {
                    for mut request in self.inner.incoming_requests() {
                        let reply = self.answer(&mut request, app);
                        // A browser that has moved on no longer wants its answer.
                        let _ = request.respond(reply);
                    }
                });
            }
        });
    }

    fn answer(&self, request: &mut Request, app: &dyn App) -> Reply {
        let url = request.url().to_owned();
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let (token, path) = path.trim_start_matches('/').split_once('/').unwrap_or_default();
        // Comparing hashes takes the same time however much of a guess is right.
        if blake3::hash(token.as_bytes()) != blake3::hash(self.token.as_bytes())
            || !is_from_our_page(request)
        {
            return failure(403, "Open the address that trajlab view printed.");
        }
        let answer = match (request.method(), path.strip_prefix("api/")) {
            (Method::Get, None) => return file(if path.is_empty() { "index.html" } else { path }),
            (Method::Get, Some(name)) => app.get(name, &Query::parse(query)),
            (Method::Post, Some(name)) => {
                let mut body = Vec::new();
                let is_small = request.body_length().is_some_and(|length| length <= LARGEST_BODY);
                if !is_small
                    || request.as_reader().take(LARGEST_BODY as u64).read_to_end(&mut body).is_err()
                {
                    return failure(413, "The request is too large.");
                }
                app.post(name, &body)
            }
            _ => None,
        };
        match answer {
            Some(Ok(value)) => reply(200, "application/json", value.to_string().into()),
            Some(Err(error)) => failure(400, &format!("{error:#}")),
            None => failure(404, "There is no such page."),
        }
    }
}

fn is_from_our_page(request: &Request) -> bool {
    let header = |name| {
        request
            .headers()
            .iter()
            .find(|header| header.field.equiv(name))
            .map(|header| header.value.as_str())
    };
    let host = header("Host").unwrap_or_default();
    // Any port will do, as an SSH tunnel may use another.
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    let is_own_origin = match header("Origin") {
        Some(origin) => origin.strip_prefix("http://") == Some(host),
        None => *request.method() == Method::Get,
    };
    matches!(name, "127.0.0.1" | "localhost") && is_own_origin
}

fn file(name: &str) -> Reply {
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        _ => "text/javascript",
    };
    FILES.get_file(name).map_or_else(
        || failure(404, "There is no such page."),
        |file| reply(200, kind, file.contents().into()),
    )
}

fn failure(status: u16, message: &str) -> Reply {
    reply(status, "application/json", json!({"error": message}).to_string().into())
}

fn reply(status: u16, kind: &str, body: Vec<u8>) -> Reply {
    let kind = format!("{kind}; charset=utf-8");
    let headers = POLICY.into_iter().chain([("Content-Type", kind.as_str())]);
    let plain =
        Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    headers
        .filter_map(|(name, value)| Header::from_bytes(name, value).ok())
        .fold(plain, Response::with_header)
}
