//! The named values that a sound reads, through graphs, switches and watchers.

use clangor_script::{Mapping, Rule, Symbol, Value as Written};
use serde::Serialize;
use serde_json::{Value, json};

use crate::director::{DISTANCE, TIME};
use crate::plan::Plan;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Parameter<'a> {
    name: &'a str,
    hash: u32,
    /// Whether a bus reads it, which sees only global values.
    is_global: bool,
    /// `time` or `distance`, for the two that the engine gives unless they are set.
    built_in: Option<&'static str>,
    /// The least and the greatest number that anything singles out.
    range: Option<[f32; 2]>,
    /// The values that cases and watchers match, each with its number or its hash.
    choices: Vec<Value>,
    graphs: Vec<Value>,
}

#[derive(Default)]
struct Parameters<'a>(Vec<Parameter<'a>>);

/// `family` is a sound and all that is under it.
pub(super) fn report(plan: &Plan, family: &[usize]) -> Value {
    let (mut found, mut buses) = (Parameters::default(), Vec::new());
    for sound in family.iter().map(|&index| &plan.sounds[index]) {
        found.add_graphs(&sound.mappings, &sound.name, false);
        for part in sound.parts.iter() {
            let layer = part.name.as_ref().unwrap_or(&plan.sounds[part.sound].name);
            found.add_graphs(&part.mappings, layer, false);
            if let Some((selector, case)) = sound.selector.as_ref().zip(part.case.as_ref()) {
                found.named(selector).add_choice(case);
            }
        }
        for watcher in sound.watchers.iter().flat_map(|set| &set.watchers) {
            found.add_watcher(&watcher.value, &watcher.rule);
        }
        buses.extend(plan.buses_from(sound.bus));
    }
    buses.sort_unstable();
    buses.dedup();
    for bus in buses.into_iter().map(|bus| &plan.buses[bus]) {
        found.add_graphs(&bus.mappings, &bus.name, true);
    }
    json!(found.0)
}

impl<'a> Parameters<'a> {
    fn named(&mut self, name: &'a Symbol) -> &mut Parameter<'a> {
        let known = self.0.iter().position(|it| it.hash == name.hash());
        let place = known.unwrap_or_else(|| {
            self.0.push(Parameter {
                name: name.text(),
                hash: name.hash(),
                is_global: false,
                built_in: match name.hash() {
                    TIME => Some("time"),
                    DISTANCE => Some("distance"),
                    _ => None,
                },
                range: None,
                choices: Vec::new(),
                graphs: Vec::new(),
            });
            self.0.len() - 1
        });
        &mut self.0[place]
    }

    fn add_graphs(&mut self, mappings: &'a [Mapping], owner: &Symbol, is_global: bool) {
        for mapping in mappings {
            let (parameter, points) = (self.named(&mapping.input), &*mapping.graph.0);
            parameter.is_global |= is_global;
            points.iter().for_each(|&[x, _]| parameter.include(x));
            parameter.graphs.push(json!({
                "owner": owner.text(),
                "output": mapping.output.word(),
                "points": points,
            }));
        }
    }

    fn add_watcher(&mut self, name: &'a Symbol, rule: &Rule) {
        let range = match *rule {
            Rule::Match(ref value, _) | Rule::Enter(ref value, _) | Rule::Leave(ref value, _) => {
                return self.named(name).add_choice(value);
            }
            Rule::Trigger {
                threshold,
                hysteresis,
                ..
            } => {
                let margin = threshold.abs().max(2.0 * hysteresis);
                let margin = if margin > 0.0 { margin } else { 1.0 };
                [threshold - margin, threshold + margin]
            }
            Rule::Delta(step, _) => [0.0, (10.0 * step).max(1.0)],
            Rule::Scale {
                component: None,
                range,
                ..
            } => range,
            // A slider cannot give a vector.
            Rule::Scale { .. } => return,
        };
        let parameter = self.named(name);
        range.into_iter().for_each(|end| parameter.include(end));
    }
}

impl Parameter<'_> {
    fn include(&mut self, number: f32) {
        let [least, most] = self.range.unwrap_or([number; 2]);
        self.range = Some([least.min(number), most.max(number)]);
    }

    fn add_choice(&mut self, value: &Written) {
        let choice = match value {
            Written::Number(number) => json!({ "setting": number, "value": number }),
            Written::Word(word) => {
                json!({ "setting": word.text(), "value": { "word": word.hash() } })
            }
        };
        if !self.choices.iter().any(|it| it["value"] == choice["value"]) {
            self.choices.push(choice);
        }
    }
}
