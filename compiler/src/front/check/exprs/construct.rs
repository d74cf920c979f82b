//! `T(…)` and `(T) x`.

use super::{Meaning, Object, Overloads};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::names::Found;
use crate::front::check::{
    Checker, DeclRef, ExprId, ExprKind, FieldRole, Kind, Numeric, Shape, Ty, Type,
};
use crate::front::syntax::ast::Ident;

impl Checker<'_> {
    pub(super) fn cast(&mut self, ty: Ty, operand: ExprId, span: Span) -> ExprId {
        // HLSL's way to clear a struct or an array.
        let is_aggregate = self.as_kind(ty, Kind::Struct).is_some()
            && self.as_builtin(ty).is_none()
            || matches!(self.types[ty], Type::Array(..));
        if is_aggregate && matches!(self.exprs[operand].kind, ExprKind::Int(0)) {
            return self.initialize(ty, &[], span);
        }
        self.construct(ty, &[operand], span)
    }

    pub(in crate::front::check) fn construct(
        &mut self,
        ty: Ty,
        args: &[ExprId],
        span: Span,
    ) -> ExprId {
        if ty == Ty::ERROR || self.any_error(args) {
            return self.error_value(span);
        }
        let ty = self.canonical(ty);
        if let Some(value) = self.construct_builtin(ty, args, span) {
            return value;
        }
        if let Some(value) = self.call_constructor(ty, args, span) {
            return value;
        }
        let is_aggregate = self.as_kind(ty, Kind::Struct).is_some()
            || matches!(self.types[ty], Type::Array(..) | Type::Tuple(_));
        match args {
            _ if is_aggregate => self.list_as(ty, args, span),
            [] if !self.is_interface(ty) => self.push(ExprKind::Zero, ty, span),
            _ if self.is_broken(ty) => self.error_value(span),
            &[arg] => {
                let message =
                    format!("cannot convert `{}` to `{}`", self.show(self.ty(arg)), self.show(ty));
                self.fail(Code::TypeMismatch, span, message)
            }
            _ => {
                let message = format!(
                    "cannot make a `{}` from `{}`",
                    self.show(ty),
                    self.show_arguments(args)
                );
                self.fail(Code::NoMatchingCall, span, message)
            }
        }
    }

    /// The conversions and constructors that no declaration describes.
    pub(super) fn construct_builtin(
        &mut self,
        ty: Ty,
        args: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let numeric = self.numeric(ty);
        let &[arg] = args else {
            return match args {
                [] => numeric.map(|_| self.push(ExprKind::Zero, ty, span)),
                _ => self.assemble(numeric?, ty, args, span),
            };
        };
        let has_constructors =
            self.as_kind(ty, Kind::Struct).is_some() && self.as_builtin(ty).is_none();
        if ty == Ty::VOID {
            let nothing = self.push(ExprKind::Zero, ty, span);
            return Some(self.push(ExprKind::Sequence(arg, nothing), ty, span));
        }
        if let (Some(to), Some(value)) = (numeric, self.as_number(arg))
            && let Some(converted) = self.cast_numeric(value, to, ty, span)
        {
            return Some(converted);
        }
        if self.as_kind(ty, Kind::Enum).is_some() {
            let value = self.as_number(arg)?;
            let is_scalar = self.numeric(self.ty(value))?.shape == Shape::Scalar;
            return is_scalar.then(|| self.convert_element(value, ty, span));
        }
        match self.exprs[arg].kind {
            _ if has_constructors => self.upcast(arg, ty),
            ExprKind::List(_) if numeric.is_none() && self.is_abstract(ty) => None,
            _ => Some(self.try_convert(arg, ty)?.value),
        }
    }

    /// A scalar, vector or matrix; an enum as its integer.
    pub(super) fn as_number(&mut self, value: ExprId) -> Option<ExprId> {
        let value = self.dereference(value);
        let ty = self.ty(value);
        if self.numeric(ty).is_some() {
            return Some(value);
        }
        let scalar = self.integer_scalar(ty)?;
        Some(self.convert_element(value, Ty::scalar(scalar), self.exprs[value].span))
    }

    fn cast_numeric(&mut self, value: ExprId, to: Numeric, ty: Ty, span: Span) -> Option<ExprId> {
        let from = self.numeric(self.ty(value))?;
        let is_single =
            |len| self.is_one(len) && matches!(to.shape, Shape::Scalar | Shape::Vector(_));
        match (from.shape, to.shape) {
            (a, b) if a == b || a == Shape::Scalar => Some(self.convert_numeric(value, to, span)),
            (Shape::Vector(len), _) if is_single(len) => {
                Some(self.convert_numeric(value, to, span))
            }
            (Shape::Matrix(..), Shape::Matrix(..)) => {
                let ((rows, columns), (had_rows, had_columns)) =
                    (self.extent(to)?, self.extent(from)?);
                (rows <= had_rows && columns <= had_columns).then_some(())?;
                Some(self.with_temporary(value, |this, matrix| {
                    let all = this.components(matrix, had_rows, had_columns, span);
                    let kept = all.chunks(had_columns).take(rows).flat_map(|row| &row[..columns]);
                    this.compose(to, ty, &kept.copied().collect::<Vec<_>>(), span)
                }))
            }
            (Shape::Vector(_), Shape::Matrix(..)) | (Shape::Matrix(..), Shape::Vector(_)) => {
                self.assemble(to, ty, &[value], span)
            }
            _ => None,
        }
    }

    /// Rows and columns; a vector is one row.
    fn extent(&self, numeric: Numeric) -> Option<(usize, usize)> {
        // A generic argument can give any size, which only specialization refuses.
        let size = |size| self.types.as_int(size).filter(|it| (1..=4).contains(it));
        let size = |term| size(term).map(|it| it as usize);
        match numeric.shape {
            Shape::Scalar => Some((1, 1)),
            Shape::Vector(len) => Some((1, size(len)?)),
            Shape::Matrix(rows, columns) => Some((size(rows)?, size(columns)?)),
            Shape::Like(_) => None,
        }
    }

    /// A vector or matrix from parts whose components add up.
    fn assemble(&mut self, to: Numeric, ty: Ty, args: &[ExprId], span: Span) -> Option<ExprId> {
        let (rows, columns) = self.extent(to)?;
        if let (Shape::Matrix(..), true) = (to.shape, args.len() == rows && rows > 1) {
            let row = self.elements_of(ty)?.0;
            let made = args
                .iter()
                .map(|&arg| self.construct_builtin(row, &[arg], span))
                .collect::<Option<_>>();
            if let Some(made) = made {
                return Some(self.push(ExprKind::Construct(made), ty, span));
            }
        }
        let mut parts = Vec::new();
        for &arg in args {
            // The elements of a generic vector need not be known to be numbers.
            let (value, numeric) = if self.ty(arg) == to.element {
                (arg, Numeric { shape: Shape::Scalar, ..to })
            } else {
                let value = self.as_number(arg)?;
                (value, self.numeric(self.ty(value))?)
            };
            parts.push((value, numeric, self.extent(numeric)?));
        }
        if parts.iter().map(|it| it.2.0 * it.2.1).sum::<usize>() != rows * columns {
            return None;
        }
        let is_simple = |it: &(_, Numeric, (_, usize))| {
            it.1.shape == Shape::Scalar || matches!(it.1.shape, Shape::Vector(_)) && it.2.1 > 1
        };
        if matches!(to.shape, Shape::Vector(_)) && parts.iter().all(is_simple) {
            let convert = |&(value, numeric, _): &(_, Numeric, _)| {
                self.convert_numeric(
                    value,
                    Numeric { shape: numeric.shape, ..to },
                    self.exprs[value].span,
                )
            };
            let parts = parts.iter().map(convert).collect();
            return Some(self.push(ExprKind::Construct(parts), ty, span));
        }
        let (mut scalars, mut held) = (Vec::new(), Vec::new());
        let is_flat = parts.iter().all(|it| it.1.shape == Shape::Scalar);
        for (mut value, _, (rows, columns)) in parts {
            if !is_flat {
                let local = self.new_local(Name::EMPTY, span, self.ty(value), None);
                held.push((local, value));
                value = self.local_value(local, span);
            }
            scalars.extend(self.components(value, rows, columns, span));
        }
        let whole = self.compose(to, ty, &scalars, span);
        Some(held.into_iter().rfold(whole, |body, (local, value)| {
            self.push(ExprKind::Let(local, value, body), ty, span)
        }))
    }

    /// Row by row. `value` must be cheap to mention many times.
    fn components(
        &mut self,
        value: ExprId,
        rows: usize,
        columns: usize,
        span: Span,
    ) -> Vec<ExprId> {
        let mut all = Vec::new();
        for row in 0..rows as u32 {
            let vector = match self.types[self.ty(value)] {
                Type::Matrix(..) => self.part(value, row, span),
                Type::Vector(..) => value,
                _ => return vec![value],
            };
            all.extend((0..columns as u32).map(|column| self.part(vector, column, span)));
        }
        all
    }

    fn compose(&mut self, to: Numeric, ty: Ty, scalars: &[ExprId], span: Span) -> ExprId {
        let mut parts: Vec<_> =
            scalars.iter().map(|&it| self.convert_element(it, to.element, span)).collect();
        if let (Shape::Matrix(..), Some((row, _)), Some((_, columns))) =
            (to.shape, self.elements_of(ty), self.extent(to))
        {
            parts = parts
                .chunks(columns)
                .map(|it| self.push(ExprKind::Construct(it.into()), row, span))
                .collect();
        }
        self.push(ExprKind::Construct(parts.into()), ty, span)
    }

    fn constructors(&mut self, ty: Ty, span: Span) -> Overloads {
        let candidates = self.members(ty, Name::INIT);
        Overloads {
            name: Ident { name: Name::INIT, span },
            candidates,
            object: Object::Type,
            explicit: None,
        }
    }

    /// `None` if no constructor applies, but the type can still be made member by member.
    pub(super) fn call_constructor(
        &mut self,
        ty: Ty,
        args: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let mut overloads = self.constructors(ty, span);
        if overloads.candidates.iter().any(|it| self.decls[it.decl].kind == Kind::Error) {
            return Some(self.error_value(span));
        }
        // `this = {}` in a constructor clears `this`.
        if args.is_empty() {
            overloads.candidates.retain(|it| !self.is_inside(it.decl));
        }
        if overloads.candidates.is_empty() {
            return None;
        }
        let failure = match self.resolve(&overloads, args) {
            Ok(chosen) => return Some(self.finish_call(chosen, Object::Type, span)),
            Err(failure) => failure,
        };
        let is_own = |this: &Self, it: &Found| {
            this.decls[this.decls[it.decl].parent].kind != Kind::Extension
        };
        let is_only_way = overloads.candidates.iter().any(|it| is_own(self, it));
        let is_cleared = args.is_empty()
            && (self.is_abstract(ty) || self.as_builtin(ty).is_some() || self.is_constructing(ty));
        if is_only_way && !is_cleared || matches!(failure, super::overload::Failure::Ambiguous(..))
        {
            self.report_failed_call(&overloads, args, failure, span);
            return Some(self.error_value(span));
        }
        None
    }

    pub(super) fn is_constructing(&self, ty: Ty) -> bool {
        self.cx.frame.constructed.is_some_and(|this| self.locals[this].ty == ty)
    }

    /// `Pair(1, 2.0)`, where the arguments tell the generic arguments.
    pub(super) fn construct_generic(
        &mut self,
        found: Found,
        args: &[ExprId],
        span: Span,
    ) -> ExprId {
        let decl = found.decl;
        let given = self.types[found.outer].to_vec();
        let actual: Vec<Ty> = args.iter().map(|&arg| self.ordered_type_of(arg)).collect();
        let mut inferred = None;
        if self.decls[decl].kind == Kind::Struct && !args.is_empty() {
            let constructors = self.filed(decl, Name::INIT).to_vec();
            let mut shapes: Vec<Vec<Ty>> = Vec::new();
            for &constructor in &constructors {
                shapes.push(self.signature(constructor).params.iter().map(|it| it.ty).collect());
            }
            if constructors.is_empty() {
                let fields = self.fields(decl);
                shapes.push(
                    fields
                        .iter()
                        .filter(|it| !matches!(it.role, FieldRole::Base))
                        .map(|it| it.ty)
                        .collect(),
                );
            }
            inferred =
                shapes.into_iter().filter(|it| it.len() == args.len()).find_map(|patterns| {
                    let pairs: Vec<_> = patterns.into_iter().zip(actual.iter().copied()).collect();
                    self.infer(decl, &given, &pairs).ok()
                });
        }
        let ty = match inferred {
            Some(args) => self.type_of_reference(DeclRef { decl, args }),
            None => self.expect_type(Meaning::Generic(found), span),
        };
        self.construct(ty, args, span)
    }
}
