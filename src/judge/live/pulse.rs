//! Telling a server that has hung from a model that thinks for minutes.
//!
//! After a long silence the server is asked for its list of models, which a busy one still gives
//! at once. Any response will do, an error too.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use reqwest::blocking::RequestBuilder;

use crate::judge::lock;
use crate::judge::provider::{Fault, Http, Raw, Trouble};

const SILENCE: Duration = Duration::from_secs(20);
const PROBE_TIMEOUT: Duration = Duration::from_secs(25);

pub struct Pulse {
    probes: bool,
    signs: Arc<Mutex<Signs>>,
    probing: Mutex<()>,
    is_dead: AtomicBool,
}

struct Signs {
    last_heard: Instant,
    slowest_answer: Duration,
}

impl Pulse {
    pub fn new(probes: bool) -> Self {
        let signs = Signs { last_heard: Instant::now(), slowest_answer: Duration::ZERO };
        Self {
            probes,
            signs: Arc::new(signs.into()),
            probing: Mutex::default(),
            is_dead: false.into(),
        }
    }

    /// Sends from a thread of its own, which can be left behind if the server has hung.
    pub fn send(&self, http: &Arc<Http>, request: RequestBuilder) -> Result<Raw, Fault> {
        let (sender, receiver) = mpsc::sync_channel(1);
        let (courier, signs, start) = (http.clone(), self.signs.clone(), Instant::now());
        let spawned = std::thread::Builder::new().spawn(move || {
            let raw = courier.send(request);
            if raw.is_ok() {
                let mut signs = lock(&signs);
                signs.last_heard = Instant::now();
                signs.slowest_answer = signs.slowest_answer.max(start.elapsed());
            }
            let _ = sender.send(raw);
        });
        spawned
            .map_err(|error| Fault::new(Trouble::Fatal, format!("lower --concurrency: {error}")))?;
        while !self.is_dead() {
            match receiver.recv_timeout(Duration::from_secs(1)) {
                Ok(raw) => return raw,
                Err(RecvTimeoutError::Timeout) => self.probe_if_silent(http, start),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Err(Fault::new(Trouble::TimedOut, "the request was abandoned"))
    }

    pub fn is_dead(&self) -> bool {
        self.is_dead.load(Relaxed)
    }

    fn probe_if_silent(&self, http: &Http, sent: Instant) {
        let is_silent = || {
            let signs = lock(&self.signs);
            signs.last_heard.max(sent).elapsed() > SILENCE.max(signs.slowest_answer * 3)
        };
        let Ok(_only_prober) = self.probing.try_lock() else { return };
        if self.probes && is_silent() {
            let probe = http.open(http.get("models").timeout(PROBE_TIMEOUT));
            if probe.is_err_and(|fault| fault.trouble == Trouble::TimedOut) && is_silent() {
                self.is_dead.store(true, Relaxed);
            }
            lock(&self.signs).last_heard = Instant::now();
        }
    }
}
