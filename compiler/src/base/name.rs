//! Interned identifiers and string contents.

use std::ops::Index;
use std::rc::Rc;

use super::{Arena, Map, handle};

handle! {
    /// An interned string.
    Name
}

/// Declares the names that the compiler itself looks for; they are interned first, in this order.
macro_rules! known_names {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($constant,)* }

        impl Name {
            $(pub const $constant: Name = Name(Known::$constant as u32);)*
        }

        const KNOWN: &[&str] = &[$($text,)*];
    };
}

known_names! {
    EMPTY ""
    INIT "__init"
    SUBSCRIPT "__subscript"
    CALL_OPERATOR "operator()"
    THIS "this"
    THIS_TYPE "This"
    NEW_VALUE "newValue"
}

#[derive(Debug)]
pub(crate) struct Names {
    texts: Arena<Name, Rc<str>>,
    handles: Map<Rc<str>, Name>,
}

impl Default for Names {
    fn default() -> Self {
        let handles = Map::with_capacity_and_hasher(512, Default::default());
        let mut names = Self { texts: Arena::default(), handles };
        for text in KNOWN {
            names.intern(text);
        }
        names
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        if let Some(&name) = self.handles.get(text) {
            return name;
        }
        let text: Rc<str> = text.into();
        let name = self.texts.push(text.clone());
        self.handles.insert(text, name);
        name
    }

    /// The text, without borrowing the table.
    pub fn shared(&self, name: Name) -> Rc<str> {
        self.texts[name].clone()
    }
}

impl Index<Name> for Names {
    type Output = str;

    #[inline(always)]
    fn index(&self, name: Name) -> &str {
        &self.texts[name]
    }
}
