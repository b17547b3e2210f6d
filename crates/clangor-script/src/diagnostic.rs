//! Problems found in a project: what, where and what to do.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::Span;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The project works, though perhaps not as its author meant.
    Warning,
    /// Something is broken or was left out. The rest of the project still loads.
    Error,
}

/// Writes `warning` or `error`.
impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A problem in a project. `Display` gives the whole report, with an excerpt of the source.
#[derive(Clone, Debug)]
pub struct Diagnostic(Arc<Report>);

#[derive(Clone, Debug)]
struct Report {
    severity: Severity,
    message: String,
    place: Place,
    label: Option<String>,
    suggestion: Option<String>,
    related: Option<(Span, String)>,
    note: Option<String>,
    help: Option<String>,
}

#[derive(Clone, Debug)]
enum Place {
    File(PathBuf),
    Text(Span),
}

impl Diagnostic {
    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The problem, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file that has the problem.
    pub fn path(&self) -> &Path {
        match &self.0.place {
            Place::File(path) => path,
            Place::Text(span) => span.path(),
        }
    }

    /// The line, counted from 1, or `None` if the problem is with the file as a whole.
    pub fn line(&self) -> Option<usize> {
        self.span().map(Span::line)
    }

    /// The character within the line, counted from 1, or `None` if there is no line.
    pub fn column(&self) -> Option<usize> {
        self.span().map(Span::column)
    }

    /// What was probably meant in place of a misspelt word.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }

    pub(crate) fn span(&self) -> Option<&Span> {
        match &self.0.place {
            Place::File(_) => None,
            Place::Text(span) => Some(span),
        }
    }

    pub(crate) fn has_note(&self) -> bool {
        self.0.note.is_some()
    }

    /// Adds a closing line that says what else this report stands for.
    pub(crate) fn with_note(self, note: String) -> Self {
        self.edit(|report| report.note = Some(note))
    }

    /// The same for a report and its clones, and for no other that is alive.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    fn new(severity: Severity, place: Place, message: String) -> Self {
        Self(Arc::new(Report {
            severity,
            message,
            place,
            label: None,
            suggestion: None,
            related: None,
            note: None,
            help: None,
        }))
    }

    fn edit(mut self, change: impl FnOnce(&mut Report)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    fn render(&self, renderer: &Renderer) -> String {
        let report = &*self.0;
        let level = match report.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let guess = self
            .suggestion()
            .map(|word| format!("did you mean `{word}`?"));
        let label = guess.or_else(|| report.label.clone());
        let mut group = Group::with_title(level.primary_title(&report.message));
        group = match &report.place {
            Place::Text(span) => group.element(excerpt(span, AnnotationKind::Primary, label)),
            Place::File(path) => group
                .element(Origin::path(path.to_string_lossy()))
                .elements(label.map(|label| Level::HELP.message(printable(&label)))),
        };
        if let Some((span, label)) = &report.related {
            group = group.element(excerpt(span, AnnotationKind::Context, Some(label.clone())));
        }
        let note = report
            .note
            .iter()
            .map(|note| Level::NOTE.message(printable(note)));
        let help = report
            .help
            .iter()
            .map(|help| Level::HELP.message(printable(help)));
        let shown = renderer.render(&[group.elements(note.chain(help))]);
        let related = report.related.iter().map(|(span, _)| span);
        with_true_columns(shown, self.span().into_iter().chain(related))
    }
}

/// For Clangor's own crates. None of this is public interface.
#[doc(hidden)]
impl Diagnostic {
    /// An error in some text.
    pub fn error(span: &Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, Place::Text(span.clone()), message.into())
    }

    /// A warning about some text.
    pub fn warning(span: &Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, Place::Text(span.clone()), message.into())
    }

    /// An error in a file as a whole.
    pub fn file_error(path: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, Place::File(path.into()), message.into())
    }

    /// A warning about a file as a whole.
    pub fn file_warning(path: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, Place::File(path.into()), message.into())
    }

    /// Adds words beside the underlined text. A suggestion takes their place.
    pub fn with_label(self, label: impl Into<String>) -> Self {
        self.edit(|report| report.label = Some(label.into()))
    }

    /// Adds "did you mean", if there is a candidate.
    pub fn with_suggestion(self, word: Option<&str>) -> Self {
        self.edit(|report| report.suggestion = word.map(str::to_owned))
    }

    /// Adds a second excerpt.
    pub fn with_related(self, span: &Span, label: impl Into<String>) -> Self {
        self.edit(|report| report.related = Some((span.clone(), label.into())))
    }

    /// Adds a closing line that says what to do.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        self.edit(|report| report.help = Some(help.into()))
    }

    /// Says how many places this one report stands for, if more than one.
    pub fn with_count(self, count: usize) -> Self {
        let note = (count > 1).then(|| format!("this is the first of {count} uses"));
        self.edit(|report| report.note = note)
    }

    /// The same report as `Display` gives, with terminal colours.
    pub fn coloured(&self) -> String {
        self.render(&Renderer::styled())
    }

    /// Orders by file and then by place, keeping the order of reports on one place.
    pub fn sort(diagnostics: &mut [Self]) {
        let start = |diagnostic: &Self| diagnostic.span().map(|span| span.range().start);
        diagnostics.sort_by(|a, b| (a.path(), start(a)).cmp(&(b.path(), start(b))));
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(&Renderer::plain()))
    }
}

fn excerpt(
    span: &Span,
    kind: AnnotationKind,
    label: Option<String>,
) -> Snippet<'_, Annotation<'_>> {
    let (text, covered) = span.excerpt();
    Snippet::source(text)
        .line_start(span.line())
        .path(span.path().to_string_lossy())
        .annotation(kind.span(covered).label(label.as_deref().map(printable)))
}

/// The renderer counts each column from the start of its excerpt, which may be far along its line.
fn with_true_columns<'a>(mut shown: String, spans: impl Iterator<Item = &'a Span>) -> String {
    let mut done = 0;
    for span in spans {
        let (text, covered) = span.excerpt();
        let place = |column| format!(":{}:{column}\n", span.line());
        let (counted, real) = (
            place(text[..covered.start].chars().count() + 1),
            place(span.column()),
        );
        if let Some(at) = shown[done..].find(&counted).map(|at| done + at) {
            shown.replace_range(at..at + counted.len(), &real);
            done = at + real.len();
        }
    }
    shown
}

/// The renderer passes labels and closing lines through as they are, and they may quote a file.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
