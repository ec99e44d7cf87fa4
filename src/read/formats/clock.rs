//! Telling how close together two events were logged.

use crate::read::json::Json;

/// An ISO 8601 time as seconds that only serve for comparing times of one log: every month has 31
/// days, and the zone is passed over.
pub fn seconds(timestamp: Json) -> Option<f64> {
    let text = timestamp.str()?;
    let mut parts = text.split(['-', 'T', ' ', ':', 'Z', '+']);
    let mut total = 0.0;
    for per_larger_unit in [0.0, 12.0, 31.0, 24.0, 60.0, 60.0] {
        total = total * per_larger_unit + parts.next()?.parse::<f64>().ok()?;
    }
    Some(total)
}
