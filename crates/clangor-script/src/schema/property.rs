//! One entry of a table, and the builders that keep each entry to a line or two.

use super::{DAY, HUGE};
use crate::hash;

/// What an argument must be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Type {
    Name,
    /// The name of an object of the kind with this word. The empty name means none.
    Reference(&'static str),
    Choice(&'static [&'static str]),
    Number(f64, f64),
    Whole(f64, f64),
    Flag,
    /// A game's value, which may be either.
    NumberOrWord,
}

impl Type {
    pub const FRACTION: Self = Self::Number(0.0, 1.0);
    pub const SECONDS: Self = Self::Number(0.0, DAY);
    pub const SIZE: Self = Self::Number(0.0, HUGE);
    pub const SIGNED: Self = Self::Number(-HUGE, HUGE);
}

/// Whether an argument may be left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Need {
    Required,
    Optional,
    /// Optional, with this value when left out.
    Or(f64),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub name: &'static str,
    pub of: Type,
    pub need: Need,
}

impl Parameter {
    pub const fn new(name: &'static str, of: Type) -> Self {
        Self {
            name,
            of,
            need: Need::Required,
        }
    }

    pub const fn name(name: &'static str) -> Self {
        Self::new(name, Type::Name)
    }

    pub const fn optional(self) -> Self {
        Self {
            need: Need::Optional,
            ..self
        }
    }

    pub const fn or(self, value: f64) -> Self {
        Self {
            need: Need::Or(value),
            ..self
        }
    }
}

/// What applies when a property is neither written nor inherited.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fallback {
    Nothing,
    Number(f64),
    /// The value of another property.
    SameAs(&'static str),
    /// Something that the engine decides, in words.
    Described(&'static str),
}

/// Where the games that first used the language treat a property in their own way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InGame {
    /// Whether it is Clangor's own, so that no game's rules apply to it.
    pub is_added: bool,
    /// Whether their `Inherit` copies it.
    pub is_copied: bool,
    pub default: Option<f64>,
    pub limit: Option<GameLimit>,
}

/// What those games do to a property's arguments as they load it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum GameLimit {
    AtMost(f64),
    /// A flag that any value but 1 turns off.
    ExactlyOne,
    /// Unless every argument is written, only this many are read.
    AllOrFirst(usize),
}

#[derive(Clone, Copy, Debug)]
enum Parameters {
    One(Parameter),
    Several(&'static [Parameter]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Property {
    pub name: &'static str,
    pub hash: u32,
    pub meaning: &'static str,
    parameters: Parameters,
    pub fallback: Fallback,
    /// Whether each use adds to the earlier ones. Otherwise the last one wins.
    pub repeats: bool,
    /// The properties of its block, if it has one.
    pub block: &'static [Property],
    pub in_game: InGame,
}

impl Property {
    /// A property with any number of arguments.
    pub const fn call(
        name: &'static str,
        parameters: &'static [Parameter],
        meaning: &'static str,
    ) -> Self {
        Self {
            name,
            hash: hash(name),
            meaning,
            parameters: Parameters::Several(parameters),
            fallback: Fallback::Nothing,
            repeats: false,
            block: &[],
            in_game: InGame {
                is_added: false,
                is_copied: true,
                default: None,
                limit: None,
            },
        }
    }

    /// A property with one argument.
    pub const fn of(name: &'static str, of: Type, meaning: &'static str) -> Self {
        let parameters = Parameters::One(Parameter::new("value", of));
        Self {
            parameters,
            ..Self::call(name, &[], meaning)
        }
    }

    pub const fn name(name: &'static str, meaning: &'static str) -> Self {
        Self::of(name, Type::Name, meaning)
    }

    /// A property with one numeric argument and a default.
    pub const fn number(name: &'static str, of: Type, default: f64, meaning: &'static str) -> Self {
        Self::of(name, of, meaning).otherwise(Fallback::Number(default))
    }

    /// A flag that is off unless written, and that `Name()` alone turns on.
    pub const fn switch(name: &'static str, meaning: &'static str) -> Self {
        let parameters = Parameters::One(Parameter::new("value", Type::Flag).or(1.0));
        Self {
            parameters,
            ..Self::number(name, Type::Flag, 0.0, meaning)
        }
    }

    pub const fn otherwise(self, fallback: Fallback) -> Self {
        Self { fallback, ..self }
    }

    pub const fn repeated(self) -> Self {
        Self {
            repeats: true,
            ..self
        }
    }

    pub const fn holding(self, block: &'static [Property]) -> Self {
        Self { block, ..self }
    }

    pub const fn added(mut self) -> Self {
        self.in_game.is_added = true;
        self
    }

    pub const fn not_copied(mut self) -> Self {
        self.in_game.is_copied = false;
        self
    }

    pub const fn game_default(mut self, default: f64) -> Self {
        self.in_game.default = Some(default);
        self
    }

    pub const fn game_limit(mut self, limit: GameLimit) -> Self {
        self.in_game.limit = Some(limit);
        self
    }

    pub fn parameters(&self) -> &[Parameter] {
        match &self.parameters {
            Parameters::One(parameter) => std::slice::from_ref(parameter),
            Parameters::Several(parameters) => parameters,
        }
    }

    /// The type of the argument, if this property is a plain value and not a call.
    pub fn value_type(&self) -> Option<Type> {
        match self.parameters {
            Parameters::One(parameter) => Some(parameter.of),
            Parameters::Several(_) => None,
        }
    }

    pub fn has_block(&self) -> bool {
        !self.block.is_empty()
    }

    /// How it is written, with optional arguments in square brackets.
    pub fn signature(&self) -> String {
        let spell = |parameter: &Parameter| {
            let name = match (parameter.of, self.value_type()) {
                (Type::Number(..) | Type::Whole(..) | Type::Flag | Type::NumberOrWord, _) => {
                    parameter.name.to_owned()
                }
                (_, Some(_)) => "\"name\"".to_owned(),
                (_, None) => format!("\"{}\"", parameter.name),
            };
            match parameter.need {
                Need::Required => name,
                Need::Optional | Need::Or(_) => format!("[{name}]"),
            }
        };
        let parameters: Vec<_> = self.parameters().iter().map(spell).collect();
        let block = if self.has_block() { " { }" } else { "" };
        format!("{}({}){block}", self.name, parameters.join(", "))
    }
}
