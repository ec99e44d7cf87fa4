//! The exports of annotation tools that keep their labels in lists: Label Studio's JSON, Argilla
//! and Prodigy. A model's predictions and suggestions are never taken for a person's labels.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::columns::{RATER, find};
use super::vocabulary::fold;
use crate::sheet::{Row, Sheet, same_name};
use crate::text::clip;

/// One person's answer to one of a tool's questions.
pub struct Answer {
    pub row: usize,
    pub rater: Option<String>,
    question: String,
    pub label: String,
}

type Reader<'a> = Box<dyn Fn(Row) -> Result<Vec<Answer>> + 'a>;

/// The tool's name and the answers to the one question, or `None` for a plain table.
pub fn read(sheet: &Sheet, question: Option<&str>) -> Result<Option<(&'static str, Vec<Answer>)>> {
    let readers = [
        ("Label Studio", label_studio(sheet)),
        ("Argilla", argilla(sheet)),
        ("Prodigy", prodigy(sheet)),
    ];
    let Some((tool, reader)) = readers.into_iter().find_map(|(tool, r)| Some((tool, r?))) else {
        return Ok(None);
    };
    let mut answers = Vec::new();
    for row in sheet.rows() {
        answers.extend(reader(row).with_context(|| row.place())?);
    }
    let mut asked: Vec<_> = answers.iter().map(|answer| fold(&answer.question)).collect();
    asked.sort();
    asked.dedup();
    match question {
        Some(name) if asked.iter().any(|asked| same_name(asked, name)) => {
            answers.retain(|answer| same_name(&answer.question, name));
        }
        _ if asked.len() > 1 => {
            let (asked, file) = (asked.join("`, `"), sheet.file());
            bail!("which of the questions `{asked}` holds the labels? Name it as {file}:QUESTION");
        }
        _ => {}
    }
    Ok(Some((tool, answers)))
}

/// The one label of a cell such as `["Fix"]` or `{"choices": ["Fix"]}`. Several are an error.
pub fn single(cell: &str) -> Result<String, usize> {
    let parsed = cell.starts_with(['[', '{']).then(|| serde_json::from_str::<Value>(cell).ok());
    let Some(value) = parsed.flatten() else { return Ok(cell.to_owned()) };
    match items(value.get("choices").unwrap_or(&value)) {
        [] if value.is_object() && value.get("choices").is_none() => Ok(cell.to_owned()),
        [] => Ok(String::new()),
        [label] => Ok(text(label).unwrap_or_default()),
        several => Err(several.len()),
    }
}

fn label_studio(sheet: &Sheet) -> Option<Reader<'_>> {
    let column =
        sheet.column(&["annotations", "completions"]).filter(|&c| holds_lists(sheet, c))?;
    Some(Box::new(move |row| {
        let mut answers = Vec::new();
        for annotation in items(&parsed(row, Some(column))?) {
            if annotation["was_cancelled"] == true || annotation["skipped"] == true {
                continue;
            }
            let by = &annotation["completed_by"];
            let rater = [&by["email"], &by["id"], by].into_iter().find_map(text);
            for result in items(&annotation["result"]) {
                let question = result["from_name"].as_str().unwrap_or_default();
                answers.extend(answer(row, rater.clone(), question, &result["value"]["choices"]));
            }
        }
        Ok(answers)
    }))
}

fn argilla(sheet: &Sheet) -> Option<Reader<'_>> {
    let questions: Vec<_> = (sheet.names().zip(0..))
        .filter_map(|(name, column)| {
            Some((name.strip_prefix("responses.").or(name.strip_suffix(".responses"))?, column))
        })
        .collect();
    questions.first()?;
    Some(Box::new(move |row| {
        let mut answers = Vec::new();
        for &(question, column) in &questions {
            let beside =
                |part| parsed(row, sheet.column(&[&format!("{question}.responses.{part}")]));
            let (users, statuses) = (beside("users")?, beside("status")?);
            for (index, response) in items(&parsed(row, Some(column))?).iter().enumerate() {
                // The nested export has an object where the flat one has three lists.
                let status = response.get("status").unwrap_or(&statuses[index]);
                let rater = text(response.get("user_id").unwrap_or(&users[index]));
                if status.is_null() || status == "submitted" {
                    let label = response.get("value").unwrap_or(response);
                    answers.extend(answer(row, rater, question, label));
                }
            }
        }
        Ok(answers)
    }))
}

fn prodigy(sheet: &Sheet) -> Option<Reader<'_>> {
    let (verdict, choices) = (sheet.column(&["answer"])?, sheet.column(&["accept"]));
    choices.or(sheet.column(&["_task_hash"]))?;
    let raters: Vec<_> = RATER.iter().filter_map(|name| find(sheet, &[name])).collect();
    let proposed = sheet.column(&["label"]);
    Some(Box::new(move |row| {
        match &*fold(row.cell(verdict)) {
            "accept" => {}
            // A rejection only says that the proposed label is wrong.
            "reject" | "ignore" | "" => return Ok(Vec::new()),
            other => bail!("its answer `{}` is not accept, reject or ignore", clip(other, 40)),
        }
        let label = match (parsed(row, choices)?, proposed) {
            (Value::Null, Some(proposed)) => row.cell(proposed).into(),
            (chosen, _) => chosen,
        };
        let rater = raters.iter().map(|&column| row.cell(column)).find(|name| !name.is_empty());
        Ok(Vec::from_iter(answer(row, rater.map(str::to_owned), "", &label)))
    }))
}

fn answer(row: Row, rater: Option<String>, question: &str, label: &Value) -> Option<Answer> {
    let label = text(label).or_else(|| label.is_array().then(|| label.to_string()))?;
    Some(Answer { row: row.index(), rater, question: question.to_owned(), label })
}

fn holds_lists(sheet: &Sheet, column: usize) -> bool {
    sheet.rows().any(|row| row.cell(column).starts_with('['))
}

fn parsed(row: Row, column: Option<usize>) -> Result<Value> {
    match column.map(|column| row.cell(column)) {
        None | Some("") => Ok(Value::Null),
        Some(cell) => serde_json::from_str(cell).context("its answers are not a JSON list"),
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
