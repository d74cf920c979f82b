//! Types and declarations as a user would write them.

use super::{Args, DeclRef, Operation, Ty, Type};
use crate::base::Names;
use crate::front::check::{Database, DeclId, Decls, ExprId, Kind, Mode, Types};

/// Shared parts can make a type's text exponentially long.
const SHOWN_DEPTH: u32 = 6;

/// Writes types as text. It only reads the tables.
struct Printer<'a> {
    types: &'a Types,
    decls: &'a Decls,
    names: &'a Names,
}

impl<'a> Printer<'a> {
    fn new(db: &'a Database) -> Self {
        Self { types: &db.types, decls: &db.decls, names: &db.session.names }
    }

    fn name(&self, decl: DeclId) -> &str {
        &self.names[self.decls[decl].name]
    }

    fn show_at(&self, ty: Ty, depth: u32) -> String {
        if depth > SHOWN_DEPTH {
            return "…".into();
        }
        let show = |ty| self.show_at(ty, depth + 1);
        let join = |all: Args, between| self.show_list(&self.types[all], between, depth);
        let is_scalar = |ty| matches!(self.types[ty], Type::Scalar(_));
        let is_int = |ty| matches!(self.types[ty], Type::Int(1..=4));
        match self.types[ty] {
            Type::Error => "?".into(),
            Type::Void => "void".into(),
            Type::None => "none".into(),
            Type::List => "{…}".into(),
            Type::Scalar(scalar) => scalar.name().into(),
            Type::Vector(a, n) if is_scalar(a) && is_int(n) => format!("{}{}", show(a), show(n)),
            Type::Vector(a, n) => format!("vector<{}, {}>", show(a), show(n)),
            Type::Matrix(a, r, c) if is_scalar(a) && is_int(r) && is_int(c) => {
                format!("{}{}x{}", show(a), show(r), show(c))
            }
            Type::Matrix(a, r, c) => format!("matrix<{}, {}, {}>", show(a), show(r), show(c)),
            Type::Array(element, len) => format!("{}[{}]", show(element), show(len)),
            Type::Ordered(order, inner) => format!("{} {}", order.keyword(), show(inner)),
            Type::Tuple(pack) => format!("Tuple<{}>", show(pack)),
            Type::Named(named) | Type::Deferred(named) => self.show_path(named, depth),
            Type::Function(params, result) => {
                format!("functype({}) -> {}", join(params, ", "), show(result))
            }
            Type::Both(a, b) => format!("{} & {}", show(a), show(b)),
            Type::Param(decl, _) => self.name(decl).into(),
            Type::Member(member) if self.decls.requirement_of(member.decl).is_none() => {
                self.name(member.decl).into()
            }
            Type::Member(member) => {
                format!(
                    "{}.{}",
                    show(self.types.this_of(self.decls, member)),
                    self.name(member.decl)
                )
            }
            Type::Opened(_, interface) => format!("{}.This", show(interface)),
            Type::Like(shape, element) => format!("__Like<{}, {}>", show(shape), show(element)),
            Type::ScalarOf(inner) => format!("__ScalarOf<{}>", show(inner)),
            Type::Pack(all) => join(all, ", "),
            Type::Expand(pattern, _) => format!("expand {}", show(pattern)),
            Type::Each(pack) => format!("each {}", show(pack)),
            Type::Pick(part, pack) => format!("{}({})", part.name(), show(pack)),
            Type::Int(value) => value.to_string(),
            Type::Unsized => String::new(),
            Type::Sum(terms) => join(terms, " + "),
            Type::Product(1, factors) => join(factors, " * "),
            Type::Product(coefficient, all) => format!("{coefficient} * {}", join(all, " * ")),
            Type::Apply(operation, operands) => {
                let operand = |at: usize| show(self.types[operands][at]);
                match operation {
                    Operation::Unary(op, _) => format!("{}{}", op.symbol(), operand(0)),
                    Operation::Binary(op, _) => {
                        format!("({} {} {})", operand(0), op.symbol(), operand(1))
                    }
                    Operation::Convert(scalar) => format!("{}({})", scalar.name(), operand(0)),
                    Operation::Select => {
                        format!("({} ? {} : {})", operand(0), operand(1), operand(2))
                    }
                    Operation::SizeOf => format!("sizeof({})", operand(0)),
                    Operation::AlignOf => format!("alignof({})", operand(0)),
                    Operation::CountOf => format!("countof({})", operand(0)),
                    Operation::SameType | Operation::Conforms => {
                        format!("({} is {})", operand(0), operand(1))
                    }
                }
            }
        }
    }

    fn show_list(&self, all: &[Ty], between: &str, depth: u32) -> String {
        all.iter().map(|&ty| self.show_at(ty, depth + 1)).collect::<Vec<_>>().join(between)
    }

    fn show_path(&self, target: DeclRef, depth: u32) -> String {
        let decl = &self.decls[target.decl];
        let mut text = match (self.decls[decl.parent].kind, decl.kind) {
            (_, Kind::Lambda) => return "lambda".into(),
            (Kind::Struct, _) => {
                self.show_path(DeclRef { decl: decl.parent, ..target }, depth) + "."
            }
            (Kind::Namespace, _) => format!("{}.", self.name(decl.parent)),
            _ => String::new(),
        };
        text += self.name(target.decl);
        let args = &self.types[target.args];
        let end = args.len().min(decl.param_count() - usize::from(decl.kind == Kind::Interface));
        let mut own = args.get(decl.first_param as usize..end).unwrap_or_default();
        // This goes by the text, and so also drops a user's type of that name. It must stay so,
        // because the links of format version 1 hold a hash of the result.
        if let [rest @ .., last] = own
            && self.show_at(*last, SHOWN_DEPTH) == "DefaultDataLayout"
        {
            own = rest;
        }
        if !own.is_empty() {
            text += &format!("<{}>", self.show_list(own, ", ", depth));
        }
        text
    }
}

impl Ty {
    /// The type as a user would write it.
    pub fn show(self, db: &Database) -> String {
        Printer::new(db).show_at(self, 0)
    }
}

/// The types of arguments, in parentheses.
pub fn show_arguments(db: &Database, args: &[ExprId]) -> String {
    let types: Vec<Ty> = args.iter().map(|&arg| db.exprs[arg].ty).collect();
    format!("({})", Printer::new(db).show_list(&types, ", ", 0))
}

/// A function's name and parameters, or just the name of anything else.
pub fn show_declaration(db: &mut Database, decl: DeclId) -> String {
    let mut text = db.name(decl).to_owned();
    if !db.decls[decl].kind.has_signature() || db.decls[decl].kind == Kind::Property {
        return text;
    }
    let written = db.decls[decl].written_params().iter().map(|&param| db.name(param));
    let generics = written.collect::<Vec<_>>().join(", ");
    if !generics.is_empty() {
        text += &format!("<{generics}>");
    }
    let signature = db.signature(decl);
    let params = signature.params.iter().map(|param| {
        let mode = match param.mode {
            Mode::In | Mode::ConstRef => "",
            Mode::Out => "out ",
            Mode::InOut | Mode::Ref => "inout ",
        };
        format!("{mode}{}", param.ty.show(db))
    });
    format!("{text}({})", params.collect::<Vec<_>>().join(", "))
}
