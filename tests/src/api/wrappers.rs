//! `shader!` inside `macro_rules!`, where tokens of the macro's body mix with those of its call.

use super::outside::{Crate, errors};

/// Makes `$name::f`, with a body that is typed here.
macro_rules! steps {
    ($name:ident) => {
        inslang::shader! {
            mod $name {
                #define BUMP(x) ++x
                [HostCallable] int4 f() {
                    int up = 5, down = 5, sum = 0, last = 0;
                    ++up; --down; BUMP(up);
                    for (int i = 0; i < 4; i++) sum += i;
                    last = up++ - 1;
                    last += - -down + + +1;
                    if (down-->3 && sum++==6) last += 100;
                    return int4(up, down, sum, last);
                }
            }
        }
    };
}
steps!(steps);

#[test]
fn increments_stay_increments_and_signs_stay_signs() {
    assert_eq!(steps::f(), [8, 3, 7, 111]);
}

macro_rules! signs {
    ($sign:tt, $divide:tt, $($step:tt)*) => {
        inslang::shader! {
            mod signs {
                [HostCallable] int4 f(int b) {
                    int once = $sign -b, twice = $sign -b;
                    $($step)*;
                    return int4(once, twice, b, 8 $divide 2);
                }
            }
        }
    };
}
signs!(-, /, --b);

#[test]
fn tokens_never_join_across_a_variable() {
    assert_eq!(signs::f(3), [3, 3, 2, 4]);
}

macro_rules! expressions {
    ($($name:ident = $value:expr;)*) => {
        inslang::shader! {
            mod expressions {
                $([HostCallable] int $name(int a, int b) { return 100 - $value * 2; })*
            }
            #[define($($name = 100 - $value * 2),*)]
            mod options {
                [HostCallable] int f(int a, int b) { return shifts; }
            }
        }
    };
}
expressions! {
    shifts = 1 << 4 >> 2;
    comparisons = a < b && b > a;
    shifted_comparison = a << 1 > b;
    negative = -3;
    call = max(a, b);
}

#[test]
fn an_expression_keeps_its_precedence() {
    use expressions::*;
    let found = [shifts, comparisons, shifted_comparison, negative, call].map(|f| f(2, 3));
    assert_eq!((found, options::f(0, 0)), ([92, 98, 98, 106, 94], 92));
}

macro_rules! kinds {
    ($(#[$doc:meta])* $ty:ty, $path:path, $literal:literal, $block:block, $($statement:stmt),*) => {
        inslang::shader! {
            mod kinds {
                namespace maths { int twice(int x) { return 2 * x; } }
                struct Offset<let N : int> { static int get() { return N; } }
                $(#[$doc])*
                [HostCallable] int f() {
                    $ty offset;
                    int a = $path(offset.get()) - $literal;
                    if (a < 0) $block
                    $($statement;)*
                }
            }
        }
    };
}
kinds!(
    /// Uses a fragment of each kind.
    Offset<-4>, maths::twice, -1, { a = -a; }, let b = a + 1, a *= 10, return a + b
);

#[test]
fn types_paths_literals_blocks_and_statements_fit_in() {
    assert_eq!(kinds::f(), 78);
}

macro_rules! directives {
    ($word:ident, $tree:tt, $sum:expr, $operator:tt, [$($key:ident $value:tt)*], $($term:tt)*) => {
        inslang::shader! {
            mod directives {
                #define $word(x) ((x) + $tree)
                #define TREE $tree // A comment.
                #define SUM $sum
                #define SHIFT $operator
                $(#define $key $value)*
                #define TERMS $($term)*
                [HostCallable] int4 f() {
                    #if $tree > 2 && defined($word)
                    return int4($word(TREE), SUM * 2, A SHIFT B, TERMS);
                    #endif
                }
            }
        }
    };
}
macro_rules! outer {
    ($sum:expr, $($rest:tt)*) => { directives!(ADD, 3, $sum, <<, [A 5 B 2], 1 + $($rest)*); };
}
outer!(1 + 2, 20 + 300);

#[test]
fn directives_take_variables_through_nested_wrappers() {
    assert_eq!(directives::f(), [6, 6, 20, 321]);
}

macro_rules! body {
    ($name:ident, $($body:tt)*) => {
        inslang::shader! {
            mod $name {
                [HostCallable] float f() {
                    float a = 1;
                    #define TEN 10
                    $($body)*
                    return a;
                }
            }
        }
    };
}
body!(
    in_arguments,
    #define TWICE(x) 2 * x
    a += TWICE(TEN);
    #undef TEN
);
body!(numbers, a = 1.e-1 * 10.f + .5 + 0x1p-2 + 2..xxx.y + min(1#INF, 0x1.p3););

#[test]
fn a_call_can_hold_directives_and_numbers() {
    assert_eq!((in_arguments::f(), numbers::f()), (21.0, 11.75));
}

inslang::shader! {
    mod layout {
        #define HASH(x) getStringHash(#x)
        #define HERE __LINE__
        [HostCallable] bool spells() { return HASH(a.b+ c) == getStringHash("a.b+ c"); }
        [HostCallable] int line() { return 0 +
            HERE; }
    }
}
const LINE_AFTER: u32 = line!();

#[test]
fn preprocessor_macros_see_spaces_and_lines() {
    assert_eq!((layout::spells(), layout::line() as u32), (true, LINE_AFTER - 3));
}

/// Its directive is on line 3.
const WRAPPER: &str =
    "#[macro_export] macro_rules! NAME { ($name:ident, $step:tt, $($body:tt)*) => {
    gpu::shader! { mod $name { [HostCallable] int f() { int a = 1; ++a;
    #define STEP $step
    $($body)*
    return a; } } } } }";

#[test]
fn a_wrapper_can_come_from_another_file_or_crate() {
    let user = Crate::new("wrappers");
    let head = |name| format!("[package]\nname = '{name}'\nedition = '2021'\n");
    user.write("Cargo.toml", &(head("app") + "[workspace]\n[dependencies]\nfar.path = 'far'"));
    user.write("far/Cargo.toml", &head("far"));
    user.write("far/src/lib.rs", &WRAPPER.replace("NAME", "far"));
    user.write("src/near.rs", &WRAPPER.replace("NAME", "near").replace('\n', "\r\n"));
    user.write(
        "src/main.rs",
        "#[macro_use] mod near;

        near!(a, 10, a += STEP;); far::far!(b, 20, a += STEP;);
        fn main() { print!(\"{} {}\", a::f(), b::f()) }",
    );
    let output = user.cargo().args(["run", "--offline"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "12 22", "{}", errors(&output));
}
