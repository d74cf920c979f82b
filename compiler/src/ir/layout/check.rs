//! What can be wrong with the contents of a buffer.

use super::{Form, LaidId, Layouts};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::ir::{Field, Module};

impl Layouts {
    /// Reports bad explicit offsets and misplaced runtime-sized arrays. `span` is the buffer's.
    pub fn check(
        &mut self,
        session: &mut Session,
        module: &Module,
        laid: LaidId,
        may_have_tail: bool,
        span: Span,
    ) {
        if self[laid].footprint.size >= limits::TYPE_BYTES {
            let ty = module.display(&session.names, self[laid].ty);
            session.report(Code::LimitExceeded, span, format!("`{ty}` takes 2 GiB or more"));
            return;
        }
        if !may_have_tail && self.tail(laid).is_some() {
            let message = "an array without a length can only end a `GLSLShaderStorageBuffer`";
            session
                .report(Code::InvalidBufferContents, span, message)
                .note("give it a length, or use a `StructuredBuffer`");
            return;
        }
        match self[laid].form.clone() {
            Form::Array { element, .. } => self.check(session, module, element, false, span),
            Form::Struct(id, placed) if self.checked.insert(laid) => {
                let fields = &module.structs[id].fields;
                for (index, (field, &(_, inner))) in fields.iter().zip(&placed).enumerate() {
                    self.check(session, module, inner, index + 1 == fields.len(), field.span);
                }
                if fields.iter().any(|field| field.decorations.offset.is_some()) {
                    self.check_offsets(session, fields, &placed);
                }
            }
            _ => {}
        }
    }

    fn check_offsets(&self, session: &mut Session, fields: &[Field], placed: &[(u32, LaidId)]) {
        let mut order: Vec<_> =
            (0..fields.len()).filter(|&i| !self.is_empty(placed[i].1)).collect();
        order.sort_by_key(|&index| placed[index].0);
        let mut furthest: Option<(usize, u32)> = None;
        for index in order {
            let (offset, laid) = placed[index];
            let (field, footprint) = (&fields[index], self[laid].footprint);
            let alignment = match self[laid].form {
                // HLSL packs a vector anywhere within one register.
                Form::Vector(scalar, _)
                    if field.decorations.is_packoffset && offset % 16 + footprint.size <= 16 =>
                {
                    scalar.size()
                }
                _ => footprint.alignment,
            };
            if offset % alignment != 0 {
                let name = &session.names[field.name];
                let message =
                    format!("the offset {offset} of `{name}` is not a multiple of {alignment}");
                session.report(Code::InvalidOffset, field.span, message);
            } else if let Some((other, end)) = furthest.filter(|&(_, end)| end > offset) {
                let (first, second) = (&fields[index.min(other)], &fields[index.max(other)]);
                let names = &session.names;
                let message =
                    format!("`{}` overlaps `{}`", &names[second.name], &names[first.name]);
                let shared = format!("both take bytes {offset} to {}", end - 1);
                session
                    .report(Code::InvalidOffset, second.span, message)
                    .related(first.span, shared);
            }
            let end = match self.tail(laid) {
                Some(_) => u32::MAX,
                None => offset.saturating_add(footprint.size),
            };
            if furthest.is_none_or(|(_, before)| end > before) {
                furthest = Some((index, end));
            }
        }
    }
}
