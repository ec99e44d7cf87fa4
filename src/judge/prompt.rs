//! The part of a request that is the same for every run: the system prompt and the answer's schema.

use std::sync::Arc;

use anyhow::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::{Value, json};

use crate::label::{Scheme, Taxonomy, UnitKind};

pub struct Prompt {
    pub taxonomy: Arc<Taxonomy>,
    pub system: String,
    /// Of the system prompt and the schema.
    pub hash: blake3::Hash,
    /// Keeps to the keywords that every provider accepts. Being one for the whole job, it is
    /// compiled once and does not break the provider's cache.
    pub(super) schema: Value,
    pub(super) schema_bytes: usize,
}

impl Prompt {
    /// `template` replaces the built-in one. The rules for the log's fence and for the answer's
    /// form follow either, so that no template can do away with them.
    pub fn new(taxonomy: Arc<Taxonomy>, template: Option<&str>) -> Result<Self> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.set_syntax(SyntaxConfig::builder().trim_blocks(true).build()?);
        templates.add_template("codebook.md", include_str!("../../judge_prompts/codebook.md"))?;
        let render = |name: &str, template: &str| -> Result<String> {
            let text = templates.render_named_str(name, template, Serde(variables(&taxonomy)))?;
            Ok(text.trim().replace("\r\n", "\n"))
        };
        let system = format!(
            "{}\n\n{}",
            render("prompt", template.unwrap_or_else(|| built_in_template(&taxonomy)))?,
            render("protocol.md", include_str!("../../judge_prompts/protocol.md"))?
        );
        let schema = schema(&taxonomy);
        let schema_text = schema.to_string();
        let hash = blake3::hash(format!("{system}\n{schema_text}").as_bytes());
        Ok(Self { taxonomy, system, hash, schema, schema_bytes: schema_text.len() })
    }

    /// The hash as reports give it.
    pub fn short_hash(&self) -> String {
        self.hash.to_hex()[..16].to_owned()
    }

    /// The schema, bound to these units. It keeps a small model from stopping early or running on.
    pub(super) fn bound_schema(&self, numbers: &[u32]) -> Value {
        let mut schema = self.schema.clone();
        let labels = &mut schema["properties"]["labels"];
        labels["minItems"] = numbers.len().into();
        labels["maxItems"] = numbers.len().into();
        let fields = &mut labels["items"]["properties"];
        fields[self.taxonomy.unit.noun()]["enum"] = json!(numbers);
        fields["reason"]["maxLength"] = self.longest_reason().into();
        schema
    }

    /// In characters.
    pub(super) fn longest_reason(&self) -> usize {
        if self.taxonomy.unit == UnitKind::Run { 300 } else { 100 }
    }
}

fn built_in_template(taxonomy: &Taxonomy) -> &'static str {
    match Scheme::ALL.into_iter().find(|scheme| *scheme.taxonomy() == *taxonomy) {
        Some(Scheme::Swe | Scheme::SweLiteral) => include_str!("../../judge_prompts/swe.md"),
        Some(Scheme::Terminal) => include_str!("../../judge_prompts/terminal.md"),
        Some(Scheme::Failure) => include_str!("../../judge_prompts/failure.md"),
        None => include_str!("../../judge_prompts/custom.md"),
    }
}

fn variables(taxonomy: &Taxonomy) -> Value {
    let labels = taxonomy.categories.iter().map(
        |label| json!({"symbol": label.symbol, "name": label.name, "definition": label.definition}),
    );
    json!({
        "unit": taxonomy.unit.noun(),
        "question": taxonomy.question,
        "rules": taxonomy.rules,
        "labels": labels.collect::<Vec<_>>(),
    })
}

/// Models write the keys in this order, so the reason comes before the label that it leads to.
fn schema(taxonomy: &Taxonomy) -> Value {
    let unit = taxonomy.unit.noun();
    let symbols: Vec<&str> = taxonomy.categories.iter().map(|label| &*label.symbol).collect();
    let entry = json!({
        "type": "object",
        "properties": {
            unit: {"type": "integer"},
            "reason": {"type": "string"},
            "label": {"type": "string", "enum": symbols},
        },
        "required": [unit, "reason", "label"],
        "additionalProperties": false,
    });
    json!({
        "type": "object",
        "properties": {"labels": {"type": "array", "items": entry}},
        "required": ["labels"],
        "additionalProperties": false,
    })
}
