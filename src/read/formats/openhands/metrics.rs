//! What OpenHands records of its calls of a model, apart from their events.

use rustc_hash::FxHashMap;

use crate::read::formats::usage;
use crate::read::json::Json;
use crate::run::{Run, Usage};

pub fn calls(metrics: Json) -> usize {
    metrics.get("token_usages").items().len().max(metrics.get("costs").items().len())
}

pub fn totals(metrics: Json) -> Usage {
    let cost = metrics.get("accumulated_cost").number();
    Usage { cost, ..usage::read(metrics.get("accumulated_token_usage")) }.without_placeholders()
}

/// Gives the turns their usage and the run its totals, a condenser's share included.
pub fn add(run: &mut Run, responses: &[(usize, String)], services: &[Json]) {
    let turn_of: FxHashMap<&str, usize> =
        responses.iter().map(|(turn, id)| (id.as_str(), *turn)).collect();
    for (service, &metrics) in services.iter().enumerate() {
        let calls = calls(metrics);
        // The lists have no common key, so only one with an entry for each call can be lined up.
        let list = |key| {
            Some(metrics.get(key).items().collect::<Vec<_>>()).filter(|list| list.len() == calls)
        };
        let (usages, costs) = (list("token_usages"), list("costs"));
        let in_step = service == 0 && calls == run.turns.len();
        let mut summed = Usage::default();
        for call in 0..calls {
            let [tokens, cost] =
                [&usages, &costs].map(|list| list.as_ref().map_or(Json::NULL, |list| list[call]));
            let used = Usage { cost: cost.get("cost").or(cost).number(), ..usage::read(tokens) }
                .without_placeholders();
            let by_id = || turn_of.get(tokens.get("response_id").str()?).copied();
            if let Some(turn) = in_step.then_some(call).or_else(by_id) {
                run.turns[turn].usage = used.or(run.turns[turn].usage);
            }
            summed = summed + used;
        }
        let logged = totals(metrics);
        // A call's cache shows more surely than the total's whether its input takes that in.
        run.info.usage =
            run.info.usage + Usage { input: logged.input.max(summed.input), ..logged.or(summed) };
    }
}
