//! What stands around a declaration: keywords, attributes and semantics.

use super::{Parsed, Parser};
use crate::base::RegisterClass;
use crate::base::Scalar;
use crate::base::diagnostic::Code;
use crate::front::syntax::ast::{
    Attribute, Expr, ExprKind, Ident, Keyword, Modifiers, Register, StageKeyword,
};
use crate::front::syntax::token::{Kind, Token, Word};

/// The keywords that can also be part of a type or an expression.
pub(super) fn type_keyword(token: &Token) -> Option<Keyword> {
    match token.word {
        Word::RowMajor | Word::ColumnMajor | Word::Unorm | Word::Snorm | Word::NoDiff => {
            keyword(token)
        }
        _ => None,
    }
}

/// Leaves out the keywords of stages, which only their text tells apart.
fn keyword(token: &Token) -> Option<Keyword> {
    Some(match token.word {
        Word::Static => Keyword::Static,
        Word::Const => Keyword::Const,
        Word::Constexpr => Keyword::Constexpr,
        Word::Uniform => Keyword::Uniform,
        Word::Groupshared => Keyword::Groupshared,
        Word::In => Keyword::In,
        Word::Out => Keyword::Out,
        Word::InOut => Keyword::InOut,
        Word::Ref => Keyword::Ref,
        Word::ConstRef => Keyword::ConstRef,
        Word::Public => Keyword::Public,
        Word::Internal => Keyword::Internal,
        Word::Private => Keyword::Private,
        Word::Extern => Keyword::Extern,
        Word::Export => Keyword::Export,
        Word::Exported => Keyword::Exported,
        Word::Inline => Keyword::Inline,
        Word::Override => Keyword::Override,
        Word::Dyn => Keyword::Dyn,
        Word::RowMajor => Keyword::RowMajor,
        Word::ColumnMajor => Keyword::ColumnMajor,
        Word::Unorm => Keyword::Unorm,
        Word::Snorm => Keyword::Snorm,
        Word::Precise => Keyword::Precise,
        Word::Volatile => Keyword::Volatile,
        Word::Coherent => Keyword::Coherent,
        Word::NoDiff => Keyword::NoDiff,
        Word::NoInterpolation => Keyword::NoInterpolation,
        Word::NoPerspective => Keyword::NoPerspective,
        Word::Linear => Keyword::Linear,
        Word::Centroid => Keyword::Centroid,
        Word::Sample => Keyword::Sample,
        Word::Prefix => Keyword::Prefix,
        Word::Postfix => Keyword::Postfix,

        _ => return None,
    })
}

impl Parser<'_> {
    /// Whether the word at the cursor is a keyword here, and not the name of a type or variable.
    pub(super) fn at_keyword(&mut self) -> bool {
        let next = self.peek(1);
        match self.token.word {
            Word::Other => false,
            Word::Static | Word::Const => true,
            Word::Stage | Word::Hint | Word::Sample | Word::Linear | Word::Centroid => {
                self.is_typed_name(self.at + 1)
            }
            Word::Public
            | Word::Internal
            | Word::Private
            | Word::Extern
            | Word::Export
            | Word::Inline
                if next.is(Kind::OpenBracket) =>
            {
                !self.is_declared_here(self.token.text)
            }
            _ => matches!(next.kind, Kind::Name | Kind::Scope) && keyword(&self.token).is_some(),
        }
    }

    /// Adds what stands before a declaration.
    pub(super) fn modifiers(&mut self, modifiers: &mut Modifiers) -> Parsed<()> {
        loop {
            let token = self.token;
            match token.word {
                _ if token.is(Kind::OpenBracket) => {
                    let start = self.at;
                    if self.attributes(&mut modifiers.attributes).is_err() {
                        self.recover_attribute(start)?;
                    }
                }
                Word::Other => return Ok(()),
                Word::Layout if self.peek(1).is(Kind::OpenParen) => {
                    self.layout(&mut modifiers.attributes)?
                }
                Word::Conversion => modifiers.attributes.push(self.attribute()?),
                Word::TargetIntrinsic => modifiers.attributes.push(self.target_intrinsic()?),
                Word::TargetRequirement if self.peek(1).is(Kind::OpenParen) => {
                    self.target_intrinsic()?;
                }
                Word::SpecializedForTarget => self.specialized_for_target(modifiers)?,
                Word::TargetModifier => {
                    let name = token.describe(&self.session().names);
                    let message =
                        format!("{name} is not supported; give the function a body in Slang");
                    return self.fail(Code::Unsupported, token.span, message);
                }
                _ if self.at_keyword() => self.keyword(modifiers),
                _ => return Ok(()),
            }
        }
    }

    /// Adds the keyword at the cursor. A hint such as `restrict` changes no result, and is dropped.
    pub(super) fn keyword(&mut self, modifiers: &mut Modifiers) {
        let token = self.token;
        let keyword = match token.word {
            Word::Stage => {
                StageKeyword::named(&self.session().names[token.text]).map(Keyword::Stage)
            }
            _ => keyword(&token),
        };
        let span = self.advance();
        let opposite = match keyword {
            Some(Keyword::In) => Keyword::Out,
            Some(Keyword::Out) => Keyword::In,
            _ => return modifiers.keywords.extend(keyword.map(|keyword| (keyword, span))),
        };
        match modifiers.keywords.iter_mut().find(|(written, _)| *written == opposite) {
            Some((written, place)) => (*written, *place) = (Keyword::InOut, place.to(span)),
            None => modifiers.keywords.extend(keyword.map(|keyword| (keyword, span))),
        }
    }

    /// One `[…]` or `[[…]]`. The commas between its attributes are optional.
    pub(super) fn attributes(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<()> {
        self.advance();
        let is_double = self.eat(Kind::OpenBracket);
        loop {
            attributes.push(self.attribute()?);
            if !self.at_next_attribute() && !self.list_continues(Kind::CloseBracket)? {
                return if is_double { self.expect(Kind::CloseBracket) } else { Ok(()) };
            }
        }
    }

    /// Whether another attribute stands here, and not a declaration after a missing `]`.
    fn at_next_attribute(&self) -> bool {
        self.token.is(Kind::Name)
            && matches!(
                self.peek(1).kind,
                Kind::OpenParen | Kind::Scope | Kind::Comma | Kind::CloseBracket
            )
            && !self.token.word.starts_statement()
    }

    fn attribute(&mut self) -> Parsed<Attribute> {
        let name = self.attribute_name()?;
        let args = match self.token.kind {
            Kind::OpenParen => self.arguments(Kind::CloseParen)?,
            _ => Vec::new(),
        };
        Ok(Attribute::new(&self.session().names, name, args))
    }

    fn attribute_name(&mut self) -> Parsed<Ident> {
        self.eat(Kind::Scope);
        let first = self.name()?;
        if !self.token.is(Kind::Scope) {
            return Ok(first);
        }
        let mut text = self.session().names[first.name].to_owned();
        while self.eat(Kind::Scope) {
            let part = self.name()?;
            text.push('_');
            text += &self.session().names[part.name];
        }
        Ok(Ident { name: self.session().names.intern(&text), span: self.span_from(first.span) })
    }

    /// GLSL's `layout(…)`, as the attributes that mean the same.
    fn layout(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<()> {
        let span = self.advance();
        self.advance();
        let (mut binding, mut set) = (None, None);
        let mut add = |parser: &mut Self, name: &str, span, args| {
            let name = Ident { name: parser.session().names.intern(name), span };
            attributes.push(Attribute::new(&parser.session().names, name, args));
        };
        loop {
            let key = self.name()?;
            let value = if self.eat(Kind::Equal) { Some(self.argument()?) } else { None };
            let text = self.session().names.shared(key.name);
            match (&*text, value) {
                ("binding", Some(value)) => binding = Some(value),
                ("set", Some(value)) => set = Some(value),
                ("location" | "index" | "constant_id" | "offset", Some(value)) => {
                    add(self, &format!("vk_{text}"), key.span, vec![value]);
                }
                ("push_constant", None) => add(self, "vk_push_constant", key.span, Vec::new()),
                (format, None)
                    if format.starts_with('r') && format.contains(['1', '3', '6', '8']) =>
                {
                    let format = Expr { kind: ExprKind::String(key.name), span: key.span };
                    add(self, "format", key.span, vec![format]);
                }
                _ => self.report(
                    Code::Unsupported,
                    key.span,
                    format!("`layout({text})` is not supported"),
                ),
            }
            if !self.list_continues(Kind::CloseParen)? {
                break;
            }
        }
        if binding.is_some() || set.is_some() {
            let zero = || Expr { kind: ExprKind::Integer(0, Scalar::I32), span };
            add(
                self,
                "vk_binding",
                span,
                vec![binding.unwrap_or_else(zero), set.unwrap_or_else(zero)],
            );
        }
        Ok(())
    }

    /// Each `: …` after a declared name. Returns the width, if it is a bit field.
    pub(super) fn semantics(&mut self, modifiers: &mut Modifiers) -> Parsed<Option<Expr>> {
        let mut bit_width = None;
        while self.eat(Kind::Colon) {
            let (start, is_payload_access) = (self.token.span, self.at_payload_access());
            match self.token.word {
                _ if self.token.is(Kind::Number) => {
                    bit_width = Some(Expr { kind: self.number(false), span: start });
                }
                Word::Register => modifiers.register = Some(self.register()?),
                Word::PackOffset => {
                    modifiers.pack_offset = Some((self.pack_offset()?, self.span_from(start)))
                }
                // The stages that access a field of a ray's payload are only a hint.
                _ if is_payload_access => {
                    self.advance();
                    self.arguments(Kind::CloseParen)?;
                }
                _ if self.token.is(Kind::Name) => modifiers.semantic = Some(self.name()?),
                _ => return self.expected("a semantic"),
            }
            self.skip_annotations();
        }
        Ok(bit_width)
    }

    /// Passes the `<string UIName = "x";>` of Direct3D's effect files, which is for tools alone.
    fn skip_annotations(&mut self) {
        if !self.token.is(Kind::Less) {
            return;
        }
        while !matches!(self.token.kind, Kind::Greater | Kind::End) {
            if self.token.is(Kind::OpenBrace) {
                self.skip_braces();
            } else {
                self.advance();
            }
        }
        self.eat(Kind::Greater);
    }

    /// `read(…)` or `write(…)`
    fn at_payload_access(&mut self) -> bool {
        self.peek(1).is(Kind::OpenParen)
            && matches!(&self.scope.session().names[self.token.text], "read" | "write")
    }

    /// A name such as `t3` that has one of the prefixes: the prefix and the number.
    fn numbered(&mut self, prefixes: &[&'static str], wanted: &str) -> Parsed<(&'static str, u32)> {
        let text = self.scope.session().names[self.token.text].to_ascii_lowercase();
        let found = prefixes
            .iter()
            .find_map(|&prefix| Some((prefix, text.strip_prefix(prefix)?.parse().ok()?)));
        let Some(found) = found else { return self.expected(wanted) };
        self.advance();
        Ok(found)
    }

    fn register(&mut self) -> Parsed<Register> {
        let start = self.advance();
        self.expect(Kind::OpenParen)?;
        let classes = ["space", "b", "t", "u", "s", "c"];
        let (class, index, mut space) = match self.numbered(&classes, "a register such as `t0`")? {
            ("space", space) => (RegisterClass::ConstantBuffer, 0, space),
            (letter, index) => {
                let class = letter.chars().next().and_then(RegisterClass::from_letter);
                (class.expect("the other prefixes are the letters of classes"), index, 0)
            }
        };
        if self.eat(Kind::Comma) {
            (_, space) = self.numbered(&["space"], "a space such as `space1`")?;
        }
        self.expect(Kind::CloseParen)?;
        Ok(Register { class, index, space, span: self.span_from(start) })
    }

    fn pack_offset(&mut self) -> Parsed<u32> {
        let start = self.advance();
        self.expect(Kind::OpenParen)?;
        let (_, register) = self.numbered(&["c"], "a register such as `c0`")?;
        let mut lane = 0;
        if self.eat(Kind::Dot) {
            lane = match &self.scope.session().names[self.token.text] {
                "x" | "r" => 0,
                "y" | "g" => 1,
                "z" | "b" => 2,
                "w" | "a" => 3,
                _ => return self.expected("`x`, `y`, `z` or `w`"),
            };
            self.advance();
        }
        self.expect(Kind::CloseParen)?;
        match register.checked_mul(16) {
            Some(offset) => Ok(offset + 4 * lane),
            None => {
                self.fail(Code::LimitExceeded, self.span_from(start), "this offset is too large")
            }
        }
    }
}
