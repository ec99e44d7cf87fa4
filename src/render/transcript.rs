//! One run, turn by turn, for a terminal.

use std::io::{self, Write};

use crate::analysis::stalls::{Kind, STOP_AT};
use crate::analysis::{Config, Record};
use crate::label::{Colour, Label, Taxonomy, Unit};
use crate::run::{Action, ContextEvent, Run, Turn};
use crate::table::{Cell, Style};
use crate::text::{clip, count, printable};

/// Unless all is asked for, a block of text is cut to its own number of lines of this width.
const WIDTH: usize = 160;

pub struct Transcript<'a> {
    pub run: &'a Run,
    pub record: &'a Record,
    pub config: &'a Config,
    pub stages: &'a Taxonomy,
    pub full: bool,
    pub colour: bool,
}

impl Transcript<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.heading(out)?;
        writeln!(out, "\n{}", self.styled("1", "Task"))?;
        self.block(out, "  ", &self.run.prompt, 8, "0")?;
        let mut units = self.record.units.as_slice();
        let mut first_action = 1;
        for (number, turn) in (1..).zip(&self.run.turns) {
            let own = units.iter().take_while(|unit| unit.turn == Some(number)).count();
            self.turn(out, number, first_action, turn, &units[..own])?;
            first_action += turn.actions.len() as u32;
            units = &units[own..];
        }
        if let Some(patch) = &self.run.patch {
            writeln!(
                out,
                "\n{}",
                self.styled("1", if patch.trim().is_empty() { "Patch: empty" } else { "Patch" })
            )?;
            self.block(out, "  ", patch, 40, "0")?;
        }
        Ok(())
    }

    fn heading(&self, out: &mut dyn Write) -> io::Result<()> {
        let (info, measures) = (&self.record.info, &self.record.measures);
        let verdict = match info.outcome.resolved() {
            Some(true) => "resolved",
            Some(false) => "unresolved",
            None => "no verdict",
        };
        let mut facts = vec![
            verdict.into(),
            format!("stop reason: {}", info.outcome.stop.key().replace('_', " ")),
            count(measures.turns as usize, "turn"),
            count(measures.tool_calls as usize, "action"),
        ];
        facts.extend(
            info.usage.cost.map(|cost| Cell::from(cost).shown(Style::Dollars).into_owned()),
        );
        let stalled = measures.stalls.inside.turns as usize;
        facts.extend((stalled > 0).then(|| format!("{} in stalls", count(stalled, "turn"))));
        writeln!(out, "{}", self.styled("1", &format!("{} · {}", info.task, self.config.name)))?;
        writeln!(out, "{}", facts.join(" · "))?;
        writeln!(
            out,
            "{}",
            self.styled("2", &format!("{} · {} · {}", info.id, info.format, info.source))
        )?;
        if let Some(Ok(stage)) = &self.record.stage {
            writeln!(out, "Failure stage: {}", self.label(Some(stage), self.stages))?;
        }
        Ok(())
    }

    fn turn(
        &self,
        out: &mut dyn Write,
        number: u32,
        first_action: u32,
        turn: &Turn,
        units: &[Unit],
    ) -> io::Result<()> {
        let label = |unit: &Unit| self.label(unit.label.as_ref(), &self.config.taxonomy);
        let own = units.first().filter(|unit| unit.action.is_none()).map(label).unwrap_or_default();
        writeln!(
            out,
            "\n{}",
            format!("{}  {own}", self.styled("1", &format!("Turn {number}"))).trim_end()
        )?;
        if self.full || turn.thought.trim().is_empty() {
            self.block(out, "  ", &turn.reasoning, 3, "3")?;
        }
        self.block(out, "  ", &turn.thought, 3, "3")?;
        for (index, action) in turn.actions.iter().enumerate() {
            if let Some((unit, number)) =
                units.get(index).and_then(|unit| Some((unit, unit.action?)))
            {
                writeln!(out, "  Action {number}  {}", label(unit))?;
            }
            self.action(out, action)?;
            self.stall_marks(out, first_action + index as u32)?;
        }
        self.block(out, "  ! ", &turn.feedback, 2, "2")?;
        for event in &turn.context_events {
            let what = if *event == ContextEvent::Summary {
                "history summarised"
            } else {
                "old results elided"
            };
            writeln!(out, "  {}", self.styled("2", &format!("[{what}]")))?;
        }
        Ok(())
    }

    fn action(&self, out: &mut dyn Write, action: &Action) -> io::Result<()> {
        self.block(out, "  > ", &format!("{}: {}", action.tool, action.arguments), 8, "0")?;
        let margin = if action.failed == Some(true) { "  ✗ " } else { "  │ " };
        self.block(out, margin, action.result.as_deref().unwrap_or_default(), 5, "2")
    }

    fn stall_marks(&self, out: &mut dyn Write, action: u32) -> io::Result<()> {
        let stalls = &self.record.measures.stalls;
        let kinds: Vec<&str> = stalls.at(action).map(Kind::name).collect();
        if !kinds.is_empty() {
            writeln!(out, "  {}", self.styled("33", &format!("[stall: {}]", kinds.join(", "))))?;
        }
        if stalls.stop == Some(action) {
            let mark = format!("[a stop at {STOP_AT} identical failures would end the run here]");
            writeln!(out, "  {}", self.styled("31", &mark))?;
        }
        Ok(())
    }

    fn label(&self, label: Option<&Label>, taxonomy: &Taxonomy) -> String {
        let Some(label) = label else { return "no label".into() };
        let category = taxonomy.category(label.category);
        let Colour(r, g, b) = category.colour;
        let confidence = label.confidence.map(|share| format!(", {share:.2}")).unwrap_or_default();
        let name = self.styled(
            &format!("1;38;2;{r};{g};{b}"),
            &format!("{} {}", category.symbol, category.name),
        );
        format!(
            "{name}  {}",
            self.styled("2", &format!("{} ({}{confidence})", label.reason, label.labeller()))
        )
    }

    fn block(
        &self,
        out: &mut dyn Write,
        margin: &str,
        text: &str,
        most: usize,
        style: &str,
    ) -> io::Result<()> {
        let mut lines =
            text.trim_matches('\n').lines().filter(|line| self.full || !line.trim().is_empty());
        for line in lines.by_ref().take(if self.full { usize::MAX } else { most }) {
            writeln!(
                out,
                "{margin}{}",
                self.styled(style, &if self.full { line.into() } else { clip(line, WIDTH) })
            )?;
        }
        match lines.count() {
            0 => Ok(()),
            left => writeln!(
                out,
                "{margin}{}",
                self.styled("2", &format!("… {}", count(left, "more line")))
            ),
        }
    }

    /// All text passes through here, so none from a log can steer the terminal.
    fn styled(&self, codes: &str, text: &str) -> String {
        let text = printable(text);
        if self.colour { format!("\x1b[{codes}m{text}\x1b[0m") } else { text.into() }
    }
}
