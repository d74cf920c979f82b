//! The attributes and `use` items of a `shader!` module.
//!
//! The macro and the language server both read them here, so that they agree. Nothing in this crate
//! may need `proc_macro`, which exists only inside rustc.

mod conditional;
mod imports;
pub mod limits;
mod permutations;

use std::path::PathBuf;

use inslang_compiler::{
    BindingShift, BufferLayout, Code, EntryRequest, FloatMode, Instance, Language, LanguageVersion,
    MatrixOrder, Profile, RegisterClass, Stage, Target,
};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{LitInt, LitStr, Token, braced, parenthesized};

pub use conditional::Conditional;
pub use imports::{Import, read_use, replace_uses};
pub use permutations::{Permutation, Permutations, Supply, Switch};

/// Gives the Slang text that some tokens of an option stand for.
pub type Spell = fn(TokenStream) -> syn::Result<String>;

/// All that the attributes of one module ask for.
pub struct Options {
    /// The folder of the user's `Cargo.toml`, where paths start.
    crate_folder: PathBuf,
    spell: Spell,
    /// The options that the compiler takes.
    pub compiler: inslang_compiler::Options,
    /// The path in `#[file]`.
    pub file: Option<LitStr>,
    /// The names in the options, for errors about them.
    pub words: Vec<Ident>,
    /// From `#[import]`, and from each `use` in the body.
    pub imports: Vec<Import>,
    /// Whether the module has a doc comment.
    pub has_doc: bool,
    /// The paths of further traits to derive.
    pub derives: Vec<TokenStream>,
    /// The version of glam whose types `#[fields]` asks for.
    pub glam: Option<Glam>,
    /// The name and the length of each array in `#[array_len]`.
    pub array_lens: Vec<(Ident, u32)>,
    /// The buffers of `#[vertex_buffer]` and `#[instance_buffer]`.
    pub vertex_buffers: Vec<VertexBufferOption>,
    /// Where each type of `#[types]` stands.
    pub listed_spans: Vec<Span>,
    /// The switches of `#[permutations]`, which [`compiler`](Self::compiler) does not set.
    pub permutations: Option<Permutations>,
}

/// A version of glam.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Glam {
    /// That of the feature `glam`.
    Current,
    /// That of the feature `glam-033`.
    V033,
}

/// `#[vertex_buffer(Name { input, input: Format, .. })]`, or the same with `instance_buffer`.
#[non_exhaustive]
pub struct VertexBufferOption {
    /// The name of the buffer's struct.
    pub name: Ident,
    /// Whether the option is `instance_buffer`.
    pub per_instance: bool,
    /// The name of each input, and its format if one is given.
    pub inputs: Vec<(Ident, Option<Ident>)>,
    /// Whether the buffer is the shader's struct of this name, and `inputs` only gives formats.
    pub is_struct: bool,
}

const OPTIONS: &str = "file, import, entry_points, define, include_dir, derive, layout, specialize, \
    type_arguments, conformance, allow_warnings, array_len, vertex_buffer, instance_buffer, target, \
    fp_mode, binding_shift, invert_y, disable_short_circuit, language, permutations, fields, \
    types";

/// What every generated struct already has.
const DERIVED: [&str; 7] = ["Clone", "Copy", "Debug", "Default", "PartialEq", "Pod", "Zeroable"];

impl Options {
    /// The options of a module without attributes, in the crate whose `Cargo.toml` is in this folder.
    pub fn new(crate_folder: PathBuf, spell: Spell) -> Self {
        let compiler = inslang_compiler::Options::default()
            .with_source_root(Some(crate_folder.clone()))
            // A derivative that is taken as zero is a wrong result, unless the module allows it by name.
            .with_denied_warnings(vec![Code::NoForwardDerivative.text().into()]);
        Self {
            crate_folder,
            spell,
            compiler,
            file: None,
            words: Vec::new(),
            imports: Vec::new(),
            has_doc: false,
            derives: Vec::new(),
            glam: None,
            array_lens: Vec::new(),
            listed_spans: Vec::new(),
            vertex_buffers: Vec::new(),
            permutations: None,
        }
    }

    /// The length that `#[array_len]` gives to an array.
    pub fn array_len(&self, name: &str) -> Option<u32> {
        self.array_lens.iter().find(|(array, _)| array == name).map(|&(_, len)| len)
    }

    /// The file that `#[file]` names.
    pub fn file_path(&self) -> Option<PathBuf> {
        Some(self.crate_folder.join(self.file.as_ref()?.value()))
    }

    /// The options that the compiler takes for the module, or for its first permutation.
    pub fn for_first_permutation(&self) -> inslang_compiler::Options {
        match &self.permutations {
            Some(permutations) => permutations.all[0].apply(&self.compiler),
            None => self.compiler.clone(),
        }
    }

    /// Reads the inside of an attribute, and tells whether it is ours, and not one for rustc.
    /// The condition of a `cfg_attr` counts as true.
    pub fn read(&mut self, attribute: TokenStream) -> syn::Result<bool> {
        if let Some(Conditional { attributes, .. }) = Conditional::of(attribute.clone()) {
            for attribute in attributes {
                self.read(attribute)?;
            }
            return Ok(true);
        }
        let is_ours = (|input: ParseStream| self.parse(input)).parse2(attribute.clone())?;
        if self.is_for_vulkan() && self.permutations.take().is_some() {
            let message = "a module for Vulkan has no `#[permutations]`; use specialization constants, or a module for each `#[define]`";
            let at = attribute
                .into_iter()
                .next()
                .map_or_else(proc_macro2::Span::call_site, |name| name.span());
            return Err(syn::Error::new(at, message));
        }
        if let (true, Some(TokenTree::Group(arguments))) = (is_ours, attribute.into_iter().nth(1)) {
            self.words.extend(arguments.stream().into_iter().filter_map(|tree| match tree {
                TokenTree::Ident(word) => Some(word),
                _ => None,
            }));
        }
        Ok(is_ours)
    }

    fn parse(&mut self, input: ParseStream) -> syn::Result<bool> {
        let name = Ident::parse_any(input)?;
        match &*name.to_string() {
            "file" => self.file = Some(parse_path(input)?),
            "include_dir" => {
                self.compiler.include_dirs.push(self.crate_folder.join(parse_path(input)?.value()))
            }
            "import" => list(input, |item| self.import(item))?,
            "entry_points" => list(input, |item| self.entry_point(item))?,
            "define" => list(input, |item| self.define(item))?,
            "derive" => list(input, |item| self.derive(item))?,
            "fields" => list(input, |item| self.fields(item))?,
            "layout" => list(input, |item| self.layout(item))?,
            "target" => list(input, |item| self.target(item))?,
            "fp_mode" => list(input, |item| self.fp_mode(item))?,
            "binding_shift" => list(input, |item| self.binding_shift(item))?,
            "invert_y" => self.compiler.invert_y = true,
            "disable_short_circuit" => self.compiler.disable_short_circuit = true,
            "language" => list(input, |item| self.language(item))?,
            "specialize" => list(input, |item| self.specialize(item))?,
            "types" => list(input, |item| self.listed_type(item))?,
            "type_arguments" => list(input, |item| {
                self.compiler.type_arguments.push((self.spell)(argument(item)?)?);
                Ok(())
            })?,
            "conformance" => list(input, |item| {
                self.compiler.conformances.push((self.spell)(argument(item)?)?.replace(' ', ""));
                Ok(())
            })?,
            "allow_warnings" if input.is_empty() => {
                self.compiler.disabled_warnings.push("all".into())
            }
            "allow_warnings" => list(input, |item| self.allow_warning(item))?,
            "array_len" => list(input, |item| self.add_array_len(item))?,
            "vertex_buffer" => list(input, |item| self.vertex_buffer(item, false))?,
            "instance_buffer" => list(input, |item| self.vertex_buffer(item, true))?,
            "permutations" if self.permutations.is_some() => {
                let message = "a module has one `#[permutations]`, which lists all its switches";
                return Err(syn::Error::new(name.span(), message));
            }
            "permutations" => {
                let all = self.permutations.insert(Permutations::parse(input, name.span())?);
                self.compiler.optional_macros = all.boolean_macros();
            }
            "doc" | "cfg" | "cfg_attr" | "allow" | "expect" | "warn" | "deny" | "forbid"
            | "deprecated" | "rustfmt" => {
                self.has_doc |= name == "doc";
                input.parse::<TokenStream>()?;
                return Ok(false);
            }
            _ => {
                let message = format!("unknown option `{name}`; a shader module takes: {OPTIONS}");
                return Err(syn::Error::new(name.span(), message));
            }
        }
        Ok(true)
    }

    /// `name` or `name: stage`
    fn entry_point(&mut self, input: ParseStream) -> syn::Result<()> {
        let (name, mut stage) = (Ident::parse_any(input)?.unraw().to_string(), None);
        if input.parse::<Option<Token![:]>>()?.is_some() {
            let word = input.parse::<Ident>()?;
            let message = "expected `compute`, `vertex`, `fragment`, `task` or `mesh`";
            stage = Some(
                Stage::named(&word.to_string())
                    .ok_or_else(|| syn::Error::new(word.span(), message))?,
            );
        }
        self.compiler.entry_points.push(EntryRequest::new(name, stage));
        Ok(())
    }

    /// `NAME` or `NAME = tokens`
    fn define(&mut self, input: ParseStream) -> syn::Result<()> {
        let name = Ident::parse_any(input)?.to_string();
        let mut value = TokenStream::new();
        if input.parse::<Option<Token![=]>>()?.is_some() {
            value = until_comma(input)?;
        }
        let value = if value.is_empty() { "1".into() } else { (self.spell)(value)? };
        self.compiler.defines.push((name, value));
        Ok(())
    }

    /// `name = path`, where the name is as in Slang's `import`.
    fn import(&mut self, input: ParseStream) -> syn::Result<()> {
        let mut name = Ident::parse_any(input)?.unraw().to_string();
        while input.parse::<Option<Token![.]>>()?.is_some() {
            name = format!("{name}.{}", Ident::parse_any(input)?.unraw());
        }
        input.parse::<Token![=]>()?;
        self.imports.push(Import::from_attribute(name, input)?);
        Ok(())
    }

    fn derive(&mut self, input: ParseStream) -> syn::Result<()> {
        let path = argument(input)?;
        let name = path.clone().into_iter().last().map(|last| last.to_string()).unwrap_or_default();
        if !DERIVED.contains(&&*name) {
            self.derives.push(path);
        }
        Ok(())
    }

    fn fields(&mut self, input: ParseStream) -> syn::Result<()> {
        let name = input.parse::<Ident>()?;
        self.glam = Some(match &*name.to_string() {
            "glam" => Glam::Current,
            "glam033" => Glam::V033,
            _ => return Err(syn::Error::new(name.span(), "expected `glam` or `glam033`")),
        });
        Ok(())
    }

    fn layout(&mut self, input: ParseStream) -> syn::Result<()> {
        let name = input.parse::<Ident>()?;
        match &*name.to_string() {
            "row_major" => self.compiler.matrix_order = MatrixOrder::RowMajor,
            "column_major" => self.compiler.matrix_order = MatrixOrder::ColumnMajor,
            "scalar" => self.compiler.scalar_layout = true,
            "dx" => self.compiler.buffer_layout = BufferLayout::Direct3d,
            "gl" => self.compiler.buffer_layout = BufferLayout::OpenGl,
            "c" => self.compiler.buffer_layout = BufferLayout::C,
            _ => {
                let message = "expected `row_major`, `column_major`, `scalar`, `dx`, `gl` or `c`";
                return Err(syn::Error::new(name.span(), message));
            }
        }
        Ok(())
    }

    fn target(&mut self, input: ParseStream) -> syn::Result<()> {
        let name = input.parse::<Ident>()?;
        let options = &mut self.compiler;
        let is_for_vulkan = options.profile == Profile::Vulkan;
        match &*name.to_string() {
            "spirv" => options.targets.push(Target::Spirv),
            "wgsl" => options.targets.push(Target::Wgsl),
            "vulkan" => options.profile = Profile::Vulkan,
            version @ ("spirv_1_3" | "spirv_1_4" | "spirv_1_5" | "spirv_1_6") if is_for_vulkan => {
                options.spirv_minor_version = version["spirv_1_".len()..].parse().ok();
            }
            "bindless_set" if is_for_vulkan => {
                input.parse::<Token![=]>()?;
                options.bindless_set = Some(input.parse::<LitInt>()?.base10_parse()?);
            }
            _ => {
                let message = match is_for_vulkan {
                    true => "expected `spirv_1_3` to `spirv_1_6`, or `bindless_set = …`",
                    false => "expected `spirv`, `wgsl` or `vulkan`",
                };
                return Err(syn::Error::new(name.span(), message));
            }
        }
        if options.profile == Profile::Vulkan && options.targets.contains(&Target::Wgsl) {
            return Err(syn::Error::new(name.span(), "a module for Vulkan has no WGSL"));
        }
        Ok(())
    }

    fn fp_mode(&mut self, input: ParseStream) -> syn::Result<()> {
        let name = input.parse::<Ident>()?;
        self.compiler.float_mode = match &*name.to_string() {
            "fast" => FloatMode::Fast,
            "precise" => FloatMode::Precise,
            _ => return Err(syn::Error::new(name.span(), "expected `fast` or `precise`")),
        };
        Ok(())
    }

    /// `t = shift` or `t = shift in space`
    fn binding_shift(&mut self, input: ParseStream) -> syn::Result<()> {
        let name = input.parse::<Ident>()?;
        let class = (name.to_string().parse().ok().and_then(RegisterClass::from_letter))
            .filter(|&class| class != RegisterClass::Constant)
            .ok_or_else(|| syn::Error::new(name.span(), "expected `b`, `s`, `t` or `u`"))?;
        input.parse::<Token![=]>()?;
        let number = || input.parse::<LitInt>()?.base10_parse();
        let shift = number()?;
        let space = input.parse::<Option<Token![in]>>()?.map(|_| number()).transpose()?;
        self.compiler.binding_shifts.push(BindingShift::new(class, shift, space));
        Ok(())
    }

    fn language(&mut self, input: ParseStream) -> syn::Result<()> {
        let word = input.parse::<TokenTree>()?;
        match &*word.to_string() {
            "slang" => self.compiler.language = Some(Language::Slang),
            "hlsl" => self.compiler.language = Some(Language::Hlsl),
            name => {
                let message = "expected `slang`, `hlsl`, `2018`, `2025`, `2026` or `latest`";
                let version = LanguageVersion::named(name)
                    .ok_or_else(|| syn::Error::new(word.span(), message))?;
                self.compiler.language_version = Some(version);
            }
        }
        Ok(())
    }

    /// Whether the module has `#[target(vulkan)]`.
    pub fn is_for_vulkan(&self) -> bool {
        self.compiler.profile == Profile::Vulkan
    }

    /// Browsers take only WGSL. A module for Vulkan is not for them, and stays as it is.
    pub fn build_for_web(&mut self) {
        if self.is_for_vulkan() {
            return;
        }
        self.compiler.targets.push(Target::Wgsl);
        self.compiler.profile = Profile::WebGpu;
    }

    /// `name = entryPoint<arguments>`
    fn specialize(&mut self, input: ParseStream) -> syn::Result<()> {
        let name = Ident::parse_any(input)?.unraw().to_string();
        input.parse::<Token![=]>()?;
        let entry_point = Ident::parse_any(input)?.unraw().to_string();
        input.parse::<Token![<]>()?;
        let mut arguments = vec![(self.spell)(argument(input)?)?];
        while input.parse::<Option<Token![,]>>()?.is_some() {
            arguments.push((self.spell)(argument(input)?)?);
        }
        input.parse::<Token![>]>()?;
        self.compiler.instances.push(Instance::new(name, entry_point, arguments));
        Ok(())
    }

    fn listed_type(&mut self, input: ParseStream) -> syn::Result<()> {
        let span = input.span();
        self.compiler.listed_types.push((self.spell)(argument(input)?)?.replace(' ', ""));
        self.listed_spans.push(span);
        Ok(())
    }

    fn allow_warning(&mut self, input: ParseStream) -> syn::Result<()> {
        let code = input.parse::<Ident>()?;
        let text = code.to_string();
        if text.strip_prefix('W').is_none_or(|number| number.parse::<u32>().is_err()) {
            return Err(syn::Error::new(code.span(), "expected a warning's code, such as `W0001`"));
        }
        self.compiler.disabled_warnings.push(text);
        Ok(())
    }

    /// `name = length`
    fn add_array_len(&mut self, input: ParseStream) -> syn::Result<()> {
        let name = Ident::parse_any(input)?.unraw();
        input.parse::<Token![=]>()?;
        let len = input.parse::<LitInt>()?.base10_parse::<std::num::NonZeroU32>()?;
        self.array_lens.push((name, len.get()));
        Ok(())
    }

    fn vertex_buffer(&mut self, input: ParseStream, per_instance: bool) -> syn::Result<()> {
        let (name, mut inputs, mut is_struct) = (input.parse::<Ident>()?, Vec::new(), true);
        if input.peek(syn::token::Brace) {
            let fields;
            braced!(fields in input);
            is_struct = fields.is_empty();
            separated(&fields, |field| {
                if field.parse::<Option<Token![..]>>()?.is_some() {
                    is_struct = true;
                } else {
                    let name = Ident::parse_any(field)?.unraw();
                    let format = field.parse::<Option<Token![:]>>()?.map(|_| field.parse());
                    inputs.push((name, format.transpose()?));
                }
                Ok(())
            })?;
        }
        self.vertex_buffers.push(VertexBufferOption { name, per_instance, inputs, is_struct });
        Ok(())
    }
}

/// `= "path"`
fn parse_path(input: ParseStream) -> syn::Result<LitStr> {
    input.parse::<Token![=]>()?;
    input.parse()
}

/// `(item, item)`
fn list(input: ParseStream, item: impl FnMut(ParseStream) -> syn::Result<()>) -> syn::Result<()> {
    let items;
    parenthesized!(items in input);
    separated(&items, item)
}

fn separated(
    input: ParseStream,
    mut item: impl FnMut(ParseStream) -> syn::Result<()>,
) -> syn::Result<()> {
    while !input.is_empty() {
        item(input)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(())
}

fn until_comma(input: ParseStream) -> syn::Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}

/// The tokens up to a `,` or `>` that is outside angle brackets.
fn argument(input: ParseStream) -> syn::Result<TokenStream> {
    let (mut tokens, mut depth) = (TokenStream::new(), 0);
    while !input.is_empty() && (depth > 0 || !(input.peek(Token![,]) || input.peek(Token![>]))) {
        let tree = input.parse::<TokenTree>()?;
        if let TokenTree::Punct(punct) = &tree {
            depth += i32::from(punct.as_char() == '<') - i32::from(punct.as_char() == '>');
        }
        tokens.extend([tree]);
    }
    if tokens.is_empty() {
        return Err(input.error("expected an argument"));
    }
    Ok(tokens)
}
