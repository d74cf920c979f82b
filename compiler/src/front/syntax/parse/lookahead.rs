//! Choosing between forms that start alike: a declaration or an expression, a cast or parentheses,
//! generic arguments or a comparison.

use super::Parser;
use crate::base::session::Session;
use crate::base::{Map, Name, Scalar, limits};
use crate::front::syntax::Scope;
use crate::front::syntax::token::{Kind, Token, Word};

#[derive(Clone, Copy)]
pub(super) struct Meaning {
    pub is_type: bool,
    pub is_generic: bool,
}

impl Meaning {
    pub const VALUE: Meaning = Meaning { is_type: false, is_generic: false };
}

/// The names that the text being parsed has declared, in nested scopes.
#[derive(Default)]
pub(super) struct Declared {
    meanings: Map<Name, Option<Meaning>>,
    shadowed: Vec<(Name, Option<Meaning>)>,
}

impl Declared {
    pub fn insert(&mut self, name: Name, meaning: Meaning) {
        self.shadowed.push((name, self.meanings.insert(name, Some(meaning)).flatten()));
    }

    fn get(&self, name: Name) -> Option<Meaning> {
        *self.meanings.get(&name)?
    }

    /// A mark for [`Self::leave`].
    pub fn enter(&self) -> usize {
        self.shadowed.len()
    }

    pub fn leave(&mut self, mark: usize) {
        while self.shadowed.len() > mark
            && let Some((name, meaning)) = self.shadowed.pop()
        {
            self.meanings.insert(name, meaning);
        }
    }
}

/// What is known of names before any are checked: only the built-in numeric types.
pub(super) struct FileScope<'a> {
    pub session: &'a mut Session,
}

impl Scope for FileScope<'_> {
    fn session(&mut self) -> &mut Session {
        self.session
    }

    fn is_type(&mut self, name: Name) -> bool {
        let text = &self.session.names[name];
        let stem = text.trim_end_matches(['1', '2', '3', '4', 'x']);
        Scalar::ALL.iter().any(|scalar| scalar.name() == stem)
            || matches!(stem, "int32_t" | "uint32_t" | "float16_t" | "float32_t" | "float64_t")
            || matches!(text, "vector" | "matrix")
    }

    fn is_value(&mut self, _: Name) -> bool {
        false
    }

    fn is_generic(&mut self, _: Name) -> bool {
        false
    }

    fn may_be_member_type(&mut self, _: Name) -> bool {
        false
    }

    fn may_be_generic_member(&mut self, _: Name) -> bool {
        true
    }
}

impl Parser<'_> {
    pub(super) fn is_type(&mut self, name: Name) -> bool {
        match self.declared.get(name) {
            Some(meaning) => meaning.is_type,
            None => self.scope.is_type(name),
        }
    }

    pub(super) fn is_value(&mut self, name: Name) -> bool {
        match self.declared.get(name) {
            Some(meaning) => !meaning.is_type,
            None => self.scope.is_value(name),
        }
    }

    /// The index after the `>` that could match the `<` at `at`.
    fn angle_end(&self, mut at: usize) -> Option<usize> {
        let (horizon, mut angles, mut groups) = (at + limits::LOOKAHEAD, 0, 0);
        while at < horizon {
            match self.tokens[at].kind {
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::End => break,
                Kind::OpenParen | Kind::OpenBracket => groups += 1,
                Kind::CloseParen | Kind::CloseBracket if groups == 0 => break,
                Kind::CloseParen | Kind::CloseBracket => groups -= 1,
                _ if groups > 0 => {}
                Kind::Equal => break,
                Kind::Less => angles += 1,
                Kind::Greater if angles == 1 => return Some(at + 1),
                Kind::Greater => angles -= 1,
                _ => {}
            }
            at += 1;
        }
        None
    }

    /// The index after the bracket or parenthesis that closes the one at `at`.
    pub(super) fn group_end(&self, mut at: usize) -> Option<usize> {
        let (horizon, mut groups) = (at + limits::LOOKAHEAD, 0);
        while at < horizon {
            match self.tokens[at].kind {
                Kind::Semicolon | Kind::End => break,
                Kind::OpenParen | Kind::OpenBracket => groups += 1,
                Kind::CloseParen | Kind::CloseBracket if groups == 1 => return Some(at + 1),
                Kind::CloseParen | Kind::CloseBracket => groups -= 1,
                _ => {}
            }
            at += 1;
        }
        None
    }

    /// If the tokens at `at` have the shape of a type: the index of its last name, and its end.
    pub(super) fn type_shape(&self, mut at: usize) -> Option<(usize, usize)> {
        at += self.token_at(at).is(Kind::Scope) as usize;
        let mut last;
        loop {
            if !self.token_at(at).is(Kind::Name) {
                return None;
            }
            last = at;
            at += 1;
            if self.tokens[at].is(Kind::Less) {
                at = self.angle_end(at)?;
            } else if self.tokens[last].is_word(Word::PackPart)
                && self.tokens[at].is(Kind::OpenParen)
            {
                at = self.group_end(at)?;
            }
            if !matches!(self.tokens[at].kind, Kind::Dot | Kind::Scope) {
                break;
            }
            at += 1;
        }
        while self.tokens[at].is(Kind::OpenBracket) {
            at = self.group_end(at)?;
        }
        Some((last, at))
    }

    /// Whether the path from token `first` to token `last` names a type.
    fn is_type_path(&mut self, first: usize, last: usize) -> bool {
        let (head, name) = (self.tokens[first].text, self.tokens[last].text);
        if last - first < 2 {
            return self.is_type(name);
        }
        let is_variable = self.declared.get(head).is_some_and(|meaning| !meaning.is_type);
        !is_variable && self.scope.may_be_member_type(name)
    }

    /// Whether a type and then a name stand at `at`.
    pub(super) fn is_typed_name(&mut self, at: usize) -> bool {
        let Some((last, end)) = self.type_shape(at) else { return false };
        let (next, after) = (&self.tokens[end], self.token_at(end + 1));
        match next.kind {
            Kind::Name if matches!(next.word, Word::Is | Word::As) => !after.is(Kind::Name),
            Kind::Name => {
                !self.tokens[end - 1].is(Kind::Greater)
                    || self.declared.get(self.tokens[at].text).is_none_or(|head| head.is_type)
            }
            Kind::Star => self.is_type_path(at, last),
            Kind::Amp => after.is(Kind::Name) && self.is_type_path(at, last),
            _ => false,
        }
    }

    /// Whether the `<` at the cursor, after a name or a member, starts generic arguments.
    pub(super) fn starts_generic_args(&mut self, name: Name, is_member: bool) -> bool {
        use Kind::*;
        let Some(end) = self.angle_end(self.at) else { return false };
        let follower = &self.tokens[end];
        let is_touching = self.tokens[end - 1].has(Token::JOINT);
        let may_follow = match follower.kind {
            Greater | Equal if is_touching => self.in_generic_args,
            OpenParen | CloseParen | OpenBracket | CloseBracket | OpenBrace | CloseBrace | End => {
                true
            }
            Dot | Scope | Comma | Semicolon | Colon | Question | Greater | EqualEqual
            | BangEqual => true,
            _ => self.in_generic_args || matches!(follower.word, Word::Is | Word::As | Word::Where),
        };
        let is_call = follower.is(OpenParen)
            && (self.token_at(end + 1).is(CloseParen)
                || self.damage().to_declarations
                    && self.damage().names.contains(&name)
                    && !self.is_declared_here(name));
        if is_call || self.in_generic_args && may_follow {
            return true;
        }
        let is_generic = match (is_member, self.declared.get(name)) {
            (true, _) => may_follow && self.scope.may_be_generic_member(name),
            (false, Some(meaning)) => meaning.is_generic,
            (false, None) if self.knows_names => self.scope.is_generic(name),
            (false, None) => may_follow,
        };
        // No comparison has a type as its operand, so this name is most likely misspelled.
        let (first, second) = (self.peek(1), self.peek(2));
        is_generic
            || first.is(Name) && matches!(second.kind, Greater | Comma) && self.is_type(first.text)
    }

    /// Whether nothing but `*` lies between the cursor and the end of a generic argument.
    pub(super) fn ends_pointer_argument(&self) -> bool {
        let mut end = self.at;
        while self.tokens[end].is(Kind::Star) {
            end += 1;
        }
        matches!(self.tokens[end].kind, Kind::Greater | Kind::Comma)
    }

    /// Whether the `(` at the cursor, where an operand starts, is that of a cast.
    pub(super) fn starts_cast(&mut self) -> bool {
        use Kind::*;
        let start = self.at + 1 + super::modifier::type_keyword(self.peek(1)).is_some() as usize;
        let Some((last, mut end)) = self.type_shape(start) else { return false };
        while self.tokens[end].is(Star) {
            end += 1;
        }
        if !self.tokens[end].is(CloseParen) {
            return false;
        }
        let operand = &self.tokens[end + 1];
        match operand.kind {
            Name => {
                !matches!(operand.word, Word::Is | Word::As | Word::Where)
                    && !operand.word.starts_statement()
            }
            Number | String | Character | Bang | Tilde | Scope => true,
            OpenBrace if !self.knows_names => true,
            OpenParen | OpenBrace | Plus | Minus | PlusPlus | MinusMinus | Star | Amp => {
                self.is_type_path(start, last)
            }
            _ => false,
        }
    }

    /// Whether the `(` at the cursor, where an operand starts, is that of a lambda's parameters.
    pub(super) fn starts_lambda(&self) -> bool {
        matches!(self.peek(1).kind, Kind::Name | Kind::CloseParen)
            && self.group_end(self.at).is_some_and(|end| self.tokens[end].is(Kind::FatArrow))
    }

    /// Whether the word at the cursor is a prefix such as `each`, and not a variable of that name.
    pub(super) fn is_prefix_word(&self) -> bool {
        use Kind::*;
        self.declared.get(self.token.text).is_none()
            && matches!(self.peek(1).kind, Name | OpenParen | Number | Scope | Bang | Tilde)
    }

    pub(super) fn is_declared_here(&self, name: Name) -> bool {
        self.declared.get(name).is_some()
    }
}
