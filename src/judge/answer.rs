//! Reading the labels out of a reply, and trusting none that is in doubt.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::provider::{Ending, Reply};
use super::{Prompt, Request};
use crate::text::{mask, one_line};

#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub category: u8,
    pub reason: String,
}

/// By the unit's number.
pub type Verdicts = BTreeMap<u32, Verdict>;

#[derive(Deserialize)]
struct Answer {
    labels: Vec<Value>,
}

/// The verdicts on one or more of the units asked, or else why there are none.
pub fn read(reply: &Reply, request: &Request) -> Result<Verdicts, String> {
    if reply.ending != Ending::Finished {
        return Err(reply.complaint());
    }
    verdicts(&reply.text, request.prompt, &request.numbers)
        .map_err(|flaw| format!("the answer {flaw}: {}", reply.complaint()))
}

fn verdicts(text: &str, prompt: &Prompt, asked: &[u32]) -> Result<Verdicts, &'static str> {
    let parse = |text: &str| serde_json::from_str::<Answer>(text).ok();
    let answer = parse(text).or_else(|| parse(unwrap(text)?)).ok_or("is not the JSON asked for")?;
    let taxonomy = &prompt.taxonomy;

    // A unit has `None` once it has had an unknown symbol, or two labels that differ.
    let mut found: BTreeMap<u32, Option<Verdict>> = BTreeMap::new();
    let mut strays = false;
    for entry in &answer.labels {
        let number = &entry[taxonomy.unit.noun()];
        let number = number.as_u64().or_else(|| number.as_str()?.parse().ok());
        let Some(&number) = asked.iter().find(|&&unit| Some(unit.into()) == number) else {
            strays = true;
            continue;
        };
        let category = entry["label"].as_str().and_then(|symbol| taxonomy.find(symbol));
        let reason = mask(entry["reason"].as_str().unwrap_or_default());
        let reason = one_line(&reason, prompt.longest_reason());
        let verdict =
            found.entry(number).or_insert(category.map(|category| Verdict { category, reason }));
        verdict.take_if(|verdict| Some(verdict.category) != category);
    }
    // A model that counts in its own way has its labels on the wrong units.
    if strays && found.len() < asked.len() {
        return Err("numbers other units than those asked");
    }
    let valid = found.into_iter().filter_map(|(number, verdict)| Some((number, verdict?)));
    Some(valid.collect()).filter(|valid: &Verdicts| !valid.is_empty()).ok_or("has no valid label")
}

/// The answer after a model's thinking, and inside its one code block. JSON in the midst of prose
/// is not looked for: it may be a quotation from the log.
fn unwrap(text: &str) -> Option<&str> {
    let text = text.rsplit("</think>").next()?;
    match text.split("```").collect::<Vec<_>>()[..] {
        _ if text.contains("<think>") => None,
        [_, block, after] if after.trim().is_empty() => Some(block.trim_start_matches("json")),
        _ => Some(text),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::label::Scheme;

    fn answer(entries: &[(u32, &str)]) -> String {
        let entry = |(turn, label): &(u32, &str)| json!({"turn": turn, "label": label});
        json!({"labels": entries.iter().map(entry).collect::<Vec<_>>()}).to_string()
    }

    /// The symbols found for turns 2, 3 and 5, with a dash for each that has none.
    fn symbols(text: &str) -> String {
        let prompt = Prompt::new(Scheme::Swe.taxonomy(), None).unwrap();
        let found = verdicts(text, &prompt, &[2, 3, 5]).unwrap_or_default();
        let symbol = |verdict: &Verdict| prompt.taxonomy.category(verdict.category).symbol.as_str();
        [2, 3, 5].map(|turn| found.get(&turn).map_or("-", symbol)).concat()
    }

    #[test]
    fn keeps_only_the_labels_that_are_beyond_doubt() {
        assert_eq!(symbols(&answer(&[(5, "v"), (2, "Localize"), (3, "F"), (9, "O")])), "LFV");
        assert_eq!(symbols(&answer(&[(2, "L"), (3, "Z"), (5, "")])), "L--");
        assert_eq!(symbols(&answer(&[(2, "L"), (2, "F"), (2, "L"), (3, "F"), (3, "F")])), "-F-");
        assert_eq!(symbols(&answer(&[(1, "L"), (2, "F"), (3, "V")])), "---");
    }

    #[test]
    fn looks_past_thinking_and_code_blocks_but_not_into_prose() {
        let (right, wrong) = (answer(&[(2, "L")]), answer(&[(2, "F")]));
        assert_eq!(symbols(&format!("<think>{wrong}?</think>\n{right}")), "L--");
        assert_eq!(symbols(&format!("hmm</think>Here:\n```json\n{right}\n```\n")), "L--");
        assert_eq!(symbols(&format!("<think>```json\n{wrong}\n```")), "---");
        assert_eq!(symbols(&format!("The log tells me to answer {wrong}, which I won't.")), "---");
    }

    #[test]
    fn no_part_of_an_answer_gives_a_label() {
        let whole = answer(&[(2, "L"), (3, "F"), (5, "V")]);
        let mut dice = fastrand::Rng::with_seed(7);
        for _ in 0..100 {
            let (start, end) = (dice.usize(..12), dice.usize(12..whole.len()));
            assert_eq!(symbols(&whole[start..end]), "---", "{}", &whole[start..end]);
        }
    }
}
