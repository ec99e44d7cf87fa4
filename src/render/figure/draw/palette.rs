//! The colours that are not a taxonomy's own. They come from Okabe and Ito's palette, which
//! readers with any common colour blindness can tell apart.

use super::Marker;
use crate::label::Colour;

pub const INK: Colour = Colour(0x1a, 0x1a, 0x1a);
pub const MUTED: Colour = Colour(0x5f, 0x5f, 0x5f);
pub const GREY: Colour = Colour(0x9a, 0x9a, 0x9a);
pub const FAINT: Colour = Colour(0xe6, 0xe6, 0xe6);
pub const WHITE: Colour = Colour(0xff, 0xff, 0xff);
pub const BLUE: Colour = Colour(0x00, 0x72, 0xb2);
pub const SKY: Colour = Colour(0x56, 0xb4, 0xe9);
pub const GREEN: Colour = Colour(0x00, 0x9e, 0x73);
pub const ORANGE: Colour = Colour(0xe6, 0x9f, 0x00);
pub const VERMILION: Colour = Colour(0xd5, 0x5e, 0x00);
pub const PURPLE: Colour = Colour(0xcc, 0x79, 0xa7);

const SERIES: [Colour; 7] = [BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, INK];

/// The colour and marker of the `index`th series. Both change, so that print in grey still tells
/// neighbours apart, and no pair comes twice among the first 35.
pub fn series(index: usize) -> (Colour, Marker) {
    (SERIES[index % SERIES.len()], Marker::FILLED[index % Marker::FILLED.len()])
}

/// The colour and marker of a tier of context management, the same in every figure. Blue and
/// vermilion are left for the lines that are drawn beside the tiers'.
pub fn tier(number: usize) -> (Colour, Marker) {
    let managed = [SKY, PURPLE, ORANGE, GREEN];
    match number.checked_sub(1) {
        None => (INK, Marker::Dot),
        Some(rank) => (managed[rank % managed.len()], series(number).1),
    }
}

/// White at a `strength` of 0, and `colour` at 1.
pub fn tint(colour: Colour, strength: f64) -> Colour {
    let mix = |channel: u8| (255.0 - f64::from(255 - channel) * strength).round() as u8;
    Colour(mix(colour.0), mix(colour.1), mix(colour.2))
}

/// The colour of text that stands out best from `ground`.
pub fn legible_on(ground: Colour) -> Colour {
    let linear = |channel: u8| (f64::from(channel) / 255.0).powf(2.2);
    let luminance = 0.213 * linear(ground.0) + 0.715 * linear(ground.1) + 0.072 * linear(ground.2);
    if luminance < 0.21 { WHITE } else { INK }
}
