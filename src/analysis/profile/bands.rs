//! The groups of labels that a figure tells apart.

use crate::label::{Colour, Taxonomy, Unit};

const UNLABELLED_COLOUR: Colour = Colour(0x3d, 0x3d, 0x3d);

#[derive(Debug, Clone, PartialEq)]
pub struct Band {
    pub name: String,
    pub colour: Colour,
}

/// A taxonomy's phases, and its categories that are in none, in its order. The last band is that
/// of units with no label.
#[derive(Debug, Clone)]
pub struct Bands {
    all: Vec<Band>,
    of_category: Vec<usize>,
}

impl Bands {
    pub fn of(taxonomy: &Taxonomy) -> Self {
        let phases = taxonomy.phases.iter();
        let mut all: Vec<Band> =
            phases.map(|phase| Band { name: phase.name.clone(), colour: phase.colour }).collect();
        let mut of_category = Vec::new();
        for category in &taxonomy.categories {
            let phase =
                taxonomy.phases.iter().position(|p| Some(&p.name) == category.phase.as_ref());
            of_category.push(phase.unwrap_or(all.len()));
            if phase.is_none() {
                all.push(Band { name: category.name.clone(), colour: category.colour });
            }
        }
        all.push(Band { name: "Unlabelled".to_owned(), colour: UNLABELLED_COLOUR });
        Self { all, of_category }
    }

    pub fn all(&self) -> &[Band] {
        &self.all
    }

    /// All but the band of units with no label.
    pub fn phases(&self) -> &[Band] {
        &self.all[..self.all.len() - 1]
    }

    /// The bands that a figure of these units needs: the last only if one of them has no label.
    pub fn shown_for<'a>(&self, mut units: impl Iterator<Item = &'a Unit>) -> &[Band] {
        if units.all(|unit| unit.label.is_some()) { self.phases() } else { &self.all }
    }

    /// The index of a unit's band.
    pub fn of_unit(&self, unit: &Unit) -> usize {
        let label = unit.label.as_ref();
        label.map_or(self.all.len() - 1, |label| self.of_category(label.category))
    }

    pub fn of_category(&self, category: u8) -> usize {
        self.of_category[usize::from(category)]
    }
}
