//! Expressions and statements.
//!
//! A [`BodyContext`] checks one body, and only this folder can make one. Slang's types hold
//! expressions, so the queries on declarations need bodies too; they reach them through the
//! functions that this module exports from [`evaluate`], [`defaults`] and [`synthesized`], and in
//! no other way.

mod defaults;
mod division;
mod evaluate;
mod exprs;
mod flow;
mod frame;
mod functions;
mod intrinsic_op;
mod jumps;
mod lambdas;
mod locals;
mod parsing;
mod stmts;
mod synthesized;

pub(super) use defaults::{declares_default, struct_defaults};
pub(super) use evaluate::{
    attribute_argument, attribute_literals, check_body, check_default_argument, constant,
    functions_named, generic_argument, infer_from_initializer, integer, join_types, named_alias,
    namespace, option_argument, ordered_type, parameters, record_expression, requirement_term,
    stated_order, unsigned_argument, value_type, variable_type, workgroup_extent, written_type,
};
pub(super) use exprs::{Object, Overloads};
pub(super) use synthesized::Dispatch;
pub(super) use synthesized::{calling_body, custom_body, forwarding_body};

use super::Database;
use crate::base::diagnostic::Report;
use frame::Frame;

/// The state of checking one function, initializer or lone expression.
struct BodyContext<'d, 's> {
    db: &'d mut Database<'s>,
    frame: Frame,
}

impl<'d, 's> BodyContext<'d, 's> {
    /// Starts a body in the current scope of the database.
    fn new(db: &'d mut Database<'s>) -> Self {
        Self { db, frame: Frame::default() }
    }

    /// Gives the errors of `attempt` back instead of reporting them.
    fn attempt<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> (T, Vec<Report>) {
        let outer = self.db.mute();
        let result = attempt(self);
        (result, self.db.unmute(outer))
    }
}
