//! Interned identifiers and string contents.

use std::hash::Hasher;
use std::ops::{Index, Range};
use std::rc::Rc;

use super::hash::WordHasher;
use super::{Arena, handle};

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
    DIFFERENTIAL "Differential"
    DZERO "dzero"
    DADD "dadd"
    FWD_DIFF "fwd_diff"
    BWD_DIFF "bwd_diff"
    TAG "__Tag"
    CONTENTS "__contents"
    VOID "void"
    RANGE "Range"
    GET "get"
    STORE "store"
    POINTEE "__pointee"
    DESCRIPTOR_ACCESS "descriptorAccess"
}

/// An open-addressed table, since every identifier of the source passes through it.
#[derive(Debug)]
pub(crate) struct Names {
    /// The texts of all names, end to end, which spares an allocation for each.
    texts: String,
    ranges: Arena<Name, Range<usize>>,
    /// A power of two of them, at most half full.
    slots: Vec<Slot>,
}

/// The hash of a text in the high half, and one more than its name in the low half; zero if free.
type Slot = u64;

impl Default for Names {
    fn default() -> Self {
        let mut names = Self {
            texts: String::with_capacity(8192),
            ranges: Arena::with_capacity(1024),
            slots: vec![0; 2048],
        };
        for text in KNOWN {
            names.intern(text);
        }
        names
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        let mut hasher = WordHasher::default();
        hasher.write(text.as_bytes());
        let hash = hasher.finish() >> 32;
        let slots = self.slots.as_slice();
        let mut index = hash as usize & (slots.len() - 1);
        while slots[index] != 0 {
            let name = Name(slots[index] as u32 - 1);
            if slots[index] >> 32 == hash && self[name] == *text {
                return name;
            }
            index = (index + 1) & (slots.len() - 1);
        }
        let name = self.ranges.push(self.texts.len()..self.texts.len() + text.len());
        self.texts.push_str(text);
        self.slots[index] = hash << 32 | (name.0 as u64 + 1);
        if 2 * self.ranges.len() > self.slots.len() {
            self.grow();
        }
        name
    }

    fn grow(&mut self) {
        let mut slots = vec![0; 4 * self.slots.len()];
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut index = (slot >> 32) as usize & (slots.len() - 1);
            while slots[index] != 0 {
                index = (index + 1) & (slots.len() - 1);
            }
            slots[index] = slot;
        }
        self.slots = slots;
    }

    /// Whether the name is one such as `operator+`, and not merely one such as `operators`.
    pub fn is_operator(&self, name: Name) -> bool {
        let symbol = self[name].strip_prefix("operator").and_then(|rest| rest.chars().next());
        symbol.is_some_and(|first| !first.is_alphanumeric() && first != '_')
    }

    /// Whether a target in `__target_switch` or in a modifier is SPIR-V, of any version. The code
    /// for that target is ours.
    pub fn is_spirv_target(&self, target: Name) -> bool {
        self[target].starts_with("spirv")
    }

    /// The text of the name with this index, if there is one.
    pub fn get(&self, index: usize) -> Option<&str> {
        (index < self.ranges.len()).then(|| &self[Name(index as u32)])
    }

    /// A copy of the text, which does not borrow the table.
    pub fn shared(&self, name: Name) -> Rc<str> {
        self[name].into()
    }
}

impl Index<Name> for Names {
    type Output = str;

    #[inline(always)]
    fn index(&self, name: Name) -> &str {
        let range = &self.ranges[name];
        &self.texts[range.start..range.end]
    }
}
