//! Names, types and the meaning of bodies.
//!
//! No order of phases suits Slang, whose types hold expressions, so everything is a memoized query
//! on a declaration: its type, signature, bases, constraints, value or body. A mistake gives
//! [`Ty::ERROR`], which absorbs further errors.
//!
//! | Module | Job | Its own state |
//! |---|---|---|
//! | [`types`] | Terms in normal form, substitution and display | [`Types`] |
//! | [`decls`] | Collects declarations, and answers the queries on one | [`Decls`] |
//! | [`names`] | Name resolution, which loads the library as it goes | `Index` |
//! | [`generics`] | Constraints, conformances and inference | `Conformances` |
//! | [`differential`] | What carries a derivative | `Differentials` |
//! | [`bodies`] | Expressions and statements, to the trees of [`tree`] | A `BodyContext` for each body |
//! | [`constants`] | Folds those trees | |
//! | [`validate`] | The rules that no query needs | |
//! | [`link`] | How binary modules name declarations | |
//! | [`record`], [`analysis`] | Notes what names mean, and makes plain data of that for editors | `Record` |
//! | [`view`] | What lowering may ask | [`Checked`] |
//!
//! The [`Database`] holds the tables, and does not leave this module. A function takes the least
//! that it needs: one table, the database to read, the database to query, or the context of a body.

mod analysis;
mod bodies;
mod constants;
mod database;
mod decls;
mod differential;
mod generics;
mod link;
mod names;
mod parts;
mod record;
mod tree;
mod types;
mod validate;
mod view;

pub(crate) use decls::{
    Bits, Builtin, Decl, DeclId, Decls, FieldInfo, FieldRole, Kind, LibraryItem, Mode, Module,
    ModuleId, Opaque, Parameter, Primitive, Signature, Storage, Visibility,
};
pub(crate) use generics::{Constraint, Table, TableId, Witness};
pub(crate) use link::Places;
pub(crate) use parts::Parts;
pub(crate) use tree::*;
pub(crate) use types::{Args, DeclRef, Operation, Ty, Type, Types};
pub(crate) use validate::{DynamicConformance, Entry, EntryPoints, Extent};
pub(crate) use view::{Checked, Goal, TableEntry, TableKey, Witnessed};

use database::Database;
use decls::{Query, Receiver};
use types::{Numeric, NumericClass, ScalarSet, Shape};

/// "1 argument", "2 arguments".
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
