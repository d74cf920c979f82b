//! `printf`, which the validation layer prints, and `abort`.

use rspirv::spirv::{Decoration, Op, Word};

use crate::back::spirv::function::Body;
use crate::back::spirv::{ids, literal};
use crate::base::reflect::Layout;
use crate::base::{Handle, Name, Scalar};
use crate::ir::layout::Footprint;
use crate::ir::{Inst, Ty};

// `SPV_KHR_abort` is newer than rspirv's grammar.
pub(super) const ABORT_CAPABILITY: Word = 5120;
const ABORT_OPCODE: Word = 5121;

impl<'w> Body<'_, 'w> {
    /// The string whose number legalization has made an argument.
    pub(super) fn text(&self, inst: &Inst, index: usize) -> &'w str {
        &self.writer.session.names[Name::new(self.known(inst, index) as usize)]
    }

    pub fn print(&mut self, inst: &Inst) -> Word {
        let pattern = self.text(inst, 0);
        let (set, pattern) =
            (self.writer.import("NonSemantic.DebugPrintf"), self.writer.string(pattern));
        let (values, void) = (self.values(&inst.args[1..]), self.writer.ty(Ty::VOID));
        self.apply(Op::ExtInst, void, &[&[set, 1, pattern], &values[..]].concat());
        0
    }

    /// The message is a struct under scalar layout: the pattern as a C string in words, then the values.
    pub(super) fn abort(&mut self, inst: &Inst) -> Word {
        let mut bytes = self.text(inst, 0).as_bytes().to_vec();
        bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
        let writer = &mut *self.writer;
        let words = bytes.as_chunks().0.iter().map(|&word| writer.uint(u32::from_le_bytes(word)));
        let words = Vec::from_iter(words);
        let uint = writer.shape(Scalar::U32, 1);
        let array = writer.array(uint, Some(words.len() as u32));
        writer.decorate(array, Decoration::ArrayStride, Some(literal(4)));
        let mut members = vec![writer.declare(Op::ConstantComposite, Some(array), &ids(&words))];
        let (mut types, mut offsets) = (vec![array], vec![0]);
        let mut whole = Footprint { size: bytes.len() as u32, alignment: 4 };
        for &value in &inst.args[1..] {
            let (scalar, len) = self.shape_of(self.type_of(value));
            members.push(self.value(value));
            types.push(self.writer.shape(scalar, len));
            offsets.push(whole.push(Footprint::vector(Layout::Scalar, scalar, len)));
        }
        let ty = self.writer.declare(Op::TypeStruct, None, &ids(&types));
        for (offset, index) in offsets.into_iter().zip(0..) {
            self.writer.decorate_member(ty, index, Decoration::Offset, Some(offset));
        }
        let message = self.apply(Op::CompositeConstruct, ty, &members);
        if !self.writer.out.capabilities.contains(&ABORT_CAPABILITY) {
            self.writer.out.capabilities.push(ABORT_CAPABILITY);
        }
        self.writer.extension("SPV_KHR_abort");
        self.blocks.words.extend([3 << 16 | ABORT_OPCODE, ty, message]);
        self.start_unreachable_block();
        0
    }
}
