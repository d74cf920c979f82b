//! The `[wgpu::…]` attributes of a resource.
//!
//! The library declares them as a user would, so they arrive here as text. This is the one place
//! that reads it.

use crate::base::diagnostic::Code;
use crate::base::reflect::{Access, SampleType, SamplerKind, Stages};
use crate::base::session::Session;
use crate::base::source::Span;
use crate::ir::{Decorations, Module, Stage, Term, UserAttribute};

pub(super) const FILTERABLE: SampleType = SampleType::Float { filterable: true };
pub(super) const UNFILTERABLE: SampleType = SampleType::Float { filterable: false };

// The words that each attribute takes.
pub(super) const SAMPLE_TYPES: [(&str, SampleType); 3] =
    [("filterable", FILTERABLE), ("unfilterable", UNFILTERABLE), ("depth", SampleType::Depth)];
pub(super) const SAMPLERS: [(&str, SamplerKind); 2] =
    [("filtering", SamplerKind::Filtering), ("non_filtering", SamplerKind::NonFiltering)];
pub(super) const ACCESSES: [(&str, Access); 3] =
    [("read", Access::Read), ("write", Access::Write), ("read_write", Access::ReadWrite)];
pub(super) const STAGES: [(&str, Stage); 5] = [
    ("vertex", Stage::Vertex),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
    ("task", Stage::Task),
    ("mesh", Stage::Mesh),
];

/// What a declaration says about its binding, where inference would otherwise decide.
#[derive(Clone, Default)]
pub(crate) struct BindingAttributes {
    pub sample_type: Argument<Option<SampleType>>,
    pub sampler: Argument<Option<SamplerKind>>,
    pub access: Argument<Option<Access>>,
    /// The stages that see the binding beside those that use it.
    pub visibility: Argument<Stages>,
}

/// The meaning of an attribute's argument.
#[derive(Clone, Default)]
pub(crate) struct Argument<T> {
    value: T,
    unknown_words: Vec<UnknownWord>,
}

#[derive(Clone)]
struct UnknownWord {
    span: Span,
    message: String,
}

impl BindingAttributes {
    pub(super) fn parse(session: &Session, module: &Module, decorations: &Decorations) -> Self {
        let mut parsed = Self::default();
        parsed.access.value = decorations.access;
        if decorations.is_depth {
            parsed.sample_type.value = Some(SampleType::Depth);
        }
        // Going backwards lets the first of two equal attributes decide.
        for attribute in decorations.notes.attributes.iter().rev() {
            let Some(name) = name_in_namespace(session, attribute) else { continue };
            let Some(&(_, argument)) = attribute.args.first() else { continue };
            let Term::Text(text) = module.terms[argument] else { continue };
            let written = Written { name, text: &session.names[text], span: attribute.span };
            match name {
                "sample_type" => parsed.sample_type = written.one_of(&SAMPLE_TYPES),
                "sampler" => parsed.sampler = written.one_of(&SAMPLERS),
                "access" => parsed.access = written.one_of(&ACCESSES),
                "visibility" => parsed.visibility = written.stages(),
                _ => {}
            }
        }
        parsed
    }
}

impl<T: Copy> Argument<T> {
    /// Gives the value, and reports the words that have no meaning.
    pub fn get(&self, session: &mut Session) -> T {
        for word in &self.unknown_words {
            session.report(Code::InvalidAttribute, word.span, word.message.clone());
        }
        self.value
    }
}

/// The `name` of `[wgpu::name]`; `None` for any other attribute.
pub(super) fn name_in_namespace<'a>(
    session: &'a Session,
    attribute: &UserAttribute,
) -> Option<&'a str> {
    // The parser joins the parts of an attribute's name with underscores.
    session.names[attribute.name].strip_prefix("wgpu_")
}

/// `[wgpu::name("text")]`
struct Written<'a> {
    name: &'a str,
    text: &'a str,
    span: Span,
}

impl Written<'_> {
    fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Argument<Option<T>> {
        match self.look_up(self.text, choices) {
            Ok(value) => Argument { value: Some(value), unknown_words: Vec::new() },
            Err(unknown) => Argument { value: None, unknown_words: vec![unknown] },
        }
    }

    fn stages(&self) -> Argument<Stages> {
        let mut stages = Argument::<Stages>::default();
        for word in self.text.split([',', ' ', '|']).filter(|word| !word.is_empty()) {
            match self.look_up(word, &STAGES) {
                Ok(stage) => stages.value.insert(stage),
                Err(unknown) => stages.unknown_words.push(unknown),
            }
        }
        stages
    }

    fn look_up<T: Copy>(&self, word: &str, choices: &[(&str, T)]) -> Result<T, UnknownWord> {
        if let Some(&(_, value)) = choices.iter().find(|(choice, _)| *choice == word) {
            return Ok(value);
        }
        let all: Vec<_> = choices.iter().map(|(choice, _)| format!("\"{choice}\"")).collect();
        let message = format!("`wgpu::{}` takes {}, not \"{word}\"", self.name, all.join(" or "));
        Err(UnknownWord { span: self.span, message })
    }
}
