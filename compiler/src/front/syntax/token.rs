//! Tokens, and the words that the parser knows.
//!
//! The tests on a token are inlined and compare plain bytes, since they run at opt-level 0 in the
//! macro, where a derived `==` is a call.

use crate::base::source::Span;
use crate::base::{Handle, Name, Names};

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub word: Word,
    pub flags: u8,
    /// The spelling of a name or a literal.
    pub text: Name,
    /// For a token from the body of a macro, the place where the macro was used.
    pub span: Span,
}

impl Token {
    pub const STARTS_LINE: u8 = 1;
    pub const AFTER_SPACE: u8 = 2;
    /// On a `>` that touches a following `>` or `=`. The parser joins them, since `A<B<C>>` must not.
    pub const JOINT: u8 = 4;
    pub const AFTER_DOC: u8 = 8;
    /// The name of a macro in that macro's own expansion.
    pub const UNEXPANDABLE: u8 = 16;

    pub fn new(kind: Kind, text: Name, span: Span) -> Token {
        Token { kind, word: Word::Other, flags: Token::AFTER_SPACE, text, span }
    }

    #[inline(always)]
    pub fn is(&self, kind: Kind) -> bool {
        self.kind as u8 == kind as u8
    }

    #[inline(always)]
    pub fn is_word(&self, word: Word) -> bool {
        self.word as u8 == word as u8
    }

    #[inline(always)]
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    pub fn spelling<'a>(&self, names: &'a Names) -> &'a str {
        self.kind.symbol().unwrap_or(&names[self.text])
    }

    /// The token as a message names it, after "found".
    pub fn describe(&self, names: &Names) -> String {
        match self.kind {
            Kind::End => "the end of the text".to_owned(),
            Kind::String => "a string".to_owned(),
            _ => format!("`{:.60}`", self.spelling(names)),
        }
    }
}

macro_rules! kinds {
    ($($variant:ident $symbol:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Kind {
            Name,
            Number,
            String,
            Character,
            /// Text that is no token. The preprocessor reports it, unless it is skipped.
            Invalid,
            End,
            $($variant,)*
        }

        impl Kind {
            pub fn symbol(self) -> Option<&'static str> {
                match self { $(Self::$variant => Some($symbol),)* _ => None }
            }
        }
    };
}

kinds! {
    OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]" OpenBrace "{" CloseBrace "}"
    Comma "," Semicolon ";" Colon ":" Scope "::" Dot "." Ellipsis "..." Question "?"
    Arrow "->" FatArrow "=>" Hash "#" HashHash "##" Dollar "$"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Amp "&" Bar "|" Caret "^" ShiftLeft "<<"
    Tilde "~" Bang "!" AmpAmp "&&" BarBar "||" PlusPlus "++" MinusMinus "--"
    Less "<" LessEqual "<=" Greater ">" EqualEqual "==" BangEqual "!="
    Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
    AmpEqual "&=" BarEqual "|=" CaretEqual "^=" ShiftLeftEqual "<<="
}

macro_rules! words {
    ($($variant:ident $($text:literal)+)*) => {
        /// A name that means something to the parser. Most are ordinary names elsewhere.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Word { Other, $($variant,)* }

        const WORDS: &[(&str, Word)] = &[$($(($text, Word::$variant),)+)*];
    };
}

words! {
    Struct "struct" Class "class" Interface "interface" Extension "extension" "__extension"
    Enum "enum" Cbuffer "cbuffer" "tbuffer" Typedef "typedef" Typealias "typealias"
    AssociatedType "associatedtype" TypeParam "type_param" Namespace "namespace" Using "using"
    Module "module" Implementing "implementing" Import "import" "__import" Include "__include"
    Func "func" Let "let" Var "var" Init "__init" Subscript "__subscript" Property "property"
    Get "get" Set "set" RefAccessor "ref" Operator "operator" StaticAssert "static_assert"
    RequireCapability "__require_capability" "__requireCapability" Constraint "__constraint"
    Generic "__generic" Typename "typename" Where "where" Optional "optional" Implicit "implicit"
    NonEmpty "nonempty" Throws "throws"

    Static "static" Const "const" Constexpr "constexpr" Uniform "uniform" Groupshared "groupshared"
    In "in" Out "out" InOut "inout" Ref "__ref" ConstRef "__constref"
    Public "public" Internal "internal" Private "private" Extern "extern" Export "export"
    Exported "__exported" Inline "inline" Override "override" Dyn "dyn"
    RowMajor "row_major" ColumnMajor "column_major" Unorm "unorm" Snorm "snorm"
    Precise "precise" Volatile "volatile" Coherent "globallycoherent" "coherent" NoDiff "no_diff"
    NoInterpolation "nointerpolation" NoPerspective "noperspective" Linear "linear"
    Centroid "centroid" Sample "sample" Prefix "__prefix" Postfix "__postfix"
    Stage "point" "line" "triangle" "lineadj" "triangleadj" "vertices" "indices" "primitives"
        "payload" "pervertex"
    Hint "shared" "readonly" "writeonly" "restrict" "dynamic_uniform" "highp" "mediump" "lowp"
    Conversion "__implicit_conversion" Layout "layout" Register "register" PackOffset "packoffset"
    TargetIntrinsic "__target_intrinsic" "__intrinsic_op"
    TargetModifier "__magic_type" SpecializedForTarget "__specialized_for_target"
    TargetRequirement "__glsl_extension" "__glsl_version" "__spirv_version" "__cuda_sm_version"
        "__wgsl_extension"

    If "if" Else "else" For "for" While "while" Do "do" Switch "switch" Case "case"
    Default "default" Break "break" Continue "continue" Return "return" Discard "discard"
    Defer "defer" Throw "throw" Catch "catch" TargetSwitch "__target_switch"
    SpirvAssembly "spirv_asm" IntrinsicAssembly "__intrinsic_asm"

    True "true" False "false" None "none" Null "nullptr" Is "is" As "as" New "new" Try "try"
    Expand "expand" Each "each" SizeOf "sizeof" AlignOf "alignof" CountOf "countof"
    FunctionType "functype" Forward "fwd_diff" "__fwd_diff" Backward "bwd_diff" "__bwd_diff"
    Unsigned "unsigned" PackPart "__first" "__last" "__trimFirst" "__trimLast"
}

/// The spelling of each word.
pub(crate) fn keywords() -> impl Iterator<Item = &'static str> {
    WORDS.iter().map(|&(text, _)| text)
}

impl Word {
    /// Interns every word, and gives each name's number for [`Self::numbered`], by the name's index.
    pub fn table(names: &mut Names) -> Vec<u8> {
        let mut table = Vec::new();
        for (&(text, _), number) in WORDS.iter().zip(1..) {
            let index = names.intern(text).index();
            if index >= table.len() {
                table.resize(index + 1, 0);
            }
            table[index] = number;
        }
        table
    }

    /// Words count from 1, and 0 is for a name that is no word.
    #[inline(always)]
    pub fn numbered(number: u8) -> Self {
        if number == 0 {
            return Self::Other;
        }
        let (_, word) = WORDS[number as usize - 1];
        word
    }

    pub fn starts_statement(self) -> bool {
        use Word::*;
        matches!(self, If | Else | For | While | Do | Switch | Case | Break | Continue | Return)
    }

    /// Whether it can never be the name of a variable.
    pub fn is_reserved(self) -> bool {
        use Word::*;
        !matches!(self, Other)
            && (self.starts_statement()
                || matches!(self, Struct | Typedef | Static | Const | True | False))
    }
}
