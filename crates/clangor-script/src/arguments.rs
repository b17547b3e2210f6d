//! Fits a statement's arguments to a property's parameters.

use crate::schema::{Need, Parameter, Property, Type};
use crate::syntax::{Argument, Statement};
use crate::{Diagnostic, Span, Symbol, hash, nearest};

/// An argument of the right type, finite and in range.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fitted {
    Number(f64),
    Name(Symbol),
}

/// The statement's values, with defaults for those left out, or `None` if it cannot be used.
pub(crate) fn values(
    statement: &Statement,
    property: &Property,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<Fitted>> {
    let parameters = property.parameters();
    let arguments = &statement.arguments;
    let required = parameters
        .iter()
        .filter(|parameter| parameter.need == Need::Required)
        .count();
    let comma = decimal_comma(arguments);
    let usage = || format!("write `{}`", property.signature());

    if let Some(surplus) = arguments.get(parameters.len()) {
        diagnostics.push(match comma {
            Some(number) => {
                Diagnostic::error(&number, "a decimal number needs a point, not a comma")
                    .with_suggestion(Some(&number.text().replace(',', ".")))
            }
            None => Diagnostic::error(
                surplus.span(),
                format!("`{}` has too many arguments", property.name),
            )
            .with_help(usage()),
        });
        return None;
    }
    if arguments.len() < required {
        let message = format!("`{}` has too few arguments", property.name);
        diagnostics.push(Diagnostic::error(statement.keyword.span(), message).with_help(usage()));
        return None;
    }
    // With an argument to spare, the statement would make sense with the two numbers as one.
    if let Some(number) = comma.filter(|_| arguments.len() > required) {
        let text = number.text();
        let (one, two) = (text.replace(',', "."), text.replace(',', ", "));
        diagnostics.push(
            Diagnostic::warning(&number, format!("`{text}` is read as two numbers"))
                .with_help(format!("write `{one}` for one number, or `{two}` for two")),
        );
    }

    let mut fitter = Fitter {
        property,
        diagnostics,
    };
    let mut values = Vec::with_capacity(parameters.len());
    let written = parameters.iter().zip(arguments);
    values.extend(written.filter_map(|(parameter, argument)| fitter.fit(parameter, argument)));
    let is_whole = values.len() == arguments.len();
    let defaults =
        parameters[arguments.len()..]
            .iter()
            .map_while(|parameter| match parameter.need {
                Need::Or(value) => Some(Fitted::Number(value)),
                Need::Required | Need::Optional => None,
            });
    values.extend(defaults);
    is_whole.then_some(values)
}

/// Two whole numbers with only a comma between them.
fn decimal_comma(arguments: &[Argument]) -> Option<Span> {
    arguments.windows(2).find_map(|pair| {
        let [Argument::Number(_, whole), Argument::Number(_, fraction)] = pair else {
            return None;
        };
        let both = whole.to(fraction);
        let after = both.text()[whole.text().len()..].strip_prefix(',')?;
        let is_one_number =
            after.starts_with(|next: char| next.is_ascii_digit()) && !both.text().contains('.');
        is_one_number.then_some(both)
    })
}

struct Fitter<'a> {
    property: &'a Property,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Fitter<'_> {
    fn fit(&mut self, parameter: &Parameter, argument: &Argument) -> Option<Fitted> {
        let result = match parameter.of {
            Type::Name | Type::Reference(_) => self.name(parameter, argument).map(Fitted::Name),
            Type::Choice(words) => self
                .name(parameter, argument)
                .and_then(|name| self.choice(parameter, name, words)),
            Type::Number(..) | Type::Whole(..) | Type::Flag => self.number(parameter, argument),
            Type::NumberOrWord => match argument {
                Argument::Number(..) => {
                    let of = Type::SIGNED;
                    self.number(&Parameter { of, ..*parameter }, argument)
                }
                _ => self.name(parameter, argument).map(Fitted::Name),
            },
        };
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }

    fn name(&mut self, parameter: &Parameter, argument: &Argument) -> Result<Symbol, Diagnostic> {
        match argument {
            Argument::Quoted(name) => Ok(name.clone()),
            Argument::Word(name) => {
                let warning = Diagnostic::warning(name.span(), "a name should be in quotes");
                self.diagnostics
                    .push(warning.with_suggestion(Some(&format!("\"{name}\""))));
                Ok(name.clone())
            }
            Argument::Number(_, span) => {
                let message = format!(
                    "{} must be a name in quotes",
                    subject(self.property, parameter)
                );
                Err(Diagnostic::error(span, message)
                    .with_help(format!("write `{}`", self.property.signature())))
            }
        }
    }

    fn choice(
        &self,
        parameter: &Parameter,
        name: Symbol,
        words: &[&str],
    ) -> Result<Fitted, Diagnostic> {
        if words.iter().any(|word| hash(word) == name.hash()) {
            return Ok(Fitted::Name(name));
        }
        Err(Diagnostic::error(
            name.span(),
            format!("{} cannot be `{name}`", subject(self.property, parameter)),
        )
        .with_suggestion(nearest(name.text(), words.iter().copied()))
        .with_help(format!("the choices are {}", words.join(", "))))
    }

    fn number(&mut self, parameter: &Parameter, argument: &Argument) -> Result<Fitted, Diagnostic> {
        let (written, span) = match argument {
            Argument::Number(value, span) if (*value as f32).is_finite() => (*value, span),
            Argument::Number(_, span) => {
                return Err(Diagnostic::error(span, "this number is too large"));
            }
            Argument::Quoted(word) | Argument::Word(word) => {
                let message = format!(
                    "{} must be a number, not `{}`",
                    subject(self.property, parameter),
                    word.span().text()
                );
                return Err(Diagnostic::error(word.span(), message)
                    .with_suggestion(number_meant(word.text())));
            }
        };
        let value = nearest_allowed(parameter.of, written);
        // Where a game has a limit of its own, the warning waits until the rules are known.
        let waits = self.property.in_game.limit.is_some() && self.property.value_type().is_some();
        if value != written && !waits {
            self.diagnostics
                .push(out_of_range(self.property, parameter, span, value));
        }
        Ok(Fitted::Number(value))
    }
}

fn nearest_allowed(of: Type, written: f64) -> f64 {
    match of {
        Type::Number(least, most) => written.clamp(least, most),
        Type::Whole(least, most) => written.clamp(least, most).trunc(),
        _ => f64::from(written > 0.0),
    }
}

/// The warning for a number at `span` that gives way to `value`.
pub(crate) fn out_of_range(
    property: &Property,
    parameter: &Parameter,
    span: &Span,
    value: f64,
) -> Diagnostic {
    let allowed = match parameter.of {
        Type::Number(least, most) => format!("from {least} to {most}"),
        Type::Whole(least, most) => format!("a whole number from {least} to {most}"),
        _ => "0 or 1".to_owned(),
    };
    let message = format!("{} must be {allowed}", subject(property, parameter));
    Diagnostic::warning(span, message).with_label(format!("{value} is used"))
}

/// What messages call an argument.
fn subject(property: &Property, parameter: &Parameter) -> String {
    match property.value_type() {
        Some(_) => format!("`{}`", property.name),
        None => format!("the {} of `{}`", parameter.name, property.name),
    }
}

fn number_meant(word: &str) -> Option<&str> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some("1"),
        "false" | "no" | "off" => Some("0"),
        _ => word.parse().is_ok_and(f32::is_finite).then_some(word),
    }
}
