//! Makes `assert` and `printf` write to the [log](inslang_vm::format::log), for a GPU.
//!
//! [`write_to_log`] runs before bindings are made, so the log is a storage buffer like any other.
//! A pattern is a constant only after simplification, so [`number_messages`] gives the ids then.

use inslang_vm::format::log::{self, Message};
use inslang_vm::format::{Print, Type};

use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{BinaryOp, Name, Scalar};
use crate::ir::{
    AddressSpace, AtomicOp, BufferKind, Builder, DebugOp, ExplicitBinding, Function, Global,
    GlobalId, Intrinsic, LayoutRule, Module, Op, Resource, Rewritten, Storage, Symbol, Term,
    ThreadQuery, Ty, Value, rewrite,
};

pub(crate) fn needs_log(function: &Function) -> bool {
    function
        .uses(|intrinsic| matches!(intrinsic, Intrinsic::Debug(DebugOp::Assert | DebugOp::Print)))
}

/// Adds the log's buffer, and replaces each call with the code that writes its record.
pub(crate) fn write_to_log(session: &mut Session, module: &mut Module) {
    let log = Log::declare(session, module);
    for id in module.functions.handles() {
        if !needs_log(&module.functions[id]) {
            continue;
        }
        rewrite(module, id, |builder, value| {
            let args = builder.inst(value).args.clone();
            match builder.inst(value).op {
                Op::Intrinsic(Intrinsic::Debug(DebugOp::Assert)) => log.assert(builder, args[0]),
                Op::Intrinsic(Intrinsic::Debug(DebugOp::Print)) => {
                    log.print(builder, args[0], args[1])
                }
                _ => return Rewritten::Keep,
            }
            Rewritten::Remove
        });
    }
}

struct Log {
    buffer: GlobalId,
    /// The type of the address of its words.
    contents: Ty,
}

impl Log {
    fn declare(session: &mut Session, module: &mut Module) -> Self {
        let words = module.terms.intern(Term::RuntimeArray(Ty::UINT));
        let ty = Term::Resource(Resource::Buffer {
            kind: BufferKind::Storage { writable: true },
            contents: words,
            layout: module.terms.intern(Term::Layout(LayoutRule::Default)),
        });
        let name = session.names.intern("inslangLog");
        let symbol = Symbol { name, mangled: name, span: Span::NONE };
        let mut global = Global::new(symbol, module.terms.intern(ty), Storage::Parameter);
        global.decorations.binding = Some(ExplicitBinding {
            set: log::SLOT.set,
            binding: log::SLOT.binding,
            register_class: None,
            span: Span::NONE,
        });
        let contents = module.terms.pointer(words, AddressSpace::Generic);
        Self { buffer: module.globals.push(global), contents }
    }

    fn address(&self, builder: &mut Builder, index: Value) -> Value {
        let buffer = builder.global(self.buffer);
        let buffer = builder.load(buffer);
        let words = builder.emit(Op::Contents, &[buffer], self.contents);
        builder.element_address(words, index)
    }

    fn atomic(&self, builder: &mut Builder, op: AtomicOp, index: u32, operand: Value) -> Value {
        let index = builder.uint(index);
        let address = self.address(builder, index);
        builder.intrinsic(op, &[address, operand], Ty::UINT)
    }

    fn store(&self, builder: &mut Builder, start: Value, words: &[Value]) {
        for (offset, &word) in (0..).zip(words) {
            let offset = builder.uint(offset);
            let index = builder.binary(BinaryOp::Add, start, offset);
            let address = self.address(builder, index);
            builder.store(address, word);
        }
    }

    fn assert(&self, builder: &mut Builder, condition: Value) {
        let record = |builder: &mut Builder| {
            let no_pattern = builder.module.terms.intern(Term::Text(Name::EMPTY));
            let no_pattern = builder.constant(no_pattern);
            let id = builder.intrinsic(DebugOp::Message, &[no_pattern], Ty::UINT);
            let ty = builder.module.terms.intern(Term::Vector(Scalar::U32, 4));
            let thread = builder.intrinsic(ThreadQuery::Identity, &[], ty);
            let (words, start) =
                ([&[id], &builder.parts(thread)[..]].concat(), builder.uint(log::FAILURE));
            self.store(builder, start, &words);
        };
        let claim = |builder: &mut Builder| {
            let one = builder.uint(1);
            let before = self.atomic(builder, AtomicOp::Exchange, log::HAS_FAILED, one);
            let is_first = builder.binary(BinaryOp::NotEqual, before, one);
            builder.if_else(is_first, record, |_| {});
        };
        builder.if_else(condition, |_| {}, claim);
    }

    fn print(&self, builder: &mut Builder, pattern: Value, pack: Value) {
        let values = builder.parts(pack);
        let mut words = vec![builder.intrinsic(
            DebugOp::Message,
            &[&[pattern], &values[..]].concat(),
            Ty::UINT,
        )];
        for &value in &values {
            add_words(builder, value, &mut words);
        }
        let [zero, one, len, first, room] =
            [0, 1, words.len() as u32, log::RECORDS, log::WORDS - log::RECORDS]
                .map(|n| builder.uint(n));
        // A full log's cursor stands still, or it would wrap around in the end.
        let cursor = self.atomic(builder, AtomicOp::Add, log::CURSOR, zero);
        let is_open = builder.binary(BinaryOp::Less, cursor, room);
        let step = builder.select(is_open, len, zero);
        let start = self.atomic(builder, AtomicOp::Add, log::CURSOR, step);
        let end = builder.binary(BinaryOp::Add, start, len);
        let fits = builder.binary(BinaryOp::LessEqual, end, room);
        let start = builder.binary(BinaryOp::Add, start, first);
        builder.if_else(
            fits,
            |builder| self.store(builder, start, &words),
            |builder| _ = self.atomic(builder, AtomicOp::Add, log::LOST, one),
        );
    }
}

/// The type in which the log holds a scalar.
fn widened(scalar: Scalar) -> (Scalar, Type) {
    match scalar {
        Scalar::Bool | Scalar::U8 | Scalar::U16 | Scalar::U32 => (Scalar::U32, Type::U32),
        Scalar::I8 | Scalar::I16 | Scalar::I32 => (Scalar::I32, Type::I32),
        Scalar::F16 | Scalar::F32 => (Scalar::F32, Type::F32),
        Scalar::U64 => (scalar, Type::U64),
        Scalar::I64 => (scalar, Type::I64),
        Scalar::F64 => (scalar, Type::F64),
    }
}

/// Adds the words of a scalar, or of each scalar of a vector or a matrix.
fn add_words(builder: &mut Builder, value: Value, words: &mut Vec<Value>) {
    let Term::Scalar(scalar) = builder.module.terms[builder.ty(value)] else {
        for part in builder.parts(value) {
            add_words(builder, part, words);
        }
        return;
    };
    let (scalar, ty) = widened(scalar);
    let value = builder.convert(value, scalar);
    if ty.words() == 1 {
        words.push(builder.bit_cast(value, Ty::UINT));
    } else {
        let pair = builder.module.terms.intern(Term::Vector(Scalar::U32, 2));
        let pair = builder.bit_cast(value, pair);
        words.extend(builder.parts(pair));
    }
}

/// Replaces each `Message` with its id, and gives the messages.
pub(crate) fn number_messages(session: &Session, module: &mut Module) -> Vec<Message> {
    let mut messages = Vec::new();
    for id in module.functions.handles() {
        if !module.functions[id].uses(|intrinsic| intrinsic == DebugOp::Message.into()) {
            continue;
        }
        rewrite(module, id, |builder, value| {
            if !builder.inst(value).op.is(DebugOp::Message) {
                return Rewritten::Keep;
            }
            let message = describe(session, builder, &builder.inst(value).args);
            let id = builder.uint(message.id());
            if !messages.contains(&message) {
                messages.push(message);
            }
            Rewritten::Replace(id)
        });
    }
    messages
}

fn describe(session: &Session, builder: &Builder, args: &[Value]) -> Message {
    let terms = &builder.module.terms;
    // A pattern that is no constant is an error in the code without a log.
    let pattern = match builder.function.constant(args[0]).map(|constant| terms[constant]) {
        Some(Term::Text(pattern)) => session.names[pattern].to_owned(),
        _ => String::new(),
    };
    let arguments = args[1..].iter().map(|&value| {
        let ty = builder.ty(value);
        let count = match terms[ty] {
            Term::Vector(_, len) => len,
            Term::Matrix(_, rows, columns) => rows * columns,
            _ => 1,
        };
        let types = terms.scalar_of(ty).map(|scalar| widened(scalar).1);
        types.map_or(Vec::new(), |ty| vec![ty; count as usize])
    });
    let (file, line) = match session.sources.position(builder.span) {
        Some(at) => (at.path.to_string_lossy().into_owned(), at.line),
        None => ("<generated>".into(), 1),
    };
    Message { file, line, print: Print { pattern, arguments: arguments.collect() } }
}
