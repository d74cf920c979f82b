//! In each of these modules `A` is 1, if every directive ends where its line does.

inslang::shader! {
    pub mod flag {
        #define FAST
        static const int A = 1;
    }

    pub mod flag_before_function {
        #define FAST
        int one() { return 1; }
        #ifdef FAST
        static const int A = one();
        #endif
    }

    pub mod flag_before_attribute {
        #define FAST
        [ForceInline] int one() { return 1; }
        static const int A = one();
    }

    pub mod brackets {
        #define MASK (1 << 4)
        static const int A = MASK / 16;
    }

    pub mod parameters {
        #define F(a) max(a, 0)
        static const int A = F(-1) + 1;
    }

    pub mod conditions {
        #if !defined(X) || defined(Y)
        #if defined X && X > 2
        #error not this
        #elif 2 != 3
        static const int A = 1;
        #else
        #endif
        #endif
    }

    pub mod language {
        #language slang 2026
        #pragma warning(disable : 30081)
        static const int A = 1;
    }

    pub mod numbers {
        #define LOW -1.5f
        #define HIGH 2.5e0
        #undef UNKNOWN
        static const int A = int(LOW + HIGH);
    }

    pub mod one_word {
        #define T int
        static const T A = 1;
    }

    pub mod in_a_body {
        int count() {
            int n = 0;
            #if 1
            ++n;
            #endif
            #define STEP 0
            n += STEP;
            return n;
        }
        static const int A = count();
    }
}

// These need their indentation.
inslang::shader! {
    pub mod aligned {
        #define ONE     1
        #define FIXED   static const
        #define V       vector<int, 2>
        #define SUM     (ONE)  +  0
        #define GET(v)  v.x
        FIXED int A = GET(V(SUM, 2));
    }

    pub mod statements {
        #define SWAP(a, b)   { int t = a; a = b; b = t; }
        #define DECLARE(n) int n = 1;
        #define LOG(x)
        int swapped() { DECLARE(x) int y = 0; SWAP(x, y) LOG(x) return y; }
        static const int A = swapped();
    }

    pub mod comments {
        #define FAST // A comment, which has no tokens.
        /// A doc comment.
        int one() { return 1; }
        #define SLOW

        int two()
        {
            return 2;
        }
        static const int A = two() - one();
    }

    pub mod comments_inside {
        #define W 2 /* a wide one */ * 3
        #define V W /* another one */ - 5
        #if 0 /* turned off */ || V == 1
        static const int A = V;
        #endif
        static const int LIST[] = {
        #if 1
            -1
        #endif
        };
    }

    pub mod in_an_expression {
        static const int A = 0
        #if 1
            + 1
        #endif
        ;
    }

    pub mod pasting {
        #define JOIN(a, b) a # # b
        #define TEXT(a) #a
        static const String name = TEXT(a+b);
        static const int JOIN(on, e) = 1;
        static const int A = one;
    }
}

pub fn main() {
    let all = [
        flag::A,
        flag_before_function::A,
        flag_before_attribute::A,
        brackets::A,
        parameters::A,
        conditions::A,
        language::A,
        numbers::A,
        one_word::A,
        in_a_body::A,
        aligned::A,
        statements::A,
        comments::A,
        comments_inside::A,
        -comments_inside::LIST[0],
        in_an_expression::A,
        pasting::A,
    ];
    assert_eq!(all, [1; 17]);
}
