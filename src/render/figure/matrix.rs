//! Grids of shaded cells, whose rows and columns are labels.

use super::draw::{Axis, Font, Grid, Panel, Plot, palette};

/// A grid of one matrix. `rows` and `columns` are titles, each with its labels. A label that has
/// both a row and a column is keyed by its initial, so that no text need be turned.
pub fn grid(rows: (&str, &[String]), columns: (&str, &[String])) -> Grid {
    keyed_grid(rows, columns, &keys(rows.1))
}

/// The same, with a key given for each row.
pub fn keyed_grid(rows: (&str, &[String]), columns: (&str, &[String]), keys: &[String]) -> Grid {
    let key = |name: &String| rows.1.iter().position(|row| row == name).map(|row| &keys[row]);
    let keyed = rows
        .1
        .iter()
        .zip(keys)
        .map(|(name, key)| if name == key { name.clone() } else { format!("{name} ({key})") });
    let y = Axis::names(rows.0, &keyed.collect::<Vec<_>>());
    let across: Vec<&String> = columns.1.iter().map(|name| key(name).unwrap_or(name)).collect();
    let x = Axis::names(columns.0, &across);

    let cell = (Font::SMALL.widest(&across) + 2.5).clamp(16.0, 30.0);
    let (down, across) = (rows.1.len() as f64, across.len() as f64);
    Grid {
        narrowest: across * cell,
        lone_height: 0.0,
        height: Box::new(move |width| (down * (width / across * 0.7).clamp(11.0, 20.0)).min(440.0)),
        ..Grid::new(vec![Plot::new("", &x, &y)])
    }
}

/// Shades a cell by `share`, from 0 to 1.
pub fn cell(panel: &Panel, row: usize, column: usize, share: f64, text: &str) {
    let (x, y) = (column as f64, row as f64);
    let shade = palette::tint(palette::BLUE, 0.04 + 0.96 * share);
    panel.tile((x - 0.48, y - 0.47), (x + 0.48, y + 0.47), shade, text);
}

/// Each name's initial; failing that its first two letters; failing that its number.
fn keys(names: &[String]) -> Vec<String> {
    let mut keys: Vec<String> = Vec::new();
    for name in names {
        let starts = [1, 2].map(|letters| name.chars().take(letters).collect());
        let free = starts.into_iter().find(|start| !keys.contains(start));
        keys.push(free.unwrap_or_else(|| (keys.len() + 1).to_string()));
    }
    keys
}
