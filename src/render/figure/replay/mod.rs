//! The figures of a replay.

mod context;
mod growth;
mod overflow;
mod survival;

use super::Figure;
use super::draw::{Frame, Key, Look, Marker, Stroke, palette};
use crate::analysis::replay::{ASSUMPTION, Policy, Recordings, Replay, Totals};

/// Each kind's name and its figures. Several of a kind are told apart by what they are about.
pub fn figures(
    replay: &Replay,
    totals: &[Totals],
    look: Look,
) -> [(&'static str, Vec<(String, Figure)>); 4] {
    let alone = |figure| vec![(String::new(), figure)];
    [
        ("replay-context", alone(context::figure(replay, totals, look))),
        ("replay-overflow", alone(overflow::figure(replay, look))),
        ("replay-survival", survival::figures(replay, look)),
        ("replay-growth", alone(growth::figure(replay, look))),
    ]
}

fn frame(look: Look, legend: Vec<Key>, basis: &str, note: &str) -> Frame {
    Frame { look, legend, footer: format!("{ASSUMPTION} {basis} {note}") }
}

fn basis(replay: &Replay) -> String {
    Recordings::basis(&replay.configs)
}

fn style(policy: Policy) -> (Stroke, Marker) {
    let (colour, marker) = match policy {
        Policy::T0 => palette::tier(0),
        Policy::T1 => palette::tier(1),
        Policy::T2 => palette::tier(2),
        Policy::T3 => palette::tier(3),
        Policy::T4 => palette::tier(4),
        Policy::HalfLife => (palette::BLUE, Marker::Ring),
        Policy::State => (palette::VERMILION, Marker::Dot),
    };
    (Stroke::solid(colour, 0.9), marker)
}

fn legend(named: &[(Policy, &str)]) -> Vec<Key> {
    let key = |&(policy, name)| Key::line(name, style(policy).0, Some(style(policy).1));
    named.iter().map(key).collect()
}

/// T2 always draws the line of T1, so where both were played one line has both names.
fn named(policies: &[Policy]) -> Vec<(Policy, &'static str)> {
    let both = policies.contains(&Policy::T1) && policies.contains(&Policy::T2);
    let name = |&policy: &Policy| match policy {
        Policy::T1 if both => Some((policy, "T1 and T2")),
        Policy::T2 if both => None,
        _ => Some((policy, policy.name())),
    };
    policies.iter().filter_map(name).collect()
}
