//! OpenAI's and Anthropic's batch APIs.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::time::Duration;

use reqwest::blocking::multipart::{Form as Upload, Part};
use reqwest::blocking::{Body, RequestBuilder};
use serde_json::{Value, json};

use crate::judge::Judge;
use crate::judge::provider::{Fault, Http, Provider, Raw, Response, Trouble};
use crate::judge::request::Key;
use crate::judge::store::Batch;

const TIMEOUT: Duration = Duration::from_secs(60);
/// For 200 MB over a slow line.
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(3600);
const OPENAI_ENDPOINT: &str = "/v1/chat/completions";

pub struct Api {
    http: Http,
    is_openai: bool,
}

pub enum Status {
    Running,
    Ended {
        /// Where its results are.
        files: Vec<String>,
        /// What was wrong with the batch as a whole.
        error: Option<Value>,
    },
}

impl Api {
    pub fn new(judge: &Judge) -> Result<Self, Fault> {
        let is_openai = judge.endpoint.provider == Provider::OpenAi;
        Ok(Self { http: Http::new(judge, TIMEOUT)?, is_openai })
    }

    /// The most requests and bytes in a batch, with room left for what is put around them.
    pub fn limits(&self) -> (usize, u64) {
        if self.is_openai { (50_000, 199_000_000) } else { (100_000, 255_000_000) }
    }

    /// A request as it stands in a batch's file.
    pub fn line(&self, key: Key, body: Value) -> String {
        let id = key.to_string();
        match self.is_openai {
            true => {
                json!({"custom_id": id, "method": "POST", "url": OPENAI_ENDPOINT, "body": body})
            }
            false => json!({"custom_id": id, "params": body}),
        }
        .to_string()
    }

    /// What stands between two requests.
    pub fn separator(&self) -> &'static [u8] {
        if self.is_openai { b"\n" } else { b"," }
    }

    /// The first of OpenAI's two steps. It costs nothing, so it can safely be done twice.
    pub fn upload(&self, requests: &File) -> Result<Option<String>, Fault> {
        if !self.is_openai {
            return Ok(None);
        }
        let (file, length) = from_start(requests)?;
        let part = Part::reader_with_length(file, length).file_name("trajlab.jsonl");
        let form = Upload::new().text("purpose", "batch").part("file", part);
        id(&self.call(self.http.post("files").multipart(form).timeout(UPLOAD_TIMEOUT))?).map(Some)
    }

    pub fn create(&self, batch: &Batch, requests: &File) -> Result<String, Fault> {
        let post = self.http.post(self.path()).timeout(UPLOAD_TIMEOUT);
        let post = if self.is_openai {
            post.json(&json!({"input_file_id": batch.file, "endpoint": OPENAI_ENDPOINT, "completion_window": "24h"}))
        } else {
            let ((file, length), start, end) = (from_start(requests)?, r#"{"requests":["#, "]}");
            let whole = Cursor::new(start).chain(file).chain(Cursor::new(end));
            let body = Body::sized(whole, length + (start.len() + end.len()) as u64);
            post.header("content-type", "application/json").body(body)
        };
        id(&self.call(post)?)
    }

    /// The recent batches that may be this one, whose id never reached us, newest first. OpenAI's
    /// is known by its file. Anthropic's can only be told by its size.
    pub fn candidates(&self, batch: &Batch) -> Result<Vec<String>, Fault> {
        let list = self.call(self.http.get(&format!("{}?limit=100", self.path())))?;
        let fits = |listed: &&Value| {
            if self.is_openai {
                return listed["input_file_id"].as_str() == batch.file.as_deref();
            }
            let counts = listed["request_counts"].as_object().into_iter().flatten();
            counts.filter_map(|(_, count)| count.as_u64()).sum::<u64>() == u64::from(batch.requests)
        };
        list["data"].as_array().into_iter().flatten().filter(fits).map(id).collect()
    }

    pub fn status(&self, remote: &str) -> Result<Status, Fault> {
        let path = format!("{}/{remote}", self.path());
        let batch = self.call(self.http.get(&path))?;
        let file = |name: &str| Some(format!("files/{}/content", batch[name].as_str()?));
        Ok(match (batch["status"].as_str(), batch["processing_status"].as_str()) {
            // An expired or cancelled batch keeps, and bills, what it had finished.
            (Some("completed" | "failed" | "expired" | "cancelled"), _) => Status::Ended {
                files: ["output_file_id", "error_file_id"].into_iter().filter_map(file).collect(),
                error: batch
                    .pointer("/errors/data/0")
                    .filter(|_| batch["status"] == "failed")
                    .cloned(),
            },
            (_, Some("ended")) => {
                let given = batch["results_url"].as_str().and_then(|url| self.http.own_path(url));
                Status::Ended {
                    files: vec![given.unwrap_or(format!("{path}/results"))],
                    error: None,
                }
            }
            _ => Status::Running,
        })
    }

    /// Gives `each` the results in a file as they are read, in no order.
    pub fn results(
        &self,
        file: &str,
        mut each: impl FnMut(Key, Response) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let response = self.http.open(self.http.get(file))?;
        if !response.status().is_success() {
            return Err(self.fault(&self.http.read(response)?));
        }
        for line in BufReader::new(response).split(b'\n') {
            let line = self.http.parse(&line.map_err(Fault::broke_off)?);
            if let Some(key) = line["custom_id"].as_str().and_then(|id| id.parse().ok()) {
                each(key, result(&line))?;
            }
        }
        Ok(())
    }

    fn path(&self) -> &'static str {
        if self.is_openai { "batches" } else { "messages/batches" }
    }

    fn call(&self, request: RequestBuilder) -> Result<Value, Fault> {
        let raw = self.http.send(request)?;
        let is_good =
            (200..300).contains(&raw.status) && raw.body.is_object() && raw.body["error"].is_null();
        if is_good { Ok(raw.body) } else { Err(self.fault(&raw)) }
    }

    fn fault(&self, raw: &Raw) -> Fault {
        let outcome = self.http.interpret(raw).outcome;
        outcome.map_or_else(|fault| fault, |reply| Fault::new(Trouble::Fatal, reply.text))
    }
}

fn result(line: &Value) -> Response {
    let (response, result) = (&line["response"], &line["result"]);
    let status = response["status_code"].as_u64().and_then(|code| u16::try_from(code).ok());
    match (status, result["type"].as_str()) {
        (Some(status), _) => Response::read(status, &response["body"]),
        (_, Some("succeeded")) => Response::read(200, &result["message"]),
        (_, Some("errored")) => {
            let status = match result["error"]["error"]["type"].as_str() {
                Some("invalid_request_error" | "request_too_large") => 400,
                Some("not_found_error") => 404,
                _ => 500,
            };
            Response::read(status, &result["error"])
        }
        (_, ending) => {
            let ending = ending.or(line["error"]["code"].as_str()).unwrap_or("failed");
            Fault::new(Trouble::Server, format!("the batch did not run it ({ending})")).into()
        }
    }
}

fn id(object: &Value) -> Result<String, Fault> {
    let id = object["id"].as_str().map(str::to_owned);
    id.ok_or_else(|| Fault::new(Trouble::Lost, format!("no id in {object}")))
}

fn from_start(file: &File) -> io::Result<(File, u64)> {
    let mut file = file.try_clone()?;
    file.rewind()?;
    let length = file.metadata()?.len();
    Ok((file, length))
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::new(Trouble::Fatal, format!("cannot keep a batch in a temporary file: {error}"))
    }
}
