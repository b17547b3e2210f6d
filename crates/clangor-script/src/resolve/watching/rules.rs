//! Each kind of watcher, with its deeds and its label.

use foldhash::HashMap;

use super::inside;
use super::routing::Router;
use crate::Diagnostic;
use crate::arguments::Fitted;
use crate::check::Setting;
use crate::resolve::{Component, Deed, Deeds, Object, Rule, Value, Watcher, Writer};

/// The watchers, in written order.
pub(super) fn build<'a>(object: &'a Object, router: &mut Router<'a>) -> Vec<Watcher> {
    let mut builder = Builder {
        router,
        watchers: Vec::new(),
        labels: HashMap::default(),
    };
    let mut is_empty = true;
    for setting in &object.text {
        match setting.property.name {
            "Name" | "Group" | "Splitter" | "Mixer" => continue,
            "State" if setting.block.is_empty() => builder.warn_if_empty(setting),
            "State" => {
                for change in &setting.block {
                    let label = format!("{} {}", heading(setting), heading(change));
                    builder.add(setting, change, label);
                }
            }
            _ => builder.add(setting, setting, heading(setting)),
        }
        is_empty = false;
    }
    if is_empty {
        let message = format!("`{}` watches nothing", object.name);
        let help = "add a `Match`, `State`, `Trigger`, `Delta`, `Scale` or `MotionScale`";
        let warning = Diagnostic::warning(object.name.span(), message).with_help(help);
        builder.router.report(warning);
    }
    builder.watchers
}

/// A statement without its block, and with regular spacing.
fn heading(setting: &Setting) -> String {
    let spell = |value: &Fitted| match value {
        Fitted::Number(number) => number.to_string(),
        Fitted::Name(name) => format!("\"{name}\""),
    };
    let arguments: Vec<_> = setting.values.iter().map(spell).collect();
    format!("{}({})", setting.property.name, arguments.join(", "))
}

struct Builder<'r, 'a> {
    router: &'r mut Router<'a>,
    watchers: Vec<Watcher>,
    /// How many watchers have had each label, in lower case.
    labels: HashMap<String, usize>,
}

impl<'a> Builder<'_, 'a> {
    /// `reader` names the value, and `setting` is the rule. They differ only in a `State`.
    fn add(&mut self, reader: &Setting, setting: &'a Setting, mut label: String) {
        self.router.writer = Writer::Watcher(self.watchers.len());
        let (Some(value), Some(rule)) = (reader.name(0), self.rule(setting)) else {
            return;
        };
        self.warn_if_empty(setting);
        let count = self.labels.entry(label.to_lowercase()).or_default();
        *count += 1;
        if *count > 1 {
            label += &format!(" #{count}");
        }
        self.watchers.push(Watcher {
            label,
            span: setting.span.clone(),
            value: value.clone(),
            smoothing: number_or_zero(setting, "Smoothing"),
            rule,
        });
    }

    fn rule(&mut self, setting: &'a Setting) -> Option<Rule> {
        Some(match setting.property.name {
            "Match" => Rule::Match(Value::of(setting, 1)?, self.deeds(setting)),
            "Enter" => Rule::Enter(Value::of(setting, 0)?, self.deeds(setting)),
            "Leave" => Rule::Leave(Value::of(setting, 0)?, self.deeds(setting)),
            "Delta" => Rule::Delta(setting.float(1).unwrap_or(0.0), self.deeds(setting)),
            "Trigger" => {
                let [rise, fall] = ["Rise", "Fall"].map(|edge| {
                    let block = setting.inner(edge);
                    block.map(|block| self.deeds(block)).unwrap_or_default()
                });
                Rule::Trigger {
                    threshold: setting.float(1)?,
                    hysteresis: number_or_zero(setting, "Hysteresis"),
                    rise,
                    fall,
                }
            }
            "Scale" => self.scale(setting, None)?,
            "MotionScale" => {
                let word = setting.choice(1)?;
                let axis = ["x", "y", "z"].iter().position(|axis| *axis == word);
                let component = axis.map_or(Component::Length, Component::Axis);
                self.scale(setting, Some(component))?
            }
            other => {
                debug_assert!(false, "`{other}` has no rule");
                return None;
            }
        })
    }

    fn scale(&mut self, setting: &'a Setting, component: Option<Component>) -> Option<Rule> {
        let first = 1 + usize::from(component.is_some());
        let range = [setting.float(first)?, setting.float(first + 1)?];
        if range[0] == range[1] {
            let (word, end) = (setting.property.name, range[0]);
            let message = format!("both ends of this `{word}` are {end}");
            let error = Diagnostic::error(&setting.span, message).with_label("it is left out");
            self.router
                .report(error.with_help("for a step at one value, use a `Trigger`"));
            return None;
        }
        let mut drives = Vec::new();
        for drive in inside(setting, "Drive") {
            let Some(end) = drive.name(0).and_then(|name| self.router.wiring.find(name)) else {
                continue;
            };
            for sink in self.router.sinks(end, drive) {
                let ends = [2, 3].map(|index| self.router.value(sink, drive, index));
                drives.push((sink, ends));
            }
        }
        Some(Rule::Scale {
            component,
            range,
            drives,
        })
    }

    fn deeds(&mut self, setting: &'a Setting) -> Deeds {
        let router = &mut *self.router;
        let mut deeds = Vec::new();
        for deed in &setting.block {
            // This passes over `Smoothing`, which has no target.
            let Some(end) = deed.name(0).and_then(|name| router.wiring.find(name)) else {
                continue;
            };
            if deed.is("Set") {
                for sink in router.sinks(end, deed) {
                    deeds.push(Deed::Set(sink, router.value(sink, deed, 2)));
                }
                continue;
            }
            let vector = deed.name(1).filter(|name| !name.text().is_empty());
            let parts = router.parts(end, deed).into_iter();
            deeds.extend(parts.map(|part| match deed.property.name {
                "Play" => Deed::Play(part),
                "PlayAt" => Deed::PlayAt(part, vector.cloned()),
                _ => Deed::Stop(part, deed.float(1)),
            }));
        }
        deeds.into()
    }

    fn warn_if_empty(&mut self, setting: &Setting) {
        if has_target(setting) {
            return;
        }
        let help = match setting.property.name {
            "State" => "add an `Enter` or a `Leave`",
            "Trigger" => "add a `Rise` or a `Fall`, with something to do",
            "Scale" | "MotionScale" => "add a `Drive`",
            _ => "add a `Play`, `PlayAt`, `Stop` or `Set`",
        };
        let message = format!("this `{}` does nothing", setting.property.name);
        self.router
            .report(Diagnostic::warning(&setting.span, message).with_help(help));
    }
}

fn has_target(setting: &Setting) -> bool {
    let mut block = setting.block.iter();
    block.any(|inner| inner.name(0).is_some() || has_target(inner))
}

fn number_or_zero(setting: &Setting, property: &str) -> f32 {
    let inner = setting.inner(property);
    inner.and_then(|inner| inner.float(0)).unwrap_or(0.0)
}
