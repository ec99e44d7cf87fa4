//! The run's responses, and the pieces that several formats make of them.

use serde_json::{Value, json};

pub const TASK: &str = "Fix the bug.";

#[derive(Clone, Copy)]
pub struct Response {
    pub id: &'static str,
    pub text: &'static str,
    /// Each command is also its call's id, and prints "out of" itself.
    pub commands: &'static [&'static str],
    /// With the cached part.
    pub input: u64,
    pub output: u64,
}

pub const CACHED: u64 = 40;

pub const SCRIPT: [Response; 3] = [
    Response { id: "r1", text: "Look.", commands: &["ls", "pwd"], input: 100, output: 10 },
    Response { id: "r2", text: "Test.", commands: &["pytest"], input: 200, output: 20 },
    Response { id: "r3", text: "Done.", commands: &[], input: 300, output: 30 },
];

pub fn out(command: &str) -> String {
    format!("out of {command}")
}

/// `opening`, and then the values for each response.
pub fn each(opening: Value, write: impl FnMut(Response) -> Vec<Value>) -> Value {
    opening.as_array().unwrap().iter().cloned().chain(SCRIPT.into_iter().flat_map(write)).collect()
}

impl Response {
    pub fn map(self, write: impl Fn(&str, Value) -> Value) -> Vec<Value> {
        self.commands.iter().map(|command| write(command, json!({"command": command}))).collect()
    }

    pub fn openai_usage(self) -> Value {
        json!({"prompt_tokens": self.input, "completion_tokens": self.output, "prompt_tokens_details": {"cached_tokens": CACHED}})
    }

    pub fn anthropic_usage(self, output: u64) -> Value {
        json!({"input_tokens": self.input - CACHED - 5, "cache_read_input_tokens": CACHED, "cache_creation_input_tokens": 5, "output_tokens": output})
    }

    pub fn message(self) -> Value {
        let calls = self.map(|id, input| json!({"id": id, "function": {"name": "bash", "arguments": input.to_string()}}));
        json!({"role": "assistant", "content": self.text, "tool_calls": calls, "usage": self.openai_usage()})
    }

    pub fn messages(self) -> Vec<Value> {
        [
            vec![self.message()],
            self.map(|id, _| json!({"role": "tool", "tool_call_id": id, "content": out(id)})),
        ]
        .concat()
    }

    pub fn completion(self) -> Value {
        json!({"id": self.id, "choices": [{"message": self.message()}], "usage": self.openai_usage()})
    }

    pub fn blocks(self) -> Vec<Value> {
        let calls = self
            .map(|id, input| json!({"type": "tool_use", "id": id, "name": "Bash", "input": input}));
        [vec![json!({"type": "text", "text": self.text})], calls].concat()
    }

    pub fn result_blocks(self) -> Vec<Value> {
        self.map(|id, _| json!({"type": "tool_result", "tool_use_id": id, "content": [{"type": "text", "text": out(id)}]}))
    }

    pub fn items(self) -> Vec<Value> {
        let said = json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": self.text}]});
        let calls = self.map(|id, input| json!({"type": "function_call", "call_id": id, "name": "shell", "arguments": input.to_string()}));
        let outputs = self
            .map(|id, _| json!({"type": "function_call_output", "call_id": id, "output": out(id)}));
        [vec![json!({"type": "reasoning", "summary": []}), said], calls, outputs].concat()
    }

    pub fn parts(self) -> Vec<Value> {
        let used = json!({"input": self.input - CACHED, "output": self.output - 4, "reasoning": 4, "cache": {"read": CACHED}, "total": self.input + self.output});
        let calls = self.map(|id, input| json!({"type": "tool", "callID": id, "tool": "bash", "state": {"status": "completed", "input": input, "output": out(id)}}));
        let opening =
            vec![json!({"type": "step-start"}), json!({"type": "text", "text": self.text})];
        [opening, calls, vec![json!({"type": "step-finish", "tokens": used})]].concat()
    }
}

pub fn user() -> Value {
    json!([{"role": "user", "content": TASK}])
}
