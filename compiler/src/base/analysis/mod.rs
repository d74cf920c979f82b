//! What [`analyze`](crate::analyze) finds out about a module, as plain data.

mod completion;

pub use completion::{CURSOR, Candidate, Completion, Lookup, Vocabulary};

use std::ops::{Index, Range};
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Origin;

/// The declarations of a module, the uses of their names, and the types of its expressions.
///
/// Index it with a [`FileId`] or a [`DeclarationId`] to get the [`File`] or the [`Declaration`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Analysis {
    /// The errors and warnings of parsing and checking, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// The root, every file that it includes or imports, and each file of the standard library or
    /// of a binary module that holds one of the [`Self::declarations`].
    pub files: Vec<File>,
    /// All that the source declares, and what it uses of the standard library and binary modules.
    pub declarations: Vec<Declaration>,
    /// Each name in the source that means a declaration, ordered by file and offset.
    pub uses: Vec<Use>,
    /// Each expression in the source whose type is known, ordered by file and offset.
    pub expressions: Vec<Expression>,
    /// Each `#include` and `__include` whose file was found.
    pub includes: Vec<Include>,
    /// The text that `#if` and its like have skipped.
    pub skipped: Vec<Place>,
}

/// Names one of [`Analysis::files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub(crate) u32);

/// Names one of [`Analysis::declarations`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DeclarationId(pub(crate) u32);

/// A text that a [`Place`] can lie in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// The path by which the file was read. A file of the standard library has only a name, and one
    /// of a binary module a path from the folder of that module's main file.
    pub path: PathBuf,
    /// Where the text came from.
    pub origin: Origin,
    /// The text that was analyzed. A binary module stores no text, so its files hold spaces in
    /// lines of the right lengths.
    pub text: String,
}

/// A range of bytes in a file. It ignores `#line`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    /// The file that holds the range.
    pub file: FileId,
    /// The bytes in [`File::text`].
    pub range: Range<usize>,
}

/// Something that a name can mean.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Declaration {
    /// The declared name, which is empty for an extension.
    pub name: String,
    /// What is declared.
    pub kind: DeclarationKind,
    /// Where the name stands. For a module it is the start of the file, and for a name that a
    /// macro writes it is the use of that macro. A binary module without locations has none.
    pub place: Option<Place>,
    /// The declaration on one line, without its body: `T pick<T>(T a, T b) where T : IFoo`.
    /// A type that has an error shows as `?`.
    pub signature: String,
    /// The type of a variable, the result of a function, or the target of an alias or extension.
    /// It is `None` in the place of `void`.
    pub ty: Option<String>,
    /// The text of the doc comment.
    pub doc: Option<String>,
    /// The function, type, namespace or module that holds the declaration.
    pub parent: Option<DeclarationId>,
    /// For a prototype or an `extern`, the declaration that has the body or the value.
    pub definition: Option<DeclarationId>,
    /// The requirements of this name in the interfaces that the member's type conforms to. They
    /// can only be renamed together with it.
    pub requirements: Vec<DeclarationId>,
}

/// What a [`Declaration`] declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeclarationKind {
    /// The root, or a module that is imported.
    Module,
    /// A `namespace`. Its later blocks are uses of the first.
    Namespace,
    /// A `struct`.
    Struct,
    /// An `interface`.
    Interface,
    /// An `extension`.
    Extension,
    /// An `enum`.
    Enum,
    /// A case of an enum.
    EnumCase,
    /// A `typealias` or a `typedef`.
    Alias,
    /// An `associatedtype`.
    AssociatedType,
    /// A generic parameter, whether a type or a value, or a `type_param`.
    GenericParameter,
    /// A field of a struct or a `cbuffer`.
    Field,
    /// A `static const` or a specialization constant.
    Constant,
    /// A global that the host supplies: a resource, a uniform or a `cbuffer`.
    ShaderParameter,
    /// A `static` or `groupshared` variable.
    Variable,
    /// A function or a method.
    Function,
    /// An `__init`.
    Constructor,
    /// A `property`.
    Property,
    /// A `__subscript`.
    Subscript,
    /// A parameter of a function.
    Parameter,
    /// A variable in a function's body, or a parameter of a lambda.
    Local,
    /// A preprocessor macro.
    Macro,
    /// A component of a vector, a matrix or a tuple. Only a [`Candidate`] has this kind.
    Component,
    /// A declaration that a mistake has left with nothing but its name.
    Broken,
}

/// A name that means a declaration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Use {
    /// Where the name stands. Its text is the declaration's name, except in the path of an import
    /// and in an attribute, where `[Range]` means `RangeAttribute`.
    pub place: Place,
    /// What the name means. In a call, it is the overload that was chosen.
    pub declaration: DeclarationId,
    /// Set where the name has several overloads and no call chose one, as after an error.
    /// [`Self::declaration`] is then the nearest.
    pub is_guess: bool,
    /// Where the name is a type that is called, the `__init` that runs.
    pub constructor: Option<DeclarationId>,
}

/// An expression and its type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Expression {
    /// Where the whole expression stands.
    pub place: Place,
    /// The type before any implicit conversion, as a user would write it.
    pub ty: String,
    /// Set where the expression is itself that type, and not a value of it.
    pub is_type: bool,
}

/// A file that another one includes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Include {
    /// Where the path stands.
    pub place: Place,
    /// The file that the path names.
    pub file: FileId,
}

impl Place {
    /// Whether a cursor at this offset is inside the range or at one of its ends.
    pub fn touches(&self, file: FileId, offset: usize) -> bool {
        self.file == file && self.range.start <= offset && offset <= self.range.end
    }
}

impl Analysis {
    /// The file that was read by this path.
    pub fn file(&self, path: impl AsRef<Path>) -> Option<FileId> {
        let is_source = |file: &File| matches!(file.origin, Origin::Root | Origin::File);
        let at = self.files.iter().position(|file| is_source(file) && file.path == path.as_ref());
        Some(FileId(at? as u32))
    }

    /// Each of [`Self::files`], with its id.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &File)> {
        (0..).map(FileId).zip(&self.files)
    }

    /// Each of [`Self::declarations`], with its id.
    pub fn declarations(&self) -> impl Iterator<Item = (DeclarationId, &Declaration)> {
        (0..).map(DeclarationId).zip(&self.declarations)
    }

    /// The use of a name that a cursor at this offset touches.
    pub fn use_at(&self, file: FileId, offset: usize) -> Option<&Use> {
        let starts_before =
            |used: &Use| (used.place.file, used.place.range.start) <= (file, offset);
        let last = self.uses[..self.uses.partition_point(starts_before)].last();
        last.filter(|used| used.place.touches(file, offset))
    }

    /// The declaration whose name, or a use of it, a cursor at this offset touches.
    pub fn declaration_at(&self, file: FileId, offset: usize) -> Option<DeclarationId> {
        if let Some(used) = self.use_at(file, offset) {
            return Some(used.declaration);
        }
        let (id, _) = self.declarations().find(|(_, declaration)| {
            declaration.kind != DeclarationKind::Module
                && declaration.place.as_ref().is_some_and(|place| place.touches(file, offset))
        })?;
        Some(id)
    }

    /// The smallest expression that a cursor at this offset touches.
    pub fn expression_at(&self, file: FileId, offset: usize) -> Option<&Expression> {
        let touched = self.expressions.iter().filter(|expr| expr.place.touches(file, offset));
        // One that only ends at the cursor gives way to one that holds the next character.
        touched.min_by_key(|expr| (expr.place.range.end == offset, expr.place.range.len()))
    }

    /// The uses of a declaration, in source order. Those of a constructor are names of its type.
    pub fn uses_of(&self, declaration: DeclarationId) -> impl Iterator<Item = &Use> {
        let is_use = move |used: &&Use| {
            used.declaration == declaration || used.constructor == Some(declaration)
        };
        self.uses.iter().filter(is_use)
    }
}

impl Index<FileId> for Analysis {
    type Output = File;

    fn index(&self, FileId(at): FileId) -> &File {
        &self.files[at as usize]
    }
}

impl Index<DeclarationId> for Analysis {
    type Output = Declaration;

    fn index(&self, DeclarationId(at): DeclarationId) -> &Declaration {
        &self.declarations[at as usize]
    }
}
