//! Reading a taxonomy's TOML file, and saying where a faulty one goes wrong.

use serde::Deserialize;
use toml::Spanned;

use super::{Category, Colour, Phase, Scheme, Taxonomy, UnitKind};

const MAX_LABELS: usize = 255;

/// For labels that name no colour. It can be told apart with the common kinds of colour blindness.
const PALETTE: [Colour; 8] = [
    Colour(0x00, 0x72, 0xb2),
    Colour(0xe6, 0x9f, 0x00),
    Colour(0x00, 0x9e, 0x73),
    Colour(0xcc, 0x79, 0xa7),
    Colour(0x56, 0xb4, 0xe9),
    Colour(0xd5, 0x5e, 0x00),
    Colour(0xf0, 0xe4, 0x42),
    Colour(0x7f, 0x7f, 0x7f),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Draft {
    name: Option<String>,
    extends: Option<Scheme>,
    unit: Option<UnitKind>,
    question: Option<String>,
    #[serde(default)]
    rules: Vec<String>,
    builtin: Option<Spanned<Scheme>>,
    #[serde(default)]
    phase: Vec<Spanned<Phase>>,
    #[serde(default)]
    label: Vec<DraftLabel>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DraftLabel {
    symbol: Spanned<String>,
    name: Option<String>,
    phase: Option<Spanned<String>>,
    #[serde(alias = "color")]
    colour: Option<Colour>,
    definition: Option<String>,
    from: Option<Spanned<Vec<String>>>,
}

#[derive(Debug)]
pub struct Fault {
    /// A byte's offset in the file.
    at: usize,
    cause: String,
}

impl Fault {
    pub fn located(self, path: &str, text: &str) -> anyhow::Error {
        let line = 1 + text.bytes().take(self.at).filter(|&byte| byte == b'\n').count();
        anyhow::anyhow!("{path}, line {line}: {}", self.cause)
    }
}

fn fault<T>(at: usize, cause: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { at, cause: cause.into() })
}

pub fn parse(text: &str, default_name: &str) -> Result<Taxonomy, Fault> {
    let draft: Draft = toml::from_str(text)
        .or_else(|error| fault(error.span().map_or(0, |span| span.start), error.message()))?;
    let mut taxonomy = draft.heading(default_name)?;
    for phase in &draft.phase {
        match taxonomy.phases.iter_mut().find(|known| known.name == phase.get_ref().name) {
            Some(known) if draft.extends.is_some() => known.colour = phase.get_ref().colour,
            Some(known) => {
                return fault(
                    phase.span().start,
                    format!("a second phase is named {:?}", known.name),
                );
            }
            None => taxonomy.phases.push(phase.get_ref().clone()),
        }
    }
    let declares_phases = !taxonomy.phases.is_empty();
    for (index, label) in draft.label.iter().enumerate() {
        if draft.label[..index].iter().any(|earlier| earlier.symbol == label.symbol) {
            return fault(
                label.at(),
                format!("a second label has the symbol {:?}", label.symbol.get_ref()),
            );
        }
        label.add_to(&mut taxonomy, declares_phases)?;
    }
    if taxonomy.categories.len() < 2 {
        return fault(0, "a taxonomy needs at least two [[label]] tables");
    }
    if let Some(loose) = taxonomy
        .categories
        .iter()
        .find(|c| c.phase.is_none())
        .filter(|_| !taxonomy.phases.is_empty())
    {
        return fault(
            draft.place_of(loose),
            format!("{} has no `phase`, and other labels do", loose.symbol),
        );
    }
    // The built-in taxonomies have no default name, and are what the others are checked against.
    if !default_name.is_empty() {
        draft.check_mapping(&taxonomy)?;
    }
    Ok(taxonomy)
}

impl Draft {
    /// The taxonomy before the file's own phases and labels are added.
    fn heading(&self, default_name: &str) -> Result<Taxonomy, Fault> {
        let builtin = self.builtin.as_ref().map(|scheme| *scheme.get_ref());
        let base = self.extends.map(Scheme::taxonomy);
        let unit = self.unit.or_else(|| Some(self.extends.or(builtin)?.taxonomy().unit));
        let Some(unit) = unit else {
            return fault(0, r#"`unit` is missing: give "turn", "action" or "run""#);
        };
        let question = self.question.clone().or_else(|| Some(base.as_ref()?.question.clone()));
        let base = base.as_deref();
        Ok(Taxonomy {
            name: self.name.clone().unwrap_or_else(|| default_name.to_owned()),
            unit,
            question: question.unwrap_or_else(|| format!("Which label fits this {}?", unit.noun())),
            rules: base.iter().flat_map(|base| &base.rules).chain(&self.rules).cloned().collect(),
            builtin: builtin.or(self.extends),
            phases: base.map(|base| base.phases.clone()).unwrap_or_default(),
            categories: base.map(|base| base.categories.clone()).unwrap_or_default(),
        })
    }

    fn place_of(&self, category: &Category) -> usize {
        let label = self.label.iter().find(|label| *label.symbol.get_ref() == category.symbol);
        label.map_or(0, |label| label.from.as_ref().map_or(label.at(), |from| from.span().start))
    }

    /// Each of the built-in labeller's symbols must become exactly one label.
    fn check_mapping(&self, taxonomy: &Taxonomy) -> Result<(), Fault> {
        let mut mapped = taxonomy.categories.iter().filter(|category| !category.from.is_empty());
        let Some(ours) = taxonomy.builtin.map(Scheme::taxonomy) else {
            let cause = r#"`from` needs a built-in labeller, such as `builtin = "swe"`, at the top of the file"#;
            return mapped.next().map_or(Ok(()), |category| fault(self.place_of(category), cause));
        };
        let at = self.builtin.as_ref().map_or(0, |builtin| builtin.span().start);
        if ours.unit != taxonomy.unit {
            let (name, theirs) = (&ours.name, taxonomy.unit.noun());
            return fault(
                at,
                format!("{name} labels each {}, and this file each {theirs}", ours.unit.noun()),
            );
        }
        let symbols: Vec<_> = ours.categories.iter().map(|category| &*category.symbol).collect();
        for category in mapped {
            if let Some(stray) = category.from.iter().find(|from| !symbols.contains(&from.as_str()))
            {
                let cause =
                    format!("{} has no label {stray:?}, only {}", ours.name, symbols.join(", "));
                return fault(self.place_of(category), cause);
            }
        }
        for symbol in symbols {
            let mut takers = taxonomy.categories.iter().filter(|category| category.takes(symbol));
            match (takers.next(), takers.next()) {
                (None, _) => {
                    return fault(
                        at,
                        format!(
                            "no label takes {}'s {symbol}: add it to a label's `from`",
                            ours.name
                        ),
                    );
                }
                (Some(first), Some(second)) => {
                    let cause =
                        format!("{} and {} both take {symbol}", first.symbol, second.symbol);
                    return fault(self.place_of(second), cause);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl DraftLabel {
    fn at(&self) -> usize {
        self.symbol.span().start
    }

    /// Adds the label, or changes the inherited one that has its symbol.
    fn add_to(&self, taxonomy: &mut Taxonomy, declares_phases: bool) -> Result<(), Fault> {
        let symbol = self.symbol.get_ref();
        let categories = &mut taxonomy.categories;
        if symbol.is_empty() || symbol.trim() != symbol {
            return fault(self.at(), "a symbol may not be empty, or start or end with a space");
        }
        let index = categories.iter().position(|c| c.symbol == *symbol).unwrap_or(categories.len());
        if index == MAX_LABELS {
            return fault(self.at(), format!("a taxonomy may have at most {MAX_LABELS} labels"));
        }
        let old = categories.get(index);
        let definition = self.definition.clone().or_else(|| Some(old?.definition.clone()));
        let Some(definition) = definition.filter(|text| !text.trim().is_empty()) else {
            return fault(self.at(), format!("{symbol} has no `definition`"));
        };
        let category = Category {
            symbol: symbol.clone(),
            name: self.name.clone().unwrap_or_else(|| old.map_or(symbol, |old| &old.name).clone()),
            phase: self.phase.clone().map(Spanned::into_inner).or_else(|| old?.phase.clone()),
            colour: self
                .colour
                .or(old.map(|old| old.colour))
                .unwrap_or(PALETTE[index % PALETTE.len()]),
            definition,
            from: self.from.clone().map(Spanned::into_inner).unwrap_or_default(),
        };
        let mut others = categories.iter().filter(|other| other.symbol != *symbol);
        if let Some(other) = others.find(|other| other.name.eq_ignore_ascii_case(&category.name)) {
            return fault(
                self.at(),
                format!("{} and {symbol} are both named {:?}", other.symbol, other.name),
            );
        }
        let is_new = |phase: &&Spanned<String>| {
            taxonomy.phases.iter().all(|known| known.name != *phase.get_ref())
        };
        match self.phase.as_ref().filter(is_new) {
            Some(phase) if declares_phases => {
                return fault(
                    phase.span().start,
                    format!("no [[phase]] is named {:?}", phase.get_ref()),
                );
            }
            Some(phase) => taxonomy
                .phases
                .push(Phase { name: phase.get_ref().clone(), colour: category.colour }),
            None => {}
        }
        match categories.get_mut(index) {
            Some(inherited) => *inherited = category,
            None => categories.push(category),
        }
        Ok(())
    }
}
