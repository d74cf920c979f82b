//! Random programs, made together with what they compute.
//!
//! Every function has the same variables, and each of their numbers has a slot in a [`Frame`]. The
//! numbers are `uint`s or `float`s, held as `f64`.

use std::ops::Range;
use std::rc::Rc;

const TYPES: &str = "
struct Pair : IDifferentiable { T x; T y; }
struct Bag : IDifferentiable { T first; T items[3]; Pair pair; }
";
const PARAMS: &str = "uint k, T given, Bag copied, inout T lent, inout Pair lentPair";
const LOCALS: &str = "T a = given, b = lent; vector<T, 3> v = { a, b, 1 }; T list[4] = { b, 1, a, 0 }; \
    Pair pair = {}; Bag bag = copied;";

/// Each place's text, where `#` is an index, with its first slot and its length.
const PLACES: [(&str, usize, usize); 16] = [
    ("given", 0, 1),
    ("copied.first", 1, 1),
    ("copied.items[#]", 2, 3),
    ("copied.pair.y", 6, 1),
    ("lent", 7, 1),
    ("lentPair.x", 8, 1),
    ("lentPair.y", 9, 1),
    ("a", 10, 1),
    ("b", 11, 1),
    ("v[#]", 12, 3),
    ("list[#]", 15, 4),
    ("pair.x", 19, 1),
    ("pair.y", 20, 1),
    ("bag.first", 21, 1),
    ("bag.items[#]", 22, 3),
    ("bag.pair.x", 25, 1),
];
const PAIRS: [(&str, usize); 4] =
    [("copied.pair", 5), ("lentPair", 8), ("pair", 19), ("bag.pair", 25)];
const BAGS: [(&str, usize); 2] = [("copied", 1), ("bag", 21)];
/// The slots of the parameters after `k`, and of those that are `inout`.
pub const INPUTS: usize = 10;
pub const LENT: Range<usize> = 7..10;
/// `static uint state`, which makes reads depend on their moment.
const STATE: &str =
    "static uint state = 1;\nuint next() { state = state * 5 + 3; return state >> 2; }\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    Integers,
    /// The functions are differentiable, and their values stay near one.
    Floats,
}

pub struct Frame<'a> {
    slots: [f64; 27],
    k: u32,
    counters: Vec<u32>,
    state: &'a mut u32,
}

enum Flow {
    Next,
    /// Leaves or continues the loop at this depth.
    Break(usize),
    Continue(usize),
    LeaveSwitch,
    Return(f64),
}

/// Source text and its meaning.
struct Code<T>(String, Run<T>);
type Run<T> = Rc<dyn Fn(&mut Frame) -> T>;

fn code<T>(text: String, run: impl Fn(&mut Frame) -> T + 'static) -> Code<T> {
    Code(text, Rc::new(run))
}

pub struct Program {
    pub text: String,
    bodies: Vec<Run<Flow>>,
    numbers: Numbers,
    seed: u64,
    loops: usize,
    in_switch: bool,
}

fn call(
    body: &dyn Fn(&mut Frame) -> Flow,
    k: u32,
    inputs: &mut [f64; INPUTS],
    state: &mut u32,
) -> f64 {
    let (a, b) = (inputs[0], inputs[7]);
    let slots = [&inputs[..], &[a, b, a, b, 1.0, b, 1.0, a, 0.0, 0.0, 0.0], &inputs[1..7]].concat();
    let mut frame = Frame { slots: slots.try_into().unwrap(), k, counters: Vec::new(), state };
    let Flow::Return(result) = body(&mut frame) else { unreachable!("a body ends by returning") };
    inputs[LENT].copy_from_slice(&frame.slots[LENT]);
    result
}

impl Program {
    /// Declares `T`, `Pair`, `Bag` and the function `top`, which has [`PARAMS`] and gives a `T`.
    pub fn random(seed: u64, numbers: Numbers) -> Self {
        let (number, mark) = match numbers {
            Numbers::Integers => ("uint", ""),
            Numbers::Floats => ("float", "[Differentiable] "),
        };
        let types =
            if mark.is_empty() { TYPES.replace(" : IDifferentiable", "") } else { TYPES.into() };
        let text = format!("typealias T = {number};{types}{STATE}");
        let mut this = Self { text, bodies: Vec::new(), numbers, seed, loops: 0, in_switch: false };
        for name in ["f0", "f1", "top"] {
            let (Code(text, run), mut result) = (this.block(3), this.value(1));
            for _ in 0..5 {
                let more = this.value(0);
                result = this.combine(result, more, 0);
            }
            this.text += &format!(
                "{mark}T {name}({PARAMS})\n{{\n{LOCALS}\n{text}return {};\n}}\n",
                result.0
            );
            this.bodies.push(Rc::new(move |frame| match run(frame) {
                Flow::Next => Flow::Return(result.1(frame)),
                flow => flow,
            }));
        }
        this
    }

    /// Calls `top` as the first call of a thread.
    pub fn run(&self, k: u32, inputs: &mut [f64; INPUTS]) -> f64 {
        call(&*self.bodies[2], k, inputs, &mut 1)
    }

    /// SplitMix64.
    pub fn below(&mut self, limit: usize) -> usize {
        self.seed = self.seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.seed ^ self.seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) as usize % limit
    }

    fn index(&mut self, len: usize) -> Code<usize> {
        let offset = self.below(len);
        match self.below(4) {
            0 => code(format!("(k + {offset}) % {len}"), move |f| (f.k as usize + offset) % len),
            1 | 2 if self.loops > 0 => {
                let at = self.below(self.loops);
                code(format!("(i{at} + {offset}) % {len}"), move |f| {
                    (f.counters[at] as usize + offset) % len
                })
            }
            3 if self.numbers == Numbers::Integers => {
                let Code(text, run) = self.place();
                code(format!("{text} % {len}"), move |f| {
                    let slot = run(f);
                    f.slots[slot] as usize % len
                })
            }
            _ => code(offset.to_string(), move |_| offset),
        }
    }

    fn place(&mut self) -> Code<usize> {
        let (text, first, len) = PLACES[self.below(PLACES.len())];
        if len == 1 {
            return code(text.into(), move |_| first);
        }
        let Code(index, run) = self.index(len);
        code(text.replace('#', &index), move |frame| first + run(frame))
    }

    fn value(&mut self, depth: u32) -> Code<f64> {
        match self.below(if depth == 0 { 5 } else { 12 }) {
            0 => {
                let Code(text, run) = self.index(3);
                code(format!("T({text})"), move |frame| run(frame) as f64)
            }
            1..5 => {
                let Code(text, run) = self.place();
                code(text, move |frame| {
                    let slot = run(frame);
                    frame.slots[slot]
                })
            }
            5 => {
                let (test, a, b) = (self.condition(), self.value(depth - 1), self.value(depth - 1));
                let text = format!("({} ? {} : {})", test.0, a.0, b.0);
                code(text, move |f| if test.1(f) { a.1(f) } else { b.1(f) })
            }
            kind => {
                let (a, b) = (self.value(depth - 1), self.value(depth - 1));
                self.combine(a, b, kind % 3)
            }
        }
    }

    fn combine(&self, a: Code<f64>, b: Code<f64>, kind: usize) -> Code<f64> {
        let (pattern, apply): (_, fn(f64, f64) -> f64) = match (self.numbers, kind) {
            (Numbers::Integers, 0) => {
                ("(A * 31 + B)", |a, b| (a as u32).wrapping_mul(31).wrapping_add(b as u32) as f64)
            }
            (Numbers::Integers, 1) => ("(A ^ B >> 1)", |a, b| (a as u32 ^ b as u32 >> 1) as f64),
            (Numbers::Integers, _) => ("(A - B)", |a, b| (a as u32).wrapping_sub(b as u32) as f64),
            (Numbers::Floats, 0) => ("(A * 0.75 - B * 0.5)", |a, b| a * 0.75 - b * 0.5),
            (Numbers::Floats, 1) => ("atan(A * B)", |a, b| (a * b).atan()),
            (Numbers::Floats, _) => ("(A / (2 + sin(B)))", |a, b| a / (2.0 + b.sin())),
        };
        let (before, after) = pattern.split_once('B').unwrap();
        let text = format!("{}{}{after}", before.replace('A', &a.0), b.0);
        code(text, move |frame| apply(a.1(frame), b.1(frame)))
    }

    fn condition(&mut self) -> Code<bool> {
        match self.below(5) {
            0 => {
                let (a, b) = (self.condition(), self.condition());
                code(format!("(!({}) || {})", a.0, b.0), move |frame| !a.1(frame) || b.1(frame))
            }
            1 if self.numbers == Numbers::Floats => {
                let Code(text, run) = self.value(0);
                code(format!("{text} > 0.3217"), move |frame| run(frame) > 0.3217)
            }
            _ => {
                let Code(text, run) = self.index(3);
                code(format!("{text} != 1"), move |frame| run(frame) != 1)
            }
        }
    }

    fn block(&mut self, depth: u32) -> Code<Flow> {
        let statements: Vec<_> =
            (0..1 + depth as usize + self.below(2)).map(|_| self.statement(depth)).collect();
        code(statements.iter().map(|statement| statement.0.as_str()).collect(), move |frame| {
            let mut flows = statements.iter().map(|statement| statement.1(frame));
            flows.find(|flow| !matches!(flow, Flow::Next)).unwrap_or(Flow::Next)
        })
    }

    fn statement(&mut self, depth: u32) -> Code<Flow> {
        match self.below(if depth == 0 { 8 } else { 14 }) {
            0 if !self.bodies.is_empty() && self.loops < 2 => self.call(),
            1 => self.copy(),
            2 if depth < 3 => self.jump(),
            3 => {
                let Code(text, run) = self.place();
                code(format!("{text} = T(next() % 3);\n"), move |frame| {
                    *frame.state = frame.state.wrapping_mul(5).wrapping_add(3);
                    let slot = run(frame);
                    frame.slots[slot] = ((*frame.state >> 2) % 3) as f64;
                    Flow::Next
                })
            }
            8 | 9 => {
                let (test, a, b) = (self.condition(), self.block(depth - 1), self.block(0));
                let text = format!("if ({}) {{\n{}}} else {{\n{}}}\n", test.0, a.0, b.0);
                code(text, move |f| if test.1(f) { a.1(f) } else { b.1(f) })
            }
            10 => self.switch(depth - 1),
            11.. => self.repeat(depth - 1),
            _ => {
                let (place, value) = (self.place(), self.value(2));
                code(format!("{} = {};\n", place.0, value.0), move |frame| {
                    let (slot, value) = (place.1(frame), value.1(frame));
                    frame.slots[slot] = value;
                    Flow::Next
                })
            }
        }
    }

    fn copy(&mut self) -> Code<Flow> {
        let (kinds, len): (&[_], _) = if self.below(2) == 0 { (&PAIRS, 2) } else { (&BAGS, 6) };
        let (to, from) = (kinds[self.below(kinds.len())], kinds[self.below(kinds.len())]);
        code(format!("{} = {};\n", to.0, from.0), move |frame| {
            frame.slots.copy_within(from.1..from.1 + len, to.1);
            Flow::Next
        })
    }

    fn jump(&mut self) -> Code<Flow> {
        let (test, loops) = (self.condition(), self.loops);
        let jump = match self.below(5) {
            0 if self.in_switch => code("break".into(), |_| Flow::LeaveSwitch),
            0 | 1 if loops > 0 => code("continue".into(), move |_| Flow::Continue(loops - 1)),
            2 | 3 if loops > 0 => {
                let at = self.below(loops);
                code(format!("break loop{at}"), move |_| Flow::Break(at))
            }
            _ => {
                let Code(text, run) = self.value(2);
                code(format!("return {text}"), move |frame| Flow::Return(run(frame)))
            }
        };
        let text = format!("if (!({})) {};\n", test.0, jump.0);
        code(text, move |frame| if test.1(frame) { Flow::Next } else { jump.1(frame) })
    }

    /// The first case falls through.
    fn switch(&mut self, depth: u32) -> Code<Flow> {
        let (selector, outer) = (self.index(4), std::mem::replace(&mut self.in_switch, true));
        let [a, b, c] = [0, depth, 0].map(|depth| self.block(depth));
        self.in_switch = outer;
        let text = format!(
            "switch ({}) {{\ncase 0:\n{}case 1: case 3:\n{}break;\ndefault:\n{}}}\n",
            selector.0, a.0, b.0, c.0
        );
        code(text, move |frame| {
            let flow = match selector.1(frame) {
                0 => match a.1(frame) {
                    Flow::Next => b.1(frame),
                    flow => flow,
                },
                2 => c.1(frame),
                _ => b.1(frame),
            };
            if let Flow::LeaveSwitch = flow { Flow::Next } else { flow }
        })
    }

    fn repeat(&mut self, depth: u32) -> Code<Flow> {
        let (at, kind) = (self.loops, self.below(4));
        let (attribute, limit) =
            [("[ForceUnroll] ", "2"), ("", "3"), ("[MaxIters(3)] ", "k % 4")][kind.min(2)];
        let outer = std::mem::replace(&mut self.in_switch, false);
        self.loops += 1;
        let Code(body, run) = self.block(depth);
        (self.loops, self.in_switch) = (at, outer);
        let head = format!("loop{at}: {attribute}for (uint i{at} = 0; i{at} < {limit}; i{at}++)");
        code(format!("{{ {head} {{\n{body}}} }}\n"), move |frame| {
            for counter in 0..[2, 3, frame.k % 4][kind.min(2)] {
                frame.counters.truncate(at);
                frame.counters.push(counter);
                match run(frame) {
                    Flow::Break(target) if target == at => break,
                    Flow::Continue(target) if target == at => {}
                    Flow::Next => {}
                    flow => return flow,
                }
            }
            Flow::Next
        })
    }

    fn call(&mut self) -> Code<Flow> {
        let callee = self.below(self.bodies.len());
        let (body, given, bag) = (self.bodies[callee].clone(), self.value(1), BAGS[self.below(2)]);
        let pair = PAIRS[self.below(PAIRS.len())];
        let lent = std::iter::repeat_with(|| self.place())
            .find(|candidate| !candidate.0.to_lowercase().contains("pair"))
            .unwrap();
        let text =
            format!("b = f{callee}(k + 1, {}, {}, {}, {});\n", given.0, bag.0, lent.0, pair.0);
        code(text, move |frame| {
            let (given, lent) = (given.1(frame), lent.1(frame));
            let slots = &frame.slots;
            let inputs =
                [&[given], &slots[bag.1..][..6], &[slots[lent]], &slots[pair.1..][..2]].concat();
            let mut inputs: [f64; INPUTS] = inputs.try_into().unwrap();
            let result = call(&*body, frame.k + 1, &mut inputs, frame.state);
            frame.slots[lent] = inputs[7];
            frame.slots[pair.1..][..2].copy_from_slice(&inputs[8..]);
            frame.slots[11] = result;
            Flow::Next
        })
    }
}
