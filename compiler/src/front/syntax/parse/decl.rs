//! Declarations of types, namespaces and modules.

use std::rc::Rc;

use super::lookahead::Meaning;
use super::{Parsed, Parser};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::syntax::ast::*;
use crate::front::syntax::doc::Subject;
use crate::front::syntax::token::{Kind, Token, Word};

pub(super) type Decls = Vec<Rc<Decl>>;

impl Parser<'_> {
    /// Parses declarations up to a `}` or the end.
    pub(super) fn declarations(&mut self) -> Decls {
        let mut decls = Vec::new();
        while !matches!(self.token.kind, Kind::CloseBrace | Kind::End) {
            let start = self.at;
            self.item_start = start;
            if self.at_stray_mark() {
                self.overlook("a declaration");
                self.advance();
                continue;
            }
            if !self.eat(Kind::Semicolon) && self.declaration(Vec::new(), &mut decls).is_err() {
                self.recover(start);
            }
        }
        decls
    }

    /// `{ declarations }`
    fn members(&mut self) -> Parsed<Decls> {
        self.expect(Kind::OpenBrace)?;
        let mark = self.declared.enter();
        let outer = self.members_start.replace(self.token.span);
        let members = self.nested(|parser| Ok(parser.declarations()));
        self.members_start = outer;
        self.declared.leave(mark);
        self.expect(Kind::CloseBrace)?;
        members
    }

    /// A declaration with nothing filled in yet.
    pub(super) fn blank(&self) -> Decl {
        Decl {
            name: Ident { name: Name::EMPTY, span: self.token.span },
            kind: DeclKind::Error,
            modifiers: Modifiers::default(),
            generics: Generics::default(),
            doc: None,
        }
    }

    /// Adds what one declaration declares. If it fails, that includes a [`DeclKind::Error`].
    pub(super) fn declaration(
        &mut self,
        attributes: Vec<Attribute>,
        decls: &mut Decls,
    ) -> Parsed<()> {
        let mut decl = self.blank();
        decl.modifiers.attributes = attributes;
        let outcome = self.nested(|parser| parser.fill(&mut decl, decls));
        match outcome {
            // It declares nothing.
            Ok(()) if matches!(decl.kind, DeclKind::Error) => return outcome,
            Ok(()) if decl.doc.is_none() => decl.doc = self.doc_after(),
            Ok(()) => {}
            Err(_) => {
                if decl.name.name == Name::EMPTY {
                    self.lose_name();
                }
                if !has_broken_initializer(&decl) {
                    decl.kind = DeclKind::Error;
                }
            }
        }
        self.add(decl, decls);
        outcome
    }

    pub(super) fn add(&mut self, mut decl: Decl, decls: &mut Decls) {
        if decl.has_misplaced_generics() {
            decl.generics = Generics::default();
            self.session()
                .report(Code::InvalidDeclaration, decl.name.span, "this cannot be generic")
                .note("move it into a generic struct or function");
        }
        let is_generic = !decl.generics.params.is_empty();
        match decl.kind {
            DeclKind::Variable(_) => self.declared.insert(decl.name.name, Meaning::VALUE),
            DeclKind::Struct(_)
            | DeclKind::Interface(_)
            | DeclKind::Enum { .. }
            | DeclKind::Alias { .. } => {
                self.declared.insert(decl.name.name, Meaning { is_type: true, is_generic });
            }
            _ => {}
        }
        decls.push(Rc::new(decl));
    }

    /// Whether the word at the cursor introduces a declaration, and is not the name of something.
    pub(super) fn at_declaration_word(&self) -> bool {
        use Word::*;
        let next = self.peek(1);
        match self.token.word {
            Struct | Typedef | Init | Subscript | Generic | RequireCapability => true,
            Enum | Class => {
                matches!(next.kind, Kind::Name | Kind::OpenBrace | Kind::Colon | Kind::OpenBracket)
            }
            Extension | Using => matches!(next.kind, Kind::Name | Kind::Less | Kind::Scope),
            Module => matches!(next.kind, Kind::Name | Kind::String | Kind::Semicolon),
            Implementing | Import | Include => matches!(next.kind, Kind::Name | Kind::String),
            Interface | Cbuffer | Typealias | AssociatedType | TypeParam | Namespace | Func
            | Let | Var | Property | Constraint => next.is(Kind::Name),
            _ => false,
        }
    }

    /// Parses into `decl`. Where there are several, all but the last go into `decls`.
    fn fill(&mut self, decl: &mut Decl, decls: &mut Decls) -> Parsed<()> {
        let start = self.at;
        self.modifiers(&mut decl.modifiers)?;
        while self.token.is_word(Word::Generic) && self.peek(1).is(Kind::Less) {
            self.advance();
            self.generic_params(&mut decl.generics)?;
            self.modifiers(&mut decl.modifiers)?;
        }
        decl.doc = self.doc_before(start);
        decl.name.span = self.token.span;
        if self.token.is_word(Word::StaticAssert) && self.peek(1).is(Kind::OpenParen) {
            decl.kind = DeclKind::StaticAssert(self.expression()?);
            return self.expect_semicolon();
        }
        if !self.at_declaration_word() {
            if !matches!(self.token.kind, Kind::Name | Kind::Scope | Kind::OpenParen)
                || self.token.word.is_reserved()
            {
                return self.expected("a declaration");
            }
            let ty = self.ty()?;
            return self.declarators(ty, decl, decls);
        }
        let (word, span) = (self.token.word, self.advance());
        match word {
            Word::Struct => self.structure(decl, decls),
            Word::Class => {
                decl.name = self.name()?;
                self.fail(
                    Code::Unsupported,
                    span,
                    "`class` is not supported on a GPU; use `struct`",
                )
            }
            Word::Interface => {
                decl.name = self.name()?;
                self.generic_params(&mut decl.generics)?;
                let bases = self.bases(decl)?;
                decl.kind =
                    DeclKind::Interface(Aggregate { bases, members: Some(self.members()?) });
                Ok(())
            }
            Word::Extension => {
                self.generic_params(&mut decl.generics)?;
                let (target, bases) = (self.ty()?, self.bases(decl)?);
                let body = Aggregate { bases, members: Some(self.members()?) };
                decl.kind = DeclKind::Extension { target, body };
                Ok(())
            }
            Word::Enum => self.enumeration(decl, decls),
            Word::Cbuffer => self.constant_block(decl, decls),
            Word::Typedef => self.typedef(decl, decls),
            Word::Typealias => {
                decl.name = self.name()?;
                self.generic_params(&mut decl.generics)?;
                self.where_clauses(&mut decl.generics)?;
                self.expect(Kind::Equal)?;
                decl.kind = DeclKind::Alias { target: self.ty()?, bases: Vec::new() };
                self.where_clauses(&mut decl.generics)?;
                self.expect_semicolon()
            }
            Word::AssociatedType | Word::TypeParam => {
                decl.name = self.name()?;
                let bounds = self.bases(decl)?;
                decl.kind = match word {
                    Word::AssociatedType => DeclKind::AssociatedType { bounds },
                    _ => DeclKind::GlobalTypeParam { bounds },
                };
                self.expect_semicolon()
            }
            // A clause about the associated types of an interface is one more of them, without a name.
            Word::Constraint => {
                self.constraint(&mut decl.generics.constraints)?;
                decl.kind = DeclKind::AssociatedType { bounds: Vec::new() };
                self.expect_semicolon()
            }
            Word::Namespace => self.namespace(decl, decls),
            Word::Using => {
                self.eat_word(Word::Namespace);
                decl.kind = DeclKind::Using(self.ty()?);
                self.expect_semicolon()
            }
            Word::Module | Word::Implementing | Word::Import | Word::Include => {
                self.module_reference(word, decl)
            }
            Word::Let | Word::Var => {
                if matches!(word, Word::Let) {
                    decl.modifiers.keywords.push((Keyword::Let, span));
                }
                self.modern_variable(decl)?;
                self.expect_semicolon()
            }
            Word::Func => self.modern_function(decl),
            Word::Init => self.constructor(decl),
            Word::Subscript => self.subscript(decl),
            Word::Property => self.property(decl),
            // Capabilities are inferred from the code.
            Word::RequireCapability => self.expression().and_then(|_| self.expect_semicolon()),
            _ => self.expected("`<`"),
        }
    }

    /// `cbuffer Name {…}`. With a name after it, it is a struct and a `ConstantBuffer` of that name.
    fn constant_block(&mut self, decl: &mut Decl, decls: &mut Decls) -> Parsed<()> {
        decl.name = self.name()?;
        self.semantics(&mut decl.modifiers)?;
        let fields = self.members()?;
        if !self.token.is(Kind::Name) || !self.peek(1).is(Kind::Semicolon) {
            decl.kind = DeclKind::ConstantBlock(fields);
            return Ok(());
        }
        let mut contents = Decl { name: decl.name, ..self.blank() };
        decl.name = self.name()?;
        // The name of a `cbuffer` takes no name away from anything else.
        if contents.name.name == decl.name.name || self.is_declared_here(contents.name.name) {
            let names = &mut self.session().names;
            contents.name.name = names.intern(&format!("{}Block", &names[contents.name.name]));
        }
        contents.modifiers.keywords = decl.modifiers.keywords.clone();
        contents.modifiers.keywords.retain(|(keyword, _)| keyword.is_visibility());
        contents.kind = DeclKind::Struct(Aggregate { bases: Vec::new(), members: Some(fields) });
        let Ident { name, span } = contents.name;
        self.add(contents, decls);

        let buffer = self.session().names.intern("ConstantBuffer");
        let [buffer, contents] =
            [buffer, name].map(|name| Expr { kind: ExprKind::Name(name), span });
        let ty = Expr { kind: ExprKind::Generic(Box::new(buffer), vec![contents]), span };
        decl.kind = DeclKind::Variable(Variable { ty: Some(ty), init: None, bit_width: None });
        self.expect_semicolon()
    }

    /// `: A, B`, if it stands here, and the `where` clauses after it.
    fn bases(&mut self, decl: &mut Decl) -> Parsed<Vec<Expr>> {
        let bases = if self.eat(Kind::Colon) { self.types()? } else { Vec::new() };
        self.where_clauses(&mut decl.generics)?;
        Ok(bases)
    }

    /// The name of a struct or enum, which is synthesized if none stands here.
    fn type_name(&mut self, decl: &mut Decl) -> Parsed<()> {
        while self.token.is(Kind::OpenBracket) {
            self.attributes(&mut decl.modifiers.attributes)?;
        }
        if matches!(self.token.kind, Kind::OpenBrace | Kind::Colon) {
            let name = format!("__anonymous{}", self.at);
            decl.name.name = self.session().names.intern(&name);
        } else {
            decl.name = self.name()?;
        }
        self.generic_params(&mut decl.generics)
    }

    fn structure(&mut self, decl: &mut Decl, decls: &mut Decls) -> Parsed<()> {
        self.struct_definition(decl)?;
        self.variables_of_new_type(decl, decls)
    }

    fn struct_definition(&mut self, decl: &mut Decl) -> Parsed<()> {
        self.type_name(decl)?;
        let bases = self.bases(decl)?;
        if self.eat(Kind::Equal) {
            decl.kind = DeclKind::Alias { target: self.ty()?, bases };
            return self.expect_semicolon();
        }
        let members = if self.eat(Kind::Semicolon) { None } else { Some(self.members()?) };
        decl.kind = DeclKind::Struct(Aggregate { bases, members });
        Ok(())
    }

    /// The `x` of `struct {…} x;`. The `;` after a type is optional, so another declaration may
    /// stand here as well.
    fn variables_of_new_type(&mut self, decl: &mut Decl, decls: &mut Decls) -> Parsed<()> {
        let declares_variable = self.tokens[self.at - 1].is(Kind::CloseBrace)
            && self.token.is(Kind::Name)
            && !self.token.word.is_reserved()
            && !(self.knows_names && self.token.has(Token::STARTS_LINE))
            && !self.is_typed_name(self.at)
            && matches!(
                self.peek(1).kind,
                Kind::Semicolon | Kind::Comma | Kind::Equal | Kind::OpenBracket | Kind::Colon
            );
        if !declares_variable {
            return Ok(());
        }
        let mut ty = std::mem::replace(decl, self.blank());
        decl.modifiers.keywords = ty.modifiers.keywords.clone();
        ty.modifiers.keywords.retain(|(keyword, _)| keyword.is_visibility());
        let name = Expr { kind: ExprKind::Name(ty.name.name), span: ty.name.span };
        self.add(ty, decls);
        self.declarators(name, decl, decls)
    }

    fn enumeration(&mut self, decl: &mut Decl, decls: &mut Decls) -> Parsed<()> {
        self.enum_definition(decl)?;
        self.variables_of_new_type(decl, decls)
    }

    fn enum_definition(&mut self, decl: &mut Decl) -> Parsed<()> {
        let is_class = self.eat_word(Word::Class);
        if matches!(self.token.kind, Kind::OpenBrace | Kind::Colon) {
            let names = &mut self.session().names;
            let unscoped = Attribute::implied(names, AttributeKind::UnscopedEnum, decl.name.span);
            decl.modifiers.attributes.push(unscoped);
        }
        self.type_name(decl)?;
        let bases = self.bases(decl)?;
        self.expect(Kind::OpenBrace)?;
        let mut cases = Vec::new();
        let mut goes_on = !self.eat(Kind::CloseBrace);
        while goes_on {
            let (mut case, start) = (self.blank(), self.at);
            while self.token.is(Kind::OpenBracket) {
                self.attributes(&mut case.modifiers.attributes)?;
            }
            case.doc = self.doc_before(start);
            case.name = self.name()?;
            case.kind = DeclKind::EnumCase(self.initializer()?);
            case.doc = case.doc.or_else(|| self.doc_after());
            if self.token.is(Kind::Comma) && case.doc.is_none() {
                case.doc = self.doc(self.at + 1, self.at + 1, Subject::Previous);
            }
            goes_on = self.list_continues(Kind::CloseBrace)?;
            cases.push(Rc::new(case));
        }
        decl.kind = DeclKind::Enum { bases, cases, is_class };
        Ok(())
    }

    fn typedef(&mut self, decl: &mut Decl, decls: &mut Decls) -> Parsed<()> {
        let target = if matches!(self.token.word, Word::Struct | Word::Enum) {
            let (mut ty, is_struct) = (self.blank(), self.token.is_word(Word::Struct));
            self.advance();
            if is_struct {
                self.struct_definition(&mut ty)
            } else {
                self.enum_definition(&mut ty)
            }?;
            ty.modifiers.keywords = decl.modifiers.keywords.clone();
            let name = ty.name;
            self.add(ty, decls);
            // `typedef struct S {…} S;` needs no alias.
            if self.token.text == name.name && self.peek(1).is(Kind::Semicolon) {
                self.move_to(self.at + 2);
                return Ok(());
            }
            Expr { kind: ExprKind::Name(name.name), span: name.span }
        } else {
            self.ty()?
        };
        loop {
            decl.name = self.name()?;
            decl.kind =
                DeclKind::Alias { target: self.array_suffixes(target.clone())?, bases: Vec::new() };
            if !self.eat(Kind::Comma) {
                // As in slangc, the `;` is optional.
                let ends = self.token.has(Token::STARTS_LINE) && !self.token.is(Kind::Semicolon);
                return if ends { Ok(()) } else { self.expect_semicolon() };
            }
            self.add(decl.clone(), decls);
        }
    }

    /// An import concerns the whole module wherever it stands, so those in a namespace go to `outer`.
    fn namespace(&mut self, decl: &mut Decl, outer: &mut Decls) -> Parsed<()> {
        decl.name = self.name()?;
        let members = if self.eat(Kind::Dot) || self.eat(Kind::Scope) {
            let mut inner = Decl { modifiers: decl.modifiers.clone(), ..self.blank() };
            self.nested(|parser| parser.namespace(&mut inner, outer))?;
            vec![Rc::new(inner)]
        } else {
            // What a namespace declares stays known, since `using` may bring it in.
            self.expect(Kind::OpenBrace)?;
            let mut members = self.declarations();
            outer.extend(
                members.extract_if(.., |member| matches!(member.kind, DeclKind::Import(_))),
            );
            self.expect(Kind::CloseBrace)?;
            members
        };
        decl.kind = DeclKind::Namespace(members);
        Ok(())
    }

    /// The span of the declaration's name covers the path. For `module` and `implementing`, the name is its end.
    fn module_reference(&mut self, word: Word, decl: &mut Decl) -> Parsed<()> {
        let start = self.token.span;
        let path = match self.token.kind {
            Kind::Semicolon => ModulePath::Quoted(Name::EMPTY),
            Kind::String => {
                let text = self.scope.session().names.shared(self.token.text);
                self.advance();
                ModulePath::Quoted(self.session().names.intern(text.trim_matches('"')))
            }
            _ => {
                let mut parts = vec![self.name()?.name];
                while self.eat(Kind::Dot) {
                    parts.push(self.name()?.name);
                }
                ModulePath::Dotted(parts)
            }
        };
        decl.name.span = self.span_from(start);
        decl.kind = match (word, path) {
            (Word::Import, path) => DeclKind::Import(path),
            (Word::Include, path) => DeclKind::Include(path),
            (_, path) => {
                decl.name.name = match path {
                    ModulePath::Quoted(name) => name,
                    ModulePath::Dotted(parts) => parts[parts.len() - 1],
                };
                if matches!(word, Word::Module) { DeclKind::Module } else { DeclKind::Implementing }
            }
        };
        self.expect_semicolon()
    }

    /// The `import glsl;` that a `#version` line stands for.
    pub(super) fn glsl_import(&mut self, span: Span) -> Rc<Decl> {
        let path = ModulePath::Dotted(vec![self.session().names.intern("glsl")]);
        let name = Ident { name: Name::EMPTY, span };
        Rc::new(Decl { name, kind: DeclKind::Import(path), ..self.blank() })
    }
}

/// A variable whose value is half-typed keeps its type, for the sake of the code that uses it.
fn has_broken_initializer(decl: &Decl) -> bool {
    let DeclKind::Variable(Variable { init: Some(init), .. }) = &decl.kind else { return false };
    matches!(init.kind, ExprKind::Error)
}
