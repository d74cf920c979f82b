//! Judges what the entry points need against what their profile has.
//!
//! It runs after specialization and folding, so code that nothing reaches is never an error.
//! Afterwards no [`Intrinsic::Requires`] is left.

use std::collections::VecDeque;

use super::profile::{Profile, Support, wording};
use crate::base::diagnostic::{Code, Report};
use crate::base::reflect::{self, Access, BindingKind, Feature};
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Map, Name, Set, limits};
use crate::interface::bind::storage_features;
use crate::ir::{
    CallSite, Capability, EntryPoint, Function, FunctionId, Inst, Intrinsic, Module, Op,
    Requirement, Rewritten, StaticOp, Symbol, Term, rewrite,
};

/// Answers the library's questions about the profile, and sets aside the entry points whose stages
/// it lacks, for [`judge`] to report.
pub(crate) fn apply_profile(session: &Session, module: &mut Module, profile: Profile) {
    let Module { entry_points, requirements, .. } = module;
    entry_points.retain(|entry| {
        let Some(capability) =
            Capability::of_stage(entry.stage).filter(|&needed| profile.lacks(needed))
        else {
            return true;
        };
        if !entry.modes.is_patch_function {
            requirements.push(Requirement { capability, subject: entry.name, span: entry.span });
        }
        false
    });
    for id in module.functions.handles() {
        if !module.functions[id]
            .uses(|intrinsic| matches!(intrinsic, Intrinsic::Static(StaticOp::Has)))
        {
            continue;
        }
        rewrite(module, id, |builder, value| {
            let inst = builder.inst(value);
            if !inst.op.is(StaticOp::Has) {
                return Rewritten::Keep;
            }
            let has = match builder
                .function
                .constant(inst.args[0])
                .map(|name| builder.module.terms[name])
            {
                Some(Term::Text(name)) => Capability::spelled(&session.names[name])
                    .is_some_and(|wanted| !profile.lacks(wanted)),
                _ => false,
            };
            Rewritten::Replace(builder.bool(has))
        });
    }
}

/// Reports each capability that an entry point needs and the profile lacks.
pub(crate) fn judge(session: &mut Session, module: &mut Module, profile: Profile) {
    // `[HostCallable]` functions are judged by another profile than the options', and are all kept.
    let can_choose =
        session.options.entry_points.is_empty() && profile == Profile::of(&session.options);
    let mut judge = Judge { session, module, profile, can_choose };
    for &requirement in &module.requirements {
        judge.declaration(requirement);
    }
    let has_needs =
        |function: &Function| function.uses(|intrinsic| intrinsic.capability().is_some());
    let may_have_needs = module.functions.values().any(has_needs);
    for entry in &module.entry_points {
        if may_have_needs || entry.reconverges.is_some() {
            judge.code(entry);
        }
    }
    if may_have_needs {
        remove_markers(module);
    }
}

/// Reports what the interpreter lacks, where that only shows once resources have their bindings.
pub(crate) fn report_missing(
    session: &mut Session,
    module: &Module,
    capability: Capability,
    symbol: Symbol,
) {
    Judge { session, module, profile: Profile::Interpreter, can_choose: false }.report(
        capability,
        symbol.name,
        symbol.span,
    );
}

/// Initializers and constants that no entry point uses may hold some too.
fn remove_markers(module: &mut Module) {
    let is_marker = |intrinsic| matches!(intrinsic, Intrinsic::Requires(_));
    for id in module.functions.handles() {
        if module.functions[id].uses(is_marker) {
            rewrite(module, id, |builder, value| match builder.inst(value).op {
                Op::Intrinsic(intrinsic) if is_marker(intrinsic) => Rewritten::Remove,
                _ => Rewritten::Keep,
            });
        }
    }
}

struct Judge<'a> {
    session: &'a mut Session,
    module: &'a Module,
    profile: Profile,
    /// Whether the user could still name the entry points that are wanted.
    can_choose: bool,
}

/// The call through which the search first came to a function.
#[derive(Clone, Copy)]
struct Arrival {
    caller: FunctionId,
    span: Span,
}

const CHOOSE_OTHERS: &str =
    "to compile only the other entry points, name them in `#[entry_points]` or with `-entry`";

impl Judge<'_> {
    fn declaration(&mut self, Requirement { capability, subject, span }: Requirement) {
        let can_choose = self.can_choose;
        if self.profile.lacks(capability)
            && let Some(report) = self.report(capability, subject, span)
            && can_choose
        {
            report.note(CHOOSE_OTHERS);
        }
    }

    /// Searches the call graph breadth first, so that each error shows a shortest chain of calls.
    fn code(&mut self, entry: &EntryPoint) {
        let module = self.module;
        let mut arrivals = Map::<FunctionId, Arrival>::default();
        let mut pending = VecDeque::from([entry.function]);
        // Code that uses pointers uses them on most lines, and one error says enough.
        let mut reported = Set::default();
        let mut wave_operation = None;
        while let Some(id) = pending.pop_front() {
            let function = &module.functions[id];
            function.walk(Function::BODY, &mut |_, inst| match inst.op {
                Op::Call(callee) if !arrivals.contains_key(&callee) => {
                    arrivals.insert(callee, Arrival { caller: id, span: inst.span });
                    pending.push_back(callee);
                }
                Op::Intrinsic(intrinsic) if intrinsic.is_wave_operation() => {
                    wave_operation.get_or_insert(inst.span);
                }
                Op::Intrinsic(intrinsic)
                    if let Some(capability) = intrinsic.capability()
                        && self.profile.lacks(capability) =>
                {
                    let subject = self.subject(function, inst);
                    if reported.insert((capability, subject)) {
                        let chain = self.chain(&arrivals, id, inst.span);
                        self.report_reached(entry, capability, subject, inst.span, &chain);
                    }
                }
                _ => {}
            });
        }
        // Only a wave operation can observe where threads reconverge.
        if let (Some(attribute), Some(operation)) = (entry.reconverges, wave_operation)
            && self.profile.lacks(Capability::MaximalReconvergence)
            && let Some(report) =
                self.report(Capability::MaximalReconvergence, entry.name, attribute)
        {
            report.related(operation, "this wave operation can tell which threads run together");
        }
    }

    /// The name of what needs the capability, or an empty name.
    fn subject(&self, function: &Function, inst: &Inst) -> Name {
        let argument = inst.args.first().and_then(|&first| function.constant(first));
        match argument.map(|constant| self.module.terms[constant]) {
            Some(Term::Text(name)) => name,
            _ => Name::EMPTY,
        }
    }

    /// The calls that lead to a place in a function, innermost first, inlined or not.
    fn chain(
        &self,
        arrivals: &Map<FunctionId, Arrival>,
        mut id: FunctionId,
        mut place: Span,
    ) -> Vec<CallSite> {
        let mut chain = Vec::new();
        loop {
            let symbol = self.module.functions[id].symbol;
            chain.extend(self.module.inlined_calls.chain(symbol.span, place));
            let Some(&Arrival { caller, span }) = arrivals.get(&id) else { return chain };
            chain.push(CallSite { callee: symbol.name, span });
            (id, place) = (caller, span);
        }
    }

    fn report_reached(
        &mut self,
        entry: &EntryPoint,
        capability: Capability,
        subject: Name,
        span: Span,
        chain: &[CallSite],
    ) {
        let Session { names, sources, .. } = &*self.session;
        let is_users = |span| !sources.is_library(span) && span != entry.span;
        let mut places = [span].into_iter().chain(chain.iter().map(|call| call.span));
        let span = places.find(|&place| is_users(place)).unwrap_or(entry.span);
        let mut related: Vec<_> = chain
            .iter()
            .filter(|call| is_users(call.span) && call.span != span)
            .map(|call| (call.span, format!("`{}` is called here", &names[call.callee])))
            .collect();
        // The functions that differentiation adds have the spans of their sources.
        related.dedup();
        related.truncate(limits::SHOWN_CALLS);
        related.push((entry.span, format!("reached from `{}`", &names[entry.name])));
        let has_choice = self.can_choose && self.module.entry_points.len() > 1;
        let Some(report) = self.report(capability, subject, span) else { return };
        report.related = related;
        if has_choice {
            report.note(CHOOSE_OTHERS);
        }
    }

    /// `None` if another entry point has had this error.
    fn report(&mut self, capability: Capability, subject: Name, span: Span) -> Option<&mut Report> {
        let subject = match &self.session.names[subject] {
            "" => "this".to_owned(),
            name => format!("`{name}`"),
        };
        let (wording, profile) = (wording(capability), self.profile.name());
        let message = if self.profile.is_unwritten(capability) {
            format!("{subject} needs {}, which inslang does not write for {profile}", wording.what)
        } else {
            format!("{subject} needs {}, which {profile} does not have", wording.what)
        };
        let report = self.session.report_once(Code::Unsupported, span, message)?;
        let serves = |other: &Profile| other.support(capability) == Support::Native;
        if let Some(other) = Profile::ALL.into_iter().find(serves) {
            report.note(format!("it runs on {}: choose {}", other.name(), other.selector()));
        }
        Some(report.note(wording.alternative))
    }
}

/// Warns of what only wgpu's native back ends have. It goes by the features of each entry point,
/// which are known only once legalization has chosen the types and the bindings.
pub(crate) fn warn_of_native_features(
    session: &mut Session,
    module: &Module,
    reflection: &reflect::Module,
    profile: Profile,
) {
    for (source, entry) in module.entry_points.iter().zip(&reflection.entry_points) {
        for capability in entry.features.iter().copied().filter_map(capability_of) {
            if profile.support(capability) == Support::NativeWgpuOnly {
                let (wording, profile) = (wording(capability), profile.name());
                let message = format!(
                    "this entry point uses {}, which {profile} does not have",
                    wording.what
                );
                session.report(Code::NotInWebGpu, source.span, message).note(wording.alternative);
            }
        }
        if profile == Profile::WebGpu {
            for &index in &entry.bindings {
                warn_of_storage_format(session, &reflection.bindings[index], source.span);
            }
        }
    }
}

/// Browsers have fewer formats for storage textures than native devices, above all to read and write.
fn warn_of_storage_format(session: &mut Session, binding: &reflect::Binding, span: Span) {
    let BindingKind::StorageTexture { format, access, .. } = binding.kind else { return };
    let is_lacking =
        |access| storage_features(format, access).contains(&Feature::AdapterSpecificFormats);
    if !is_lacking(access) {
        return;
    }
    let (verb, alternative) = if is_lacking(Access::Write) {
        ("uses", "give it another `[format]`, such as `rgba8`, `rgba16f` or `r32f`")
    } else {
        ("reads and writes", "read one texture and write another, or use `r32f`, `r32i` or `r32ui`")
    };
    let name = &binding.declaration.name;
    let message = format!(
        "this entry point {verb} `{name}` as a storage texture of {format:?}, which WebGPU does not allow"
    );
    session.report(Code::NotInWebGpu, span, message).note(alternative);
}

/// `None` for a feature that every profile has on some devices.
fn capability_of(feature: Feature) -> Option<Capability> {
    Some(match feature {
        Feature::ShaderF64 => Capability::Doubles,
        Feature::ShaderInt64 => Capability::WideIntegers,
        Feature::SubgroupVertex => Capability::VertexWaves,
        Feature::Multiview => Capability::Multiview,
        Feature::Barycentrics => Capability::Barycentrics,
        Feature::EarlyDepthTest => Capability::EarlyDepthTest,
        Feature::TextureBindingArray => Capability::BindingArrays,
        Feature::RayQuery => Capability::RayQueries,
        Feature::RayTracingPipeline => Capability::RayPipelines,
        Feature::CooperativeMatrix => Capability::CooperativeTypes,
        Feature::BufferBindingArray => Capability::BufferArrays,
        Feature::SubgroupBarrier => Capability::WaveBarriers,
        Feature::DrawIndex => Capability::DrawIndex,
        Feature::PerVertexInputs => Capability::PerVertexInputs,
        Feature::MeshShader => Capability::MeshShading,
        Feature::TextureAtomics => Capability::TextureAtomics,
        Feature::VertexWritableStorage => Capability::VertexWrites,
        _ => return None,
    })
}
