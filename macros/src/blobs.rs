//! Compiled code, which stands beside the generated text and not in it.
//!
//! In the text, rustc would lex every escaped byte, which is a twentieth of a whole expansion. A
//! literal that is handed over as a token is not lexed.

use std::cell::RefCell;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use crate::code::Code;

/// The byte strings of one module. They become one private list at its top.
#[derive(Default)]
pub struct Blobs(RefCell<Vec<Vec<u8>>>);

impl Blobs {
    pub fn new(blobs: Vec<Vec<u8>>) -> Self {
        Self(RefCell::new(blobs))
    }

    /// An expression for an `inslang::__private::Blob` with these bytes. Equal bytes are stored once.
    pub fn add(&self, bytes: Vec<u8>) -> Code {
        let mut blobs = self.0.borrow_mut();
        let index = blobs.iter().position(|known| *known == bytes).unwrap_or(blobs.len());
        if index == blobs.len() {
            blobs.push(bytes);
        }
        Code::token(format_args!("__BLOBS[{index}]"))
    }

    pub fn all(&mut self) -> &[Vec<u8>] {
        self.0.get_mut()
    }

    pub fn constant(&mut self, runtime: &Ident) -> TokenStream {
        let blobs = self.all();
        if blobs.is_empty() {
            return TokenStream::new();
        }
        let blob = quote!(#runtime::__private::Blob);
        let literals = blobs.iter().map(|bytes| Literal::byte_string(bytes));
        quote!(const __BLOBS: &[&#blob] = &[#(&#blob(*#literals)),*];)
    }
}
