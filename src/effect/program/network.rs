//! Programs that talk to the web or to a service.

use super::Command;
use crate::effect::Deed;
use crate::effect::session::Session;
use crate::effect::words::among;
use crate::effect::workspace::{Birth, Content, paths};

impl Session<'_> {
    /// What a request for the page at this address is for.
    pub fn request_deed(&self, url: &str) -> Deed {
        let address = url.split_once("://").map_or(url, |(_, address)| address);
        let host = address.split(['/', ':']).next().unwrap_or("");
        // A name with no dot is one of this machine's own.
        let is_local = among(host, "127.0.0.1 0.0.0.0")
            || host.ends_with(".local")
            || !(host.is_empty() || host.contains(['.', '$']));
        match is_local {
            true if self.serving => Deed::Ping,
            false if url.contains("search") || url.contains("?q=") => Deed::WebSearch,
            _ => Deed::Browse,
        }
    }
}

pub fn fetch(session: &mut Session, command: &Command) -> Content {
    let is_url = |word: &&str| {
        word.contains("://") || word.starts_with("localhost") || word.starts_with("127.")
    };
    let url = command.words().find(is_url).unwrap_or("");
    let target = match command.name {
        "wget" if command.has("--spider -O- -qO-") => None,
        "wget" => command.value("-O -qO --output-document").or(Some(paths::name(url))),
        _ if command.has_letter('O') => Some(paths::name(url)),
        _ => command.value("-o -Lo -so -sLo --output"),
    };
    let only_asks =
        command.has_letter('I') || command.has("--head --spider") || target == Some("/dev/null");
    let target = target.filter(|&path| path != "-" && !only_asks);
    let is_archive = among(paths::extension(url), "gz tgz xz bz2 zip") && !command.streams.piped;
    let (deed, certainty) = match session.request_deed(url) {
        Deed::Ping => (Deed::Ping, 0.95),
        _ if target.is_some() || command.streams.saved => (Deed::Install, 0.8),
        _ if command.has("-d --data --json -F POST PUT") => (Deed::Run, 0.55),
        // The app that runs here is being tried out, which is not reading the web.
        _ if url.contains("localhost") || url.contains("127.0.0.1") => (Deed::Load, 0.7),
        Deed::Browse if only_asks || url.ends_with('/') || is_archive => (Deed::WebSearch, 0.6),
        deed => (deed, 0.7),
    };
    session.note(deed, command.name).doubt(certainty);
    if let Some(path) = target {
        session.produce(path, Birth::Fetched);
    }
    Content::Fetched
}

pub fn monitor(session: &mut Session, command: &Command) {
    let shows_processes = among(command.name, "ps pgrep pidof top htop jobs fuser");
    let (deed, certainty) = match (session.serving, shows_processes) {
        (true, true) => (Deed::Ping, 0.55),
        (true, false) => (Deed::Ping, 0.85),
        (false, _) => (Deed::Probe, 0.85),
    };
    session.note(deed, command.name).doubt(certainty);
}
