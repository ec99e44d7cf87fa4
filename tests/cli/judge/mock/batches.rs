//! The mock's batch APIs. Results come in reverse order, and errors in a file of their own.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::wire::{Incoming, Outgoing};
use super::{Play, Server};

#[derive(Default)]
pub struct Desk {
    /// While set, no batch ends.
    pub paused: bool,
    /// The next batch is made, and then this happens to the response.
    pub mishap: Option<Play>,
    /// OpenAI fails a batch of more requests than this.
    pub queue_limit: Option<usize>,
    pub polls: usize,
    files: Vec<String>,
    made: Vec<Batch>,
}

struct Batch {
    size: usize,
    /// As it is shown once it has ended.
    object: Value,
}

impl Desk {
    /// The number of requests in each batch that was made.
    pub fn sizes(&self) -> Vec<usize> {
        self.made.iter().map(|batch| batch.size).collect()
    }

    fn add_file(&mut self, lines: impl DoubleEndedIterator<Item = Value>) -> Option<String> {
        let text: String = lines.rev().map(|line| format!("{line}\n")).collect();
        (!text.is_empty()).then(|| {
            self.files.push(text);
            (self.files.len() - 1).to_string()
        })
    }
}

pub(super) fn handle(server: &Server, request: &Incoming) -> Option<Outgoing> {
    let mut desk = server.batches.lock().unwrap();
    let path = request.path.replace("/messages", "");
    let number = |text: &str| text.parse::<usize>().unwrap();
    let body = match (&*request.method, &path.split(['/', '?']).skip(2).collect::<Vec<_>>()[..]) {
        ("POST", ["files"]) => {
            assert!(request.body.contains("name=\"purpose\"\r\n\r\nbatch\r\n"));
            let lines = request.body.lines().filter(|line| line.starts_with('{'));
            json!({"id": desk.add_file(lines.map(|line| serde_json::from_str(line).unwrap()))})
        }
        ("POST", ["batches"]) => {
            let mut batch = create(server, request, &mut desk);
            let id = desk.made.len().to_string();
            batch.object["id"] = id.clone().into();
            desk.made.push(batch);
            let mishap = desk.mishap.take();
            drop(desk);
            match mishap {
                Some(Play::Hang) => return super::hang(),
                Some(_) => return None,
                None => json!({"id": id}),
            }
        }
        ("GET", ["batches", "limit=100"]) => {
            json!({"data": desk.made.iter().rev().map(|batch| &batch.object).collect::<Vec<_>>()})
        }
        ("GET", ["batches", id]) if number(id) < desk.made.len() => {
            desk.polls += 1;
            let running =
                json!({"id": id, "status": "in_progress", "processing_status": "in_progress"});
            if desk.paused { running } else { desk.made[number(id)].object.clone() }
        }
        ("GET", ["files", id, "content"]) => {
            return Some(Outgoing::new(200, &desk.files[number(id)]));
        }
        _ => {
            return Some(Outgoing::new(
                404,
                json!({"error": {"message": "File Not Found", "code": 404}}),
            ));
        }
    };
    Some(Outgoing::new(200, body))
}

fn create(server: &Server, request: &Incoming, desk: &mut Desk) -> Batch {
    let order: Value = serde_json::from_str(&request.body).unwrap();
    let lines: Vec<Value> = order["requests"].as_array().cloned().unwrap_or_else(|| {
        assert_eq!(order["completion_window"], "24h");
        let file = &desk.files[order["input_file_id"].as_str().unwrap().parse::<usize>().unwrap()];
        file.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    });
    let ids: HashSet<&str> = lines.iter().map(|line| line["custom_id"].as_str().unwrap()).collect();
    assert!(ids.iter().all(|id| id.len() <= 64 && id.chars().all(|c| c.is_ascii_alphanumeric())));
    assert_eq!(ids.len(), lines.len());
    let size = lines.len();
    if desk.queue_limit.is_some_and(|limit| size > limit) {
        let errors = json!({"data": [{"code": "token_limit_exceeded", "message": "Enqueued token limit reached"}]});
        return Batch { size, object: json!({"status": "failed", "errors": errors}) };
    }

    let run = |line: &Value| {
        let (call, play) =
            server.receive(request, line.get("params").unwrap_or(&line["body"]).clone());
        let response = call
            .respond(play)
            .map(|out| (out.status, serde_json::from_str::<Value>(&out.body).unwrap()));
        (line["custom_id"].clone(), response)
    };
    let results: Vec<_> = lines.iter().map(run).collect();
    if order.get("requests").is_some() {
        let file = desk.add_file(results.into_iter().map(|(id, response)| {
            let result = match response {
                Some((200, message)) => json!({"type": "succeeded", "message": message}),
                Some((_, error)) => json!({"type": "errored", "error": error}),
                None => json!({"type": "expired"}),
            };
            json!({"custom_id": id, "result": result})
        }));
        let url = format!("http://{}/v1/files/{}/content", request.headers["host"], file.unwrap());
        let counts = json!({"processing": 0, "succeeded": size});
        return Batch {
            size,
            object: json!({"processing_status": "ended", "results_url": url, "request_counts": counts}),
        };
    }

    assert!(lines.iter().all(|line| line["method"] == "POST" && line["url"] == order["endpoint"]));
    let expired = results.iter().any(|(_, response)| response.is_none());
    let lines = results.into_iter().map(|(id, response)| match response {
        Some((status, body)) => json!({"custom_id": id, "response": {"status_code": status, "body": body}, "error": null}),
        None => json!({"custom_id": id, "response": null, "error": {"code": "batch_expired"}}),
    });
    let (good, bad): (Vec<_>, Vec<_>) =
        lines.partition(|line| line["response"]["status_code"] == 200);
    let object = json!({
        "status": if expired { "expired" } else { "completed" },
        "input_file_id": order["input_file_id"],
        "output_file_id": desk.add_file(good.into_iter()),
        "error_file_id": desk.add_file(bad.into_iter()),
    });
    Batch { size, object }
}
