//! Buffers: their offsets and strides, and the layout under which those are at home.

use rspirv::spirv::{Op, StorageClass, Word};

use super::Reader;
use super::annotations::{Annotation, BlockKind};
use super::decode::Instruction;
use super::problem::{Result, blame, invalid, require};
use super::types::Kind;
use crate::base::reflect::{Access, Layout};
use crate::ir::layout::{Footprint, Form, LaidId, Layouts};
use crate::ir::{BufferKind, Decorations, LayoutRule, MatrixOrder, Module, Resource, Term, Ty};

impl Reader<'_> {
    /// Where a member of this type lies. A stride that the module does not give is zero.
    pub fn placement(&self, mut ty: Word, member: Annotation) -> Result<Decorations> {
        let mut strides = Vec::new();
        while member.offset.is_some() {
            let definition = self.binary.definition(ty)?;
            strides.push(match definition.op {
                Op::TypeArray | Op::TypeRuntimeArray => {
                    self.annotations.of(ty).array_stride.unwrap_or(0)
                }
                Op::TypeMatrix => member.matrix_stride.unwrap_or(0),
                _ => break,
            });
            ty = definition.id(0)?;
        }
        let matrix_order = member.matrix_order.or(Some(MatrixOrder::RowMajor));
        let Annotation { offset, coherence, .. } = member;
        Ok(Decorations { offset, strides, matrix_order, coherence, ..Decorations::default() })
    }

    /// The resource type of a variable that holds the block, and the decorations that go with it.
    pub fn buffer(
        &mut self,
        module: &mut Module,
        block: &Instruction,
        class: StorageClass,
        variable: Annotation,
    ) -> Result<(Ty, Decorations)> {
        let (id, block_kind) = (block.result, self.annotations.of(block.result).block);
        require(
            block.op == Op::TypeStruct && block_kind.is_some(),
            "a buffer holds a struct that is decorated `Block`",
        )?;
        let whole = self.type_of(id)?;
        require(!module.holds_resource(whole.ty), "a buffer cannot hold images or samplers")?;
        let is_writable = |annotation: Annotation| annotation.access != Some(Access::Read);
        let mut members =
            (0..block.operands.len() as u32).map(|index| self.annotations.of_member(id, index));
        let writable = is_writable(variable) && members.any(is_writable);
        let is_storage = class == StorageClass::StorageBuffer
            || class == StorageClass::Uniform && block_kind == Some(BlockKind::BufferBlock);

        let (kind, contents, mut decorations) = match (is_storage, whole.kind) {
            (true, Kind::Elements) => {
                let placement = self.placement(block.id(0)?, self.annotations.of_member(id, 0))?;
                (
                    BufferKind::Structured { writable },
                    module.part_type(whole.ty, 0),
                    Decorations { offset: None, ..placement },
                )
            }
            (true, _) => (BufferKind::Storage { writable }, whole.ty, Decorations::default()),
            (false, Kind::Sized) => (BufferKind::Constant, whole.ty, Decorations::default()),
            _ => return invalid("only a storage buffer can hold an array without a length"),
        };
        // What a member asks for holds for the whole buffer.
        let inside = module.coherence_inside(contents).max(variable.coherence);
        decorations.coherence = decorations.coherence.max(inside);
        let is_uniform = class == StorageClass::Uniform && !is_storage;
        let rule = blame(block, || {
            choose_layout(&mut self.layouts, module, whole.ty, &decorations, is_uniform)
        })?;
        let layout = module.terms.intern(Term::Layout(rule));
        Ok((
            module.terms.intern(Term::Resource(Resource::Buffer { kind, contents, layout })),
            decorations,
        ))
    }
}

/// The offsets and strides are given, so a layout only adds alignments and the sizes of structs.
/// The best one would have given the same strides; scalar layout asks least.
fn choose_layout(
    layouts: &mut Layouts,
    module: &Module,
    ty: Ty,
    decorations: &Decorations,
    is_uniform: bool,
) -> Result<LayoutRule> {
    let mut rules = [LayoutRule::Std430, LayoutRule::Std140, LayoutRule::Scalar];
    if is_uniform {
        rules.swap(0, 1);
    }
    let mut outcome = Ok(LayoutRule::Scalar);
    for strides in [Strides::Natural, Strides::Any] {
        for rule in rules {
            let laid = layouts.lay_out_declared(module, ty, rule.or(Layout::Scalar), decorations);
            outcome = check_fit(layouts, module, laid, strides).map(|()| rule);
            if outcome.is_ok() {
                return outcome;
            }
        }
    }
    outcome
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strides {
    Natural,
    Any,
}

fn check_fit(layouts: &Layouts, module: &Module, laid: LaidId, strides: Strides) -> Result<()> {
    let layout = layouts[laid].layout;
    let check_stride = |part: Footprint, stride: u32| {
        let natural = part.stride(layout);
        let fits = match strides {
            Strides::Natural => stride == natural,
            Strides::Any => {
                stride >= natural && stride.is_multiple_of(part.array(layout, 1).alignment)
            }
        };
        require(
            fits && (stride > 0 || part.size == 0),
            "an `ArrayStride` or a `MatrixStride` in it is missing, too small or misaligned",
        )
    };
    match layouts[laid].form {
        Form::Matrix { scalar, rows, columns, order, stride } => {
            let len = if order == MatrixOrder::RowMajor { columns } else { rows };
            check_stride(Footprint::vector(layout, scalar, len), stride)
        }
        Form::Array { element, stride, .. } => {
            check_fit(layouts, module, element, strides)?;
            check_stride(layouts[element].footprint, stride)
        }
        Form::Struct(id, ref placed) => {
            let has_offsets =
                module.structs[id].fields.iter().all(|field| field.decorations.offset.is_some());
            require(has_offsets, "a member in it has no `Offset`")?;
            let (mut placed, mut end) = (placed.clone(), 0);
            placed.sort_by_key(|member| member.0);
            for (offset, member) in placed {
                check_fit(layouts, module, member, strides)?;
                if layouts.is_empty(member) {
                    continue;
                }
                let Footprint { size, alignment } = layouts[member].footprint;
                require(
                    offset >= end && offset.is_multiple_of(alignment),
                    "members in it overlap, or are misaligned",
                )?;
                end = layouts.tail(member).map_or(offset.saturating_add(size), |_| u32::MAX);
            }
            Ok(())
        }
        _ => Ok(()),
    }
}
