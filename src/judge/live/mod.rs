//! Sending requests one by one, and storing each reply as it arrives.

mod pulse;
mod throttle;

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use pulse::Pulse;
use throttle::Throttle;

use super::provider::{Backoff, CutWatch, Ending, Fault, Form, Http, Reply, Response, Trouble};
use super::{Desk, Judge, Request, Unanswered, lock};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
/// An address at which nothing has ever answered is more likely mistyped than down for a moment.
const FIRST_CONNECTION_TRIES: u32 = 3;

pub struct Live<'a> {
    judge: &'a Judge,
    timeout: Option<Duration>,
    /// Made for the first request, so that a job which the store can answer needs no key.
    http: OnceLock<Result<Arc<Http>, Fault>>,
    form: Mutex<Form>,
    throttle: Throttle,
    pulse: Pulse,
    cuts: CutWatch,
}

impl<'a> Live<'a> {
    /// With a `timeout` of the user's, a silent server is waited for that long and not probed.
    pub fn new(judge: &'a Judge, concurrency: usize, timeout: Option<Duration>) -> Self {
        Self {
            judge,
            timeout,
            http: OnceLock::new(),
            form: Mutex::new(Form::new(&judge.endpoint, &judge.settings)),
            throttle: Throttle::new(concurrency),
            pulse: Pulse::new(timeout.is_none()),
            cuts: CutWatch::default(),
        }
    }

    fn send_until_answered(&self, request: &Request) -> Result<Reply, Unanswered> {
        let Judge { halt, store, .. } = self.judge;
        // Held while waiting to try again, so that a failing server meets no crowd, and until the
        // outcome has been acted on, so that no request slips out before a stop.
        let mut slot = self.throttle.enter(halt)?;
        let (mut backoff, answered) = (Backoff::default(), self.throttle.answered());
        loop {
            let Response { usage, outcome } = self.send_in_form(request)?;
            let fault = match outcome {
                Ok(reply) => {
                    if let Err(error) = store.put(request.key, self.judge.name(), &reply, &usage) {
                        self.judge.store_failed(error);
                    }
                    slot.count_answer();
                    return Ok(reply);
                }
                Err(fault) => fault,
            };
            if fault.trouble == Trouble::RateLimit {
                slot.slow_down(&fault).ok_or_else(|| self.give_up(&fault, true))?;
                drop(slot);
                slot = self.throttle.enter(halt)?;
                continue;
            }
            let never_reached = fault.trouble == Trouble::Unreachable && answered == 0;
            let wait = backoff.after(&fault);
            let wait =
                wait.filter(|_| !never_reached || backoff.failures() < FIRST_CONNECTION_TRIES);
            halt.sleep(
                wait.ok_or_else(|| self.give_up(&fault, self.throttle.answered() == answered))?,
            )?;
        }
    }

    /// Sends again for as long as the server's complaints show how to put the request better.
    fn send_in_form(&self, request: &Request) -> Result<Response, Unanswered> {
        loop {
            let mut form = *lock(&self.form);
            let response = self.send_once(request, form)?;
            let complaint = match &response.outcome {
                Ok(Reply { ending: Ending::TooLong, text, .. }) => text,
                Err(Fault { trouble: Trouble::Rejected | Trouble::Fatal, message, .. }) => message,
                _ => return Ok(response),
            };
            if !form.adapt(complaint) {
                return Ok(response);
            }
            lock(&self.form).adapt(complaint);
        }
    }

    fn send_once(&self, request: &Request, mut form: Form) -> Result<Response, Unanswered> {
        let Judge { account, endpoint, halt, .. } = self.judge;
        let timeout = self.timeout.unwrap_or(DEFAULT_TIMEOUT);
        let http = self.http.get_or_init(|| Http::new(self.judge, timeout).map(Arc::new));
        let http = http.as_ref().map_err(|fault| halt.stop(&fault.message))?;

        let worst = self.hold_worst_case(request, &mut form)?;
        let response = halt.check().map(|()| {
            let post = http.post(Form::path(endpoint)).json(&form.body(self.judge, request));
            let raw = self.pulse.send(http, post);
            let mut response = raw.map_or_else(Response::from, |raw| http.interpret(&raw));
            self.cuts.check(endpoint, request, &mut response);
            self.judge.charge(&mut response, worst);
            response
        });
        account.release(worst);
        if self.pulse.is_dead() {
            halt.stop(format!(
                "{} takes connections but answers nothing. If it is only slow, give \
                 --request-timeout",
                http.address
            ));
        }
        response
    }

    /// Sets aside the most that the request can cost, and says how much that is. The default output
    /// limit is far above what most answers take, so it gives way before the cap stops the job.
    fn hold_worst_case(&self, request: &Request, form: &mut Form) -> Result<f64, Unanswered> {
        let Judge { account, halt, .. } = self.judge;
        loop {
            let worst = account.worst_case(request, form.output_limit);
            if account.hold(worst) {
                return Ok(worst);
            }
            if !form.halve_output_limit(2 * self.judge.likely_output(request)) {
                return Err(halt.stop(account.refusal(worst)));
            }
        }
    }

    /// Fails one request, or stops the job if the trouble is not that request's alone.
    /// `alone` says that nothing else has been answered since it was first tried.
    fn give_up(&self, fault: &Fault, alone: bool) -> Unanswered {
        let message = match fault.hint.filter(|hint| hint.as_secs() > 60) {
            Some(hint) => {
                format!("{}. The server asks to wait {} s", fault.message, hint.as_secs())
            }
            None => fault.message.clone(),
        };
        let stops = match fault.trouble {
            Trouble::Fatal | Trouble::RateLimit => true,
            Trouble::Rejected => false,
            Trouble::Unreachable | Trouble::TimedOut => alone,
            Trouble::Server | Trouble::Lost => alone && self.throttle.count_given_up() > 1,
        };
        if stops { self.judge.halt.stop(message) } else { Unanswered::Failed(message.into()) }
    }
}

impl Desk for Live<'_> {
    fn ask(&self, request: &Request, stored: usize) -> Result<Reply, Unanswered> {
        let judge = self.judge;
        judge.halt.check()?;
        let claim = judge.store.claim(&request.key.to_hex());
        let _claim = claim.map_err(|error| judge.store_failed(error))?;
        if judge.is_queued(request)? {
            return Err(judge.halt.stop("this job waits in a batch: give --batch to pick it up"));
        }
        judge.newer_reply(request, stored)?.map_or_else(|| self.send_until_answered(request), Ok)
    }
}
