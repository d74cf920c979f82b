//! The Rust functions for those that a shader marks `[HostCallable]`.

use inslang_compiler::Scalar;
use proc_macro2::{Ident, Literal};
use quote::format_ident;

use super::definitions::defined_name;
use super::{Generator, Place, doc, number};
use crate::code::{Code, code};
use crate::model::types::HostType;

impl Generator<'_> {
    pub fn callable(&self, index: usize) -> Code {
        let (rt, source, host) =
            (self.rt, &self.model.module.callables[index], &self.model.callables[index]);
        let mut frame = format_ident!("frame");
        while host.params.iter().any(|(name, _)| *name == frame) {
            frame = format_ident!("{frame}_");
        }
        let (mut params, mut before, mut after) = (Vec::new(), Vec::new(), Vec::new());
        for (param, (name, ty)) in source.params.iter().zip(&host.params) {
            let (offset, stored) = (number(param.field.offset), self.host_type(ty, Place::Module));
            let own = self.value_type(ty, Place::Module);
            // As for a struct's `new`, a number is taken as its own type, so that a literal infers
            // it.
            params.push(match ty {
                _ if param.is_written => code!(#name: &mut #own),
                HostType::Vector(..) | HostType::Matrix { .. } | HostType::PaddedArray { .. } => {
                    code!(#name: impl ::core::convert::Into<#own>)
                }
                _ => code!(#name: #own),
            });
            let value = if param.is_written { code!(*#name) } else { code!(#name) };
            before
                .push(code!(#frame.set::<#stored>(#offset, ::core::convert::Into::into(#value));));
            if param.is_written {
                let value = self.unpack(&frame, param.field.offset, ty);
                after.push(code!(*#name = #value;));
            }
        }
        let result = source.result.as_ref().zip(host.result.as_ref());
        let returned = result.map(|(field, ty)| self.unpack(&frame, field.offset, ty));
        let result = result.map(|(_, ty)| self.value_type(ty, Place::Module)).into_iter();

        let name = defined_name(&host.name, &source.declaration);
        let (label, size) = (&source.declaration.name, number(source.size));
        let doc = doc(&source.declaration, || format!("The shader's `{label}`, run on the CPU."));
        let bytecode = Literal::byte_string(&source.bytecode);
        code! {
            #rt::__with_cpu! {
                #doc
                ///
                /// # Panics
                ///
                /// If an `assert` fails, or an index is out of range.
                #[track_caller]
                pub fn #name(#(#params),*) #(-> #result)* {
                    static FUNCTION: #rt::__private::Function = #rt::__private::Function::new(#label, #bytecode);
                    let #frame = #rt::__private::Frame::new(#size);
                    #(#before)*
                    FUNCTION.call(&#frame);
                    #(#after)*
                    #returned
                }
            }
        }
    }

    fn unpack(&self, frame: &Ident, offset: u32, ty: &HostType) -> Code {
        let (offset, stored) = (number(offset), self.host_type(ty, Place::Module));
        let value = code!(#frame.get::<#stored>(#offset));
        match ty {
            HostType::Scalar(Scalar::Bool) => code!(::core::convert::Into::into(#value)),
            _ => value,
        }
    }
}
