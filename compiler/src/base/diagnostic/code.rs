//! The stable codes of errors and warnings.

macro_rules! codes {
    ($($variant:ident $text:literal)*) => {
        /// A kind of mistake. The text of a code never changes its meaning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code { $(#[doc = $text] $variant,)* }

        impl Code {
            pub(crate) const ALL: &[Code] = &[$(Self::$variant,)*];

            /// The code as diagnostics show it, such as `E0200`.
            pub fn text(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }
    };
}

codes! {
    // Any phase.
    Internal "E0001"
    Unsupported "E0002"
    LimitExceeded "E0003"

    // Lexing, preprocessing and parsing: E01xx.
    Syntax "E0100"
    InvalidLiteral "E0101"
    InvalidDirective "E0102"
    InvalidMacro "E0103"
    ErrorDirective "E0104"
    FileNotFound "E0105"
    Encoding "E0106"

    // Names and declarations: E02xx.
    UnknownName "E0200"
    UnknownMember "E0201"
    AmbiguousName "E0202"
    Redefinition "E0203"
    NotVisible "E0204"
    Cycle "E0205"
    InvalidDeclaration "E0206"
    InvalidModifier "E0207"
    InvalidAttribute "E0208"
    WrongKindOfName "E0209"
    NeedsInstance "E0210"
    ModuleNotFound "E0211"
    MissingDefinition "E0212"
    InvalidEntryPoint "E0213"
    InvalidModule "E0214"

    // Expressions and statements: E03xx.
    TypeMismatch "E0300"
    NoMatchingCall "E0301"
    AmbiguousCall "E0302"
    InvalidOperands "E0303"
    NotAssignable "E0304"
    NotConstant "E0305"
    InvalidInitializer "E0306"
    InvalidType "E0307"
    IndexOutOfRange "E0308"
    DivisionByZero "E0309"
    MisplacedJump "E0310"
    InvalidSwitch "E0311"
    UnhandledThrow "E0312"
    MissingReturn "E0313"
    Recursion "E0314"
    StaticAssertion "E0315"
    DiscardedResult "E0316"
    InvalidPrint "E0317"

    // Generics and interfaces: E04xx.
    GenericArguments "E0400"
    UnmetConstraint "E0401"
    MissingRequirement "E0402"
    InvalidBase "E0403"
    InvalidPack "E0404"
    InvalidDynamicType "E0405"
    UnboundTypeParam "E0406"
    NoConformingType "E0407"

    // Specialization and simplification: E05xx.
    CannotUnroll "E0500"

    // Layout, bindings and stages: E06xx.
    InvalidOffset "E0600"
    InvalidBufferContents "E0601"
    InvalidBinding "E0602"
    BindingConflict "E0603"
    UnsetResource "E0604"
    InvalidAtomic "E0605"
    InvalidSystemValue "E0606"
    InvalidVarying "E0607"
    WrongStage "E0608"
    InvalidTextureUse "E0609"
    InvalidSpecializationConstant "E0610"
    BitCastSize "E0611"

    // Differentiation: E07xx.
    NotDifferentiable "E0700"
    LostDerivative "E0701"
    UnboundedLoop "E0702"
    InvalidDerivative "E0703"

    // Reading SPIR-V: E09xx.
    InvalidSpirv "E0900"
    InvalidAssembly "E0901"

    // Warnings.
    LossyConversion "W0001"
    Unreachable "W0002"
    Uninitialized "W0003"
    UnknownAttribute "W0004"
    Deprecated "W0005"
    UnwrittenOut "W0006"
    IgnoredInitializer "W0007"
    UnspecializedEntryPoint "W0008"
    ErrorIfReached "W0009"
    NoEffect "W0010"
    DroppedOutput "W0600"
    MissingPosition "W0601"
    IgnoredMatrixOrder "W0602"
    NoForwardDerivative "W0700"
    DivergentBarrier "W0800"
    NotInWebGpu "W0801"
    FixedConstant "W0802"
    NeedsWgsl "W0803"
    WarningDirective "W0100"
    SuspiciousDirective "W0101"
    LiteralRange "W0102"
    EmptyStatement "W0103"
}

impl Code {
    pub(crate) fn from_text(text: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.text() == text)
    }

    /// The warning with this code, or with this number of slangc's.
    pub(crate) fn warning(text: &str) -> Option<Code> {
        Some(match text {
            "30081" => Code::LossyConversion,
            "41010" => Code::ErrorIfReached,
            "41000" => Code::Unreachable,
            "41015" | "41016" | "41017" | "41018" | "41019" | "41020" | "41021" => {
                Code::Uninitialized
            }
            "31000" => Code::UnknownAttribute,
            "31200" => Code::Deprecated,
            "15901" => Code::WarningDirective,
            "15205" | "15400" | "15601" => Code::SuspiciousDirective,
            "40009" | "40010" => Code::LiteralRange,
            "20101" => Code::EmptyStatement,
            _ => return Code::from_text(text).filter(|code| code.is_warning()),
        })
    }

    pub(crate) fn is_about_syntax(self) -> bool {
        self.text()[1..].starts_with("01")
    }

    pub(crate) fn is_warning(self) -> bool {
        self.text().starts_with('W')
    }
}
