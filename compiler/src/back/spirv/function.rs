//! Function bodies: blocks, variables and memory.

use inslang_types::FINITE_LOOP;
use rspirv::dr::Operand;
use rspirv::spirv::{self, FunctionControl, LoopControl, SelectionControl, StorageClass, Word};

use super::globals::storage_class;
use super::section::Section;
use super::{Writer, ids, literal};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::{Handle, Name, Scalar, ShortList};
use crate::ir::{
    AddressSpace, Function, FunctionId, Inst, Op, RegionId, Storage, Switch, Term, Ty, Value,
};

pub(super) fn write(writer: &mut Writer, id: FunctionId) -> Word {
    let function = &writer.module.functions[id];
    let result = writer.ty(function.result);
    let mut signature = vec![result];
    signature.extend(function.params.iter().map(|param| writer.ty(param.ty)));
    let ty = writer.declare_once(spirv::Op::TypeFunction, None, &ids(&signature));
    let word = writer.id();
    writer.name(word, &writer.session.names[function.symbol.name]);

    let control = FunctionControl::NONE.bits();
    writer.out.functions.add(spirv::Op::Function, Some(result), Some(word), &[control, ty]);
    let mut params = Vec::with_capacity(function.params.len());
    for &ty in &signature[1..] {
        let id = writer.id();
        writer.out.functions.add(spirv::Op::FunctionParameter, Some(ty), Some(id), &[]);
        params.push(id);
    }
    let mut states = vec![State::default(); function.insts.len()];
    function.walk(Function::BODY, &mut |_, inst| {
        if matches!(inst.op, Op::Element) && known_index(writer, function, inst).is_none() {
            states[inst.args[0].index()].is_indexed = true;
        }
    });
    let mut body = Body {
        writer,
        function,
        params,
        blocks: Section { words: Vec::with_capacity(8 * function.insts.len()) },
        variables: Section::default(),
        states,
        loop_depth: 0,
        line: Span::NONE,
    };
    let first_label = body.writer.id();
    if body.region(Function::BODY) {
        body.return_zero();
    }
    let Body { blocks, variables, .. } = body;
    let code = &mut writer.out.functions;
    code.add(spirv::Op::Label, None, Some(first_label), &[]);
    code.words.extend_from_slice(&variables.words);
    code.words.extend_from_slice(&blocks.words);
    code.add(spirv::Op::FunctionEnd, None, None, &[]);
    word
}

/// The index of an `Element`, if it is a constant within range.
fn known_index(writer: &Writer, function: &Function, inst: &Inst) -> Option<u32> {
    let terms = &writer.module.terms;
    let index = u32::try_from(terms.as_integer(function.constant(inst.args[1])?)?).ok()?;
    let whole = function.insts[inst.args[0]].ty;
    let len = terms.element_count(terms.pointee(whole).unwrap_or(whole));
    if index < len.unwrap_or(i32::MAX as u32) { Some(index) } else { None }
}

#[derive(Clone, Copy, Default)]
struct State {
    /// For a loop or a switch, its merge block.
    id: Word,
    /// A loop's continue target, or the variable that holds a value that is indexed.
    second: Word,
    is_indexed: bool,
    /// Of the expression that computes it.
    depth: u8,
    /// Naga would evaluate what is computed from such values, and fail on an overflow.
    is_constant: bool,
}

pub(super) struct Body<'a, 'w> {
    pub writer: &'a mut Writer<'w>,
    pub function: &'w Function,
    params: Vec<Word>,
    /// All that follows the label and the variables of the first block.
    pub blocks: Section,
    pub variables: Section,
    states: Vec<State>,
    loop_depth: u32,
    /// The last place that `OpLine` gave in this block.
    line: Span,
}

impl Body<'_, '_> {
    pub fn emit(&mut self, op: spirv::Op, ty: Word, operands: &[Operand]) -> Word {
        let id = self.writer.id();
        self.blocks.encode(op, Some(ty), Some(id), operands);
        id
    }

    pub fn apply(&mut self, op: spirv::Op, ty: Word, args: &[Word]) -> Word {
        let id = self.writer.id();
        self.blocks.add(op, Some(ty), Some(id), args);
        id
    }

    pub fn statement(&mut self, op: spirv::Op, operands: &[Word]) {
        self.blocks.add(op, None, None, operands);
    }

    fn start_block(&mut self, label: Word) {
        self.blocks.add(spirv::Op::Label, None, Some(label), &[]);
    }

    /// Goes on after an instruction of assembly that has ended its block.
    pub fn start_unreachable_block(&mut self) {
        let label = self.writer.id();
        self.line = Span::NONE;
        self.start_block(label);
    }

    fn end_block(&mut self, op: spirv::Op, operands: &[Word]) {
        self.statement(op, operands);
        self.line = Span::NONE;
    }

    fn branch(&mut self, target: Word) {
        self.end_block(spirv::Op::Branch, &[target]);
    }

    /// Naga wants a value even where control cannot come.
    fn return_zero(&mut self) {
        if self.function.result == Ty::VOID {
            return self.end_block(spirv::Op::Return, &[]);
        }
        let zero = self.writer.null(self.function.result);
        self.end_block(spirv::Op::ReturnValue, &[zero]);
    }

    /// The scalar type and the number of components of a scalar or a vector.
    pub fn shape_of(&self, ty: Ty) -> (Scalar, u32) {
        match self.writer.module.terms[ty] {
            Term::Scalar(scalar) => (scalar, 1),
            Term::Vector(scalar, len) | Term::Matrix(scalar, _, len) => (scalar, len),
            other => unreachable!("{other:?} holds no numbers"),
        }
    }

    pub fn type_of(&self, value: Value) -> Ty {
        self.function.insts[value].ty
    }

    pub fn is_constant(&self, value: Value) -> bool {
        self.states[value.index()].is_constant
    }

    pub fn value(&mut self, value: Value) -> Word {
        let id = self.states[value.index()].id;
        match self.function.insts[value].op {
            Op::Constant(constant) if id == 0 => self.constant(constant),
            _ => id,
        }
    }

    pub fn values(&mut self, values: &[Value]) -> ShortList<Word> {
        let mut words = ShortList::Empty;
        for &value in values {
            words.push(self.value(value));
        }
        words
    }

    /// Naga has no infinite constants, and no NaN.
    fn constant(&mut self, constant: Ty) -> Word {
        let terms = &self.writer.module.terms;
        match terms[constant] {
            _ if self.writer.is_for_vulkan => self.writer.constant(constant),
            Term::Number(scalar, bits) if !terms.is_finite(constant) => {
                let bits = self.writer.uint((f64::from_bits(bits) as f32).to_bits());
                let (bits, float) = (self.hide(bits, Ty::UINT), self.writer.shape(Scalar::F32, 1));
                let value = self.apply(spirv::Op::Bitcast, float, &[bits]);
                self.convert(value, Scalar::F32, scalar, 1)
            }
            Term::Composite(ty, parts) if !terms.is_finite(constant) => {
                let parts: Vec<_> = terms[parts].iter().map(|&part| self.constant(part)).collect();
                let ty = self.writer.ty(ty);
                self.apply(spirv::Op::CompositeConstruct, ty, &parts)
            }
            _ => self.writer.constant(constant),
        }
    }

    fn variable(&mut self, ty: Ty, initial: Option<Word>) -> Word {
        let ty = self.writer.ty(ty);
        let (pointer, id) = (self.writer.pointer(StorageClass::Function, ty), self.writer.id());
        let operands = [StorageClass::Function as Word, initial.unwrap_or(0)];
        let count = if initial.is_some() { 2 } else { 1 };
        self.variables.add(spirv::Op::Variable, Some(pointer), Some(id), &operands[..count]);
        id
    }

    fn spill(&mut self, value: Word, ty: Ty) -> Word {
        let variable = self.variable(ty, None);
        self.statement(spirv::Op::Store, &[variable, value]);
        variable
    }

    /// The same value, out of the sight of naga's constant evaluator. Drivers still fold it.
    pub fn hide(&mut self, value: Word, ty: Ty) -> Word {
        if self.writer.is_for_vulkan {
            return value;
        }
        let (variable, ty) = (self.spill(value, ty), self.writer.ty(ty));
        self.apply(spirv::Op::Load, ty, &[variable])
    }

    /// Returns whether control reaches its end.
    fn region(&mut self, region: RegionId) -> bool {
        let function = self.function;
        let values = &function.regions[region];
        for (index, &value) in values.iter().enumerate() {
            let inst = &function.insts[value];
            if self.writer.session.options.debug_info {
                self.mark_line(inst);
            }
            if inst.op.is_terminator() {
                self.terminator(inst);
                return false;
            }
            let id = match inst.op {
                Op::Variable(name) => self.local(value, name, values.get(index + 1)),
                _ => self.instruction(value, inst),
            };
            let id = self.limit_depth(value, inst, id);
            let state = &mut self.states[value.index()];
            state.id = id;
            if state.is_indexed
                && id != 0
                && !matches!(self.writer.module.terms[inst.ty], Term::Vector(..))
            {
                self.states[value.index()].second = self.spill(id, inst.ty);
            }
        }
        true
    }

    /// Naga writes a value with one use into the expression that uses it, by recursion, and the
    /// compilers behind it refuse brackets that nest too deeply.
    fn limit_depth(&mut self, value: Value, inst: &Inst, id: Word) -> Word {
        if id == 0 || inst.ty == Ty::VOID || matches!(inst.op, Op::Load | Op::Variable(_)) {
            return id;
        }
        let mut depth = 0;
        for arg in &inst.args {
            depth = depth.max(self.states[arg.index()].depth + 1);
        }
        if depth > limits::SPIRV_EXPRESSION_DEPTH {
            return self.hide(id, inst.ty);
        }
        self.states[value.index()].depth = depth;
        id
    }

    fn mark_line(&mut self, inst: &Inst) {
        let sources = &self.writer.session.sources;
        if inst.args.is_empty() || inst.span == self.line || sources.is_library(inst.span) {
            return;
        }
        let Some(position) = sources.position(inst.span) else { return };
        let file = self.writer.files.get(position.path).copied().unwrap_or_else(|| {
            let (id, path) = (self.writer.id(), position.path.to_string_lossy().into_owned());
            self.writer.out.strings.encode(spirv::Op::String, None, Some(id), &[path.into()]);
            self.writer.files.insert(position.path.to_owned(), id);
            id
        });
        self.line = inst.span;
        self.statement(spirv::Op::Line, &[file, position.line, position.column]);
    }

    fn local(&mut self, value: Value, name: Name, next: Option<&Value>) -> Word {
        let ty = self.pointee(value);
        let next = next.map(|&next| &self.function.insts[next]);
        let is_set = next.is_some_and(|next| next.op == Op::Store && next.args[0] == value);
        let is_query = matches!(self.writer.module.terms[ty], Term::Resource(_));
        let zero = if is_set || is_query { None } else { Some(self.writer.null(ty)) };
        let id = self.variable(ty, if self.loop_depth == 0 { zero } else { None });
        if let (Some(zero), 1..) = (zero, self.loop_depth) {
            self.statement(spirv::Op::Store, &[id, zero]);
        }
        if self.writer.session.options.debug_info && name != Name::EMPTY {
            self.writer.name(id, &self.writer.session.names[name]);
        }
        id
    }

    fn terminator(&mut self, inst: &Inst) {
        match (&inst.op, &inst.args[..]) {
            (Op::Exit(construct), _) => self.branch(self.states[construct.index()].id),
            (Op::Continue(construct), _) => self.branch(self.states[construct.index()].second),
            (Op::Discard, _) => self.end_block(spirv::Op::Kill, &[]),
            (Op::Return, &[value]) if self.function.result != Ty::VOID => {
                let value = self.value(value);
                self.end_block(spirv::Op::ReturnValue, &[value]);
            }
            _ => self.return_zero(),
        }
    }

    /// Gives 0 for what has no id, or gets one only where it is used.
    fn instruction(&mut self, value: Value, inst: &Inst) -> Word {
        match &inst.op {
            Op::Param(index) => return self.params[*index as usize],
            &Op::Constant(constant) => {
                self.states[value.index()].is_constant = true;
                if self.writer.module.terms.is_finite(constant) {
                    return 0;
                }
                return self.constant(constant);
            }
            Op::Global(..) | Op::FieldAddress(_) | Op::ElementAddress => {}
            Op::Load => return self.load(inst),
            Op::Store => {
                let mut operands =
                    ShortList::Two([self.address(inst.args[0]), self.value(inst.args[1])]);
                if self.writer.is_for_vulkan {
                    self.add_memory_operands(inst.args[0], true, &mut operands);
                }
                self.statement(spirv::Op::Store, &operands);
            }
            &Op::If(then, otherwise) => self.selection(inst.args[0], [then, otherwise]),
            Op::Switch(switch) => self.switch(value, inst.args[0], switch),
            &Op::Loop(body, _) => self.repeat(value, body),
            &Op::Call(callee) => {
                let args =
                    [&[self.writer.function_id(callee)], &self.values(&inst.args)[..]].concat();
                let ty = self.writer.ty(inst.ty);
                return self.apply(spirv::Op::FunctionCall, ty, &args);
            }
            &Op::Intrinsic(intrinsic) => return self.intrinsic(intrinsic, inst),
            Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Select => return self.operator(inst),
            _ => {
                self.states[value.index()].is_constant =
                    inst.args.iter().all(|&arg| self.is_constant(arg));
                return self.composite(inst);
            }
        }
        0
    }

    fn composite(&mut self, inst: &Inst) -> Word {
        let ty = self.writer.ty(inst.ty);
        if inst.op == Op::Element && known_index(self.writer, self.function, inst).is_none() {
            return self.dynamic_element(inst, ty);
        }
        let args = self.values(if inst.op == Op::Element { &inst.args[..1] } else { &inst.args });
        let index = match inst.op {
            Op::Construct if args.len() == 1 && self.type_of(inst.args[0]) == inst.ty => {
                return args[0];
            }
            Op::Construct => return self.apply(spirv::Op::CompositeConstruct, ty, &args),
            Op::Splat => {
                let len = self.shape_of(inst.ty).1 as usize;
                return self.apply(spirv::Op::CompositeConstruct, ty, &[args[0]; 4][..len]);
            }
            Op::Swizzle { lanes, len } => {
                let mut operands = ids(&[args[0], args[0]]);
                operands.extend(lanes[..len as usize].iter().map(|&lane| literal(lane as u32)));
                return self.emit(spirv::Op::VectorShuffle, ty, &operands);
            }
            Op::Field(index) => index,
            Op::Element => known_index(self.writer, self.function, inst).unwrap_or(0),
            ref other => unreachable!("{other:?} is gone after legalization"),
        };
        self.emit(spirv::Op::CompositeExtract, ty, &[Operand::IdRef(args[0]), literal(index)])
    }

    /// Only a vector can be indexed outside of memory.
    fn dynamic_element(&mut self, inst: &Inst, ty: Word) -> Word {
        let (whole, index) = (inst.args[0], self.index(inst));
        if let Term::Vector(..) = self.writer.module.terms[self.type_of(whole)] {
            let vector = self.value(whole);
            return self.apply(spirv::Op::VectorExtractDynamic, ty, &[vector, index]);
        }
        let (variable, class) =
            match (self.states[whole.index()].second, self.function.constant(whole)) {
                (0, Some(constant)) => {
                    (self.writer.table(constant, self.type_of(whole)), StorageClass::Private)
                }
                (copy, _) => (copy, StorageClass::Function),
            };
        let pointer = self.writer.pointer(class, ty);
        let address = self.apply(spirv::Op::AccessChain, pointer, &[variable, index]);
        self.apply(spirv::Op::Load, ty, &[address])
    }

    /// Naga refuses a constant index that is out of range, and clamps any other.
    fn index(&mut self, inst: &Inst) -> Word {
        let (index, id) = (inst.args[1], self.value(inst.args[1]));
        if self.is_constant(index) && known_index(self.writer, self.function, inst).is_none() {
            self.hide(id, self.type_of(index))
        } else {
            id
        }
    }

    pub fn pointee(&self, address: Value) -> Ty {
        self.writer.module.terms.pointee(self.type_of(address)).expect("the value is an address")
    }

    fn load(&mut self, inst: &Inst) -> Word {
        if let Op::Global(id, _) = self.function.insts[inst.args[0]].op
            && let Storage::SpecializationConstant { .. } = self.writer.module.globals[id].storage
        {
            let constant = self.writer.global(id);
            return self.hide(constant, inst.ty);
        }
        let (mut operands, ty) =
            (ShortList::One([self.address(inst.args[0])]), self.writer.ty(inst.ty));
        if self.writer.is_for_vulkan {
            self.add_memory_operands(inst.args[0], false, &mut operands);
        }
        self.apply(spirv::Op::Load, ty, &operands)
    }

    pub fn address_space(&self, address: Value) -> AddressSpace {
        let terms = &self.writer.module.terms;
        terms.address_space(self.type_of(address)).expect("the value is an address")
    }

    /// The operands of an access chain: the variable that an address leads into, and the indices.
    pub fn chain(&mut self, address: Value) -> ShortList<Word> {
        let inst = &self.function.insts[address];
        let index = match inst.op {
            Op::Global(id, _) if self.writer.is_sample_mask(id) => {
                return ShortList::Two([self.writer.global(id), self.writer.uint(0)]);
            }
            Op::Global(id, _) => return ShortList::One([self.writer.global(id)]),
            Op::FieldAddress(index) => self.writer.uint(index),
            Op::ElementAddress => self.index(inst),
            _ => return ShortList::One([self.states[address.index()].id]),
        };
        let mut chain = self.chain(inst.args[0]);
        chain.push(index);
        chain
    }

    /// Naga wants an access chain where it is used.
    pub fn address(&mut self, address: Value) -> Word {
        let chain = self.chain(address);
        if let [variable] = chain[..] {
            return variable;
        }
        let pointee = self.writer.ty(self.pointee(address));
        let pointer = self.writer.pointer(storage_class(self.address_space(address)), pointee);
        self.access_chain(address, pointer, &chain)
    }

    /// A pointer to a storage buffer, which is a variable or an element of an array of buffers.
    pub(super) fn buffer(&mut self, address: Value) -> Word {
        let inst = &self.function.insts[address];
        let Op::ElementAddress = inst.op else { return self.address(address) };
        let Op::Global(array, _) = self.function.insts[inst.args[0]].op else {
            return self.address(address);
        };
        let chain = self.chain(address);
        let pointer =
            self.writer.pointer(spirv::StorageClass::StorageBuffer, self.writer.blocks[&array]);
        self.access_chain(address, pointer, &chain)
    }

    /// An access chain into the variable that `address` leads into.
    pub fn access_chain(&mut self, address: Value, pointer: Word, chain: &[Word]) -> Word {
        let id = self.apply(spirv::Op::AccessChain, pointer, chain);
        if self.writer.is_for_vulkan {
            self.note_descriptor_index(address, id);
        } else if self.address_space(address) == AddressSpace::Storage
            && self
                .writer
                .bindings
                .slot_at(self.writer.module, self.function, address)
                .is_buffer_array()
        {
            // naga would take the array for one buffer. It refuses this capability, so it cannot.
            self.writer.extension("SPV_EXT_descriptor_indexing");
            self.writer.capability(spirv::Capability::ShaderNonUniform);
            self.writer.capability(spirv::Capability::StorageBufferArrayNonUniformIndexing);
            self.writer.decorate(id, spirv::Decoration::NonUniform, None);
        }
        id
    }

    fn arm(&mut self, label: Word, region: RegionId, next: Word) {
        self.start_block(label);
        if self.region(region) {
            self.branch(next);
        }
    }

    fn selection(&mut self, condition: Value, arms: [RegionId; 2]) {
        if arms.iter().all(|&arm| self.function.regions[arm].is_empty()) {
            return;
        }
        let (condition, merge) = (self.value(condition), self.writer.id());
        let labels =
            arms.map(
                |arm| if self.function.regions[arm].is_empty() { merge } else { self.writer.id() },
            );
        self.statement(spirv::Op::SelectionMerge, &[merge, SelectionControl::NONE.bits()]);
        self.end_block(spirv::Op::BranchConditional, &[condition, labels[0], labels[1]]);
        for (label, arm) in labels.into_iter().zip(arms).filter(|&(label, _)| label != merge) {
            self.arm(label, arm, merge);
        }
        self.start_block(merge);
    }

    /// Every case has a block of its own, and so has the default.
    fn switch(&mut self, value: Value, selector: Value, switch: &Switch) {
        let (selector, merge, default) = (self.value(selector), self.writer.id(), self.writer.id());
        self.states[value.index()].id = merge;
        let mut operands = vec![selector, default];
        let cases = switch.cases.iter().filter(|case| !case.values.is_empty());
        let cases: Vec<_> = cases.map(|case| (self.writer.id(), case)).collect();
        for &(label, case) in &cases {
            for &number in &case.values {
                let number =
                    self.writer.module.terms.as_integer(number).expect("a case is a number");
                operands.extend([number as u32, label]);
            }
        }
        self.statement(spirv::Op::SelectionMerge, &[merge, SelectionControl::NONE.bits()]);
        self.end_block(spirv::Op::Switch, &operands);
        for (label, case) in cases {
            self.arm(label, case.body, merge);
        }
        self.arm(default, switch.default, merge);
        self.start_block(merge);
    }

    /// The runtime adds a counter between the header and the body, unless the loop has the mark.
    fn repeat(&mut self, value: Value, body: RegionId) {
        let [header, first, next, merge] = [(); 4].map(|()| self.writer.id());
        self.states[value.index()] = State { id: merge, second: next, ..State::default() };
        if self.function.finite_loops.contains(&value) {
            self.writer.name(header, FINITE_LOOP);
        }
        self.branch(header);
        self.start_block(header);
        self.statement(spirv::Op::LoopMerge, &[merge, next, LoopControl::NONE.bits()]);
        self.branch(first);
        self.loop_depth += 1;
        self.arm(first, body, next);
        self.loop_depth -= 1;
        self.start_block(next);
        self.branch(header);
        self.start_block(merge);
    }
}
