//! Checks statements against the tables, one object at a time.

use std::sync::Arc;

use crate::arguments::{self, Fitted};
use crate::config::is_hopeless;
use crate::schema::{KINDS, Kind, Property, Type};
use crate::syntax::{Argument, Statement};
use crate::{Diagnostic, Span, Symbol, hash, nearest};

/// One use of a property, with arguments that fit it.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub property: &'static Property,
    /// The whole statement.
    pub span: Span,
    pub values: Vec<Fitted>,
    pub block: Vec<Arc<Setting>>,
    /// The arguments as written, kept only where the loader rules decide what becomes of them.
    pub unfitted: Vec<Argument>,
}

impl Setting {
    pub fn is(&self, name: &str) -> bool {
        self.property.name == name
    }

    /// The argument at `index`, if it is there and is a number.
    pub fn number(&self, index: usize) -> Option<f64> {
        match self.values.get(index)? {
            Fitted::Number(value) => Some(*value),
            Fitted::Name(_) => None,
        }
    }

    /// The argument at `index`, if it is there and is a name.
    pub fn name(&self, index: usize) -> Option<&Symbol> {
        match self.values.get(index)? {
            Fitted::Name(name) => Some(name),
            Fitted::Number(_) => None,
        }
    }

    /// The argument at `index` as an `f32`, if it is there and is a number.
    pub fn float(&self, index: usize) -> Option<f32> {
        self.number(index).map(|value| value as f32)
    }

    /// Three arguments from `index` on, as a place.
    pub fn point(&self, index: usize) -> Option<[f32; 3]> {
        Some([
            self.float(index)?,
            self.float(index + 1)?,
            self.float(index + 2)?,
        ])
    }

    /// Which of its parameter's choices the argument at `index` is, as the table spells it.
    pub fn choice(&self, index: usize) -> Option<&'static str> {
        let Type::Choice(words) = self.property.parameters().get(index)?.of else {
            return None;
        };
        let chosen = self.name(index)?.hash();
        words.iter().copied().find(|word| hash(word) == chosen)
    }

    /// The setting of a property that is in force within its block.
    pub fn inner(&self, property: &str) -> Option<&Self> {
        let found = self.block.iter().rfind(|setting| setting.is(property));
        found.map(Arc::as_ref)
    }

    /// Whether two runs of settings say the same things in the same order.
    pub fn are_alike(ours: &[Arc<Self>], theirs: &[Arc<Self>]) -> bool {
        let is_alike = |(a, b): (&Arc<Self>, &Arc<Self>)| {
            a.property.hash == b.property.hash
                && a.values == b.values
                && Self::are_alike(&a.block, &b.block)
        };
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(is_alike)
    }

    /// The first argument as a name. The empty name means none.
    pub fn given_name(&self) -> Option<&Symbol> {
        self.name(0).filter(|name| !name.text().is_empty())
    }
}

/// An object as it was written, before any name in it is looked up.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub kind: &'static Kind,
    pub name: Symbol,
    pub keyword: Span,
    /// In written order, with those that a later one overrides.
    pub settings: Vec<Arc<Setting>>,
    /// The errors in its text.
    pub errors: Vec<Diagnostic>,
}

/// Checks a statement at the top of a file.
pub(crate) fn declaration(
    statement: &Statement,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Declaration> {
    let keyword = &statement.keyword;
    let (Some(kind), Some(block)) = (Kind::of_keyword(keyword.hash()), &statement.block) else {
        diagnostics.push(not_an_object(statement));
        return None;
    };
    if let Some(argument) = statement.arguments.first() {
        let error = Diagnostic::error(argument.span(), format!("`{keyword}` takes no arguments"));
        diagnostics
            .push(error.with_help("an object is named by `Name(\"...\");` inside its braces"));
    }
    let settings = settings(block, kind.keywords[0], kind.properties(), diagnostics);
    let name = settings.iter().rfind(|setting| setting.is("Name"));
    let Some(name) = name.and_then(|setting| setting.given_name()).cloned() else {
        let message = format!("this `{keyword}` has no `Name`, and is left out");
        diagnostics.push(Diagnostic::error(keyword.span(), message));
        return None;
    };
    let keyword = keyword.span().clone();
    Some(Declaration {
        kind,
        name,
        keyword,
        settings,
        errors: Vec::new(),
    })
}

/// Whether a statement at the top of a file belongs in an object, as after a `}` too many.
pub(crate) fn is_stray_property(statement: &Statement) -> bool {
    let keyword = statement.keyword.hash();
    let is_object = statement.block.is_some() && Kind::of_keyword(keyword).is_some();
    let mut properties = KINDS.iter().flat_map(|kind| kind.properties());
    !is_object && properties.any(|property| property.hash == keyword)
}

fn not_an_object(statement: &Statement) -> Diagnostic {
    let keyword = &statement.keyword;
    if is_stray_property(statement) {
        return Diagnostic::error(keyword.span(), format!("`{keyword}` is outside any object"))
            .with_help("look for a `}` too many above it");
    }
    let keywords = KINDS.iter().flat_map(|kind| kind.keywords).copied();
    Diagnostic::error(
        keyword.span(),
        format!("no kind of object named `{keyword}`"),
    )
    .with_suggestion(nearest(keyword.text(), keywords))
}

/// Checks the statements in the block of `owner`, leaving out those that cannot be used.
fn settings(
    statements: &[Statement],
    owner: &str,
    properties: impl Iterator<Item = &'static Property> + Clone,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Arc<Setting>> {
    let mut settings = Vec::<Arc<Setting>>::with_capacity(statements.len());
    // The place of the latest setting of each property that does not repeat.
    let mut in_force = Vec::<usize>::new();
    for statement in statements {
        if is_hopeless(diagnostics) {
            break;
        }
        let keyword = &statement.keyword;
        let Some(property) = properties
            .clone()
            .find(|known| known.hash == keyword.hash())
        else {
            diagnostics.push(unknown_property(keyword, owner, properties.clone()));
            continue;
        };
        let Some(setting) = setting(statement, property, diagnostics).map(Arc::new) else {
            continue;
        };
        if !property.repeats {
            let is_namesake = |at: &&mut usize| settings[**at].property.hash == property.hash;
            match in_force.iter_mut().find(is_namesake) {
                Some(at) => diagnostics.extend(overridden(
                    &settings[std::mem::replace(at, settings.len())],
                    &setting,
                )),
                None => in_force.push(settings.len()),
            }
        }
        settings.push(setting);
    }
    settings
}

fn setting(
    statement: &Statement,
    property: &'static Property,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Setting> {
    let values = arguments::values(statement, property, diagnostics);
    let name = property.name;
    if statement.block.is_some() != property.has_block() {
        let problem = if property.has_block() {
            "needs a block"
        } else {
            "takes no block"
        };
        let error = Diagnostic::error(statement.keyword.span(), format!("`{name}` {problem}"));
        diagnostics.push(error.with_help(format!("write `{}`", property.signature())));
    }
    let inside = statement
        .block
        .as_deref()
        .filter(|_| property.has_block())
        .unwrap_or_default();
    let block = settings(inside, name, property.block.iter(), diagnostics);
    Some(Setting {
        property,
        span: statement.span.clone(),
        values: values?,
        unfitted: match property.in_game.limit {
            Some(_) => statement.arguments.clone(),
            None => Vec::new(),
        },
        block,
    })
}

fn unknown_property(
    keyword: &Symbol,
    owner: &str,
    properties: impl Iterator<Item = &'static Property> + Clone,
) -> Diagnostic {
    let error = Diagnostic::error(
        keyword.span(),
        format!("`{owner}` has no property named `{keyword}`"),
    );
    let holds_it = |property: &&Property| {
        property
            .block
            .iter()
            .any(|inner| inner.hash == keyword.hash())
    };
    match properties.clone().find(holds_it) {
        Some(holder) => error.with_help(format!("it belongs inside `{}`", holder.signature())),
        None => error.with_suggestion(nearest(keyword.text(), properties.map(|known| known.name))),
    }
}

/// Saying the same thing twice loses nothing, and gets no warning.
fn overridden(earlier: &Setting, later: &Setting) -> Option<Diagnostic> {
    (earlier.values != later.values || !earlier.block.is_empty()).then(|| {
        Diagnostic::warning(
            &later.span,
            format!("`{}` is set twice", later.property.name),
        )
        .with_label("this one applies")
        .with_related(&earlier.span, "this one is ignored")
    })
}
