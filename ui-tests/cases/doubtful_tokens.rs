// Nothing tells where the first repetition ends and the second begins.
macro_rules! two_runs {
    ([$($value:tt)*] $($code:tt)*) => {
        inslang::shader! {
            mod two_runs {
                #define VALUE $($value)*
                $($code)*
            }
        }
    };
}
two_runs!([1] static const int N = VALUE;);

// rustc forgets where a token came from once it is used twice.
macro_rules! reused {
    ($a:tt $b:tt) => {
        inslang::shader! {
            mod reused {
                int f(int x) { return $a x $b $a $b x; }
            }
        }
    };
}
reused!(++);

inslang::shader! {
    mod open_bracket {
        #define BEGIN {
        static const int N = 1;
        #define END }
    }
}

fn main() {}
