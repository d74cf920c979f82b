//! The branches that lead to a place in a function, and the comparisons that hold there.

use crate::base::{BinaryOp, Map, Scalar, UnaryOp};
use crate::ir::{Function, Op, Term, Terms, Value};

/// These keep the work for one jump constant. Whatever lies beyond them is not known.
const MAX_BRANCHES: usize = 48;
const MAX_CONDITIONS: usize = 96;
const MAX_EXITS: usize = 16;

/// The branches that every way to some place takes: a node in the tree of dominating conditions.
/// A path is greater than those that it extends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Path(usize);

impl Path {
    pub const START: Self = Self(0);
}

#[derive(Clone, Copy)]
struct Condition {
    value: Value,
    holds: bool,
}

struct Branch {
    before: Path,
    condition: Condition,
}

/// `left`, the relation, `right`. Both are integers of one type.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub left: Value,
    pub relation: Relation,
    pub right: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Less,
    LessEqual,
    NotEqual,
    /// An integer as a condition. It stands on both sides.
    NotZero,
}

/// What one exit gives as a result of its construct.
pub(super) struct Source {
    pub value: Value,
    path: Path,
}

#[derive(Default)]
struct Exits {
    jumps: Vec<(Value, Path)>,
    /// The path to the construct, once these are known to be all the ways out of it.
    entry: Option<Path>,
}

pub(super) struct Paths<'a> {
    pub terms: &'a Terms,
    pub function: &'a Function,
    /// The last branch of each path but [`Path::START`].
    branches: Vec<Branch>,
    exits: Map<Value, Exits>,
}

impl<'a> Paths<'a> {
    pub fn new(terms: &'a Terms, function: &'a Function) -> Self {
        Self { terms, function, branches: Vec::new(), exits: Map::default() }
    }

    pub fn branch(&mut self, before: Path, value: Value, holds: bool) -> Path {
        self.branches.push(Branch { before, condition: Condition { value, holds } });
        Path(self.branches.len())
    }

    pub fn add_exit(&mut self, construct: Value, jump: Value, path: Path) {
        self.exits.entry(construct).or_default().jumps.push((jump, path));
    }

    /// The path after a construct, from those at its exits and at the `ends` of its regions.
    pub fn join(&mut self, construct: Value, entry: Path, mut ends: Vec<Path>) -> Option<Path> {
        if let Some(exits) = self.exits.get_mut(&construct) {
            // Results are not set at the end of a region, which a counter can lead to.
            if ends.is_empty() {
                exits.entry = Some(entry);
            }
            ends.extend(exits.jumps.iter().map(|&(_, path)| path));
        }
        // Comparing only neighbours finds the same ancestor, and takes linear time.
        let mut common = *ends.first()?;
        for index in 1..ends.len() {
            common = common.min(self.common_ancestor(ends[index - 1], ends[index]));
        }
        Some(common)
    }

    fn common_ancestor(&self, mut first: Path, mut second: Path) -> Path {
        while first.0 != second.0 {
            let longer = if first.0 > second.0 { &mut first } else { &mut second };
            *longer = self.branches[longer.0 - 1].before;
        }
        first
    }

    /// All that a result of a construct can be, if that is known.
    pub fn sources(&self, construct: Value, result: u32) -> Option<Vec<Source>> {
        let exits = self.exits.get(&construct)?;
        if exits.entry.is_none() || exits.jumps.len() > MAX_EXITS {
            return None;
        }
        let source = |&(jump, path): &(Value, Path)| Source {
            value: self.function.insts[jump].args[result as usize],
            path,
        };
        Some(exits.jumps.iter().map(source).collect())
    }

    /// The type of a value that is one integer.
    pub fn integer_type(&self, value: Value) -> Option<Scalar> {
        match self.terms[self.function.insts[value].ty] {
            Term::Scalar(scalar) if scalar.is_integer() => Some(scalar),
            _ => None,
        }
    }

    /// The comparisons that hold at the end of a path.
    pub fn comparisons(&self, path: Path) -> Vec<Comparison> {
        let (mut pending, mut comparisons) = (Vec::new(), Vec::new());
        self.add_conditions(Path::START, path, &mut pending);
        for _ in 0..MAX_CONDITIONS {
            let Some(condition) = pending.pop() else { break };
            match self.as_comparison(condition) {
                Some(comparison) => comparisons.push(comparison),
                None => self.add_implied(condition, &mut pending),
            }
        }
        comparisons
    }

    fn add_conditions(&self, from: Path, mut to: Path, conditions: &mut Vec<Condition>) {
        for _ in 0..MAX_BRANCHES {
            if to.0 <= from.0 {
                break;
            }
            let branch = &self.branches[to.0 - 1];
            conditions.push(branch.condition);
            to = branch.before;
        }
    }

    fn as_comparison(&self, Condition { value, holds }: Condition) -> Option<Comparison> {
        let inst = &self.function.insts[value];
        if holds && inst.op == Op::Convert && self.integer_type(inst.args[0]).is_some() {
            let number = inst.args[0];
            return Some(Comparison { left: number, relation: Relation::NotZero, right: number });
        }
        let Op::Binary(op) = inst.op else { return None };
        let (first, second) = (inst.args[0], inst.args[1]);
        self.integer_type(first)?;
        let (left, relation, right) = match (op, holds) {
            (BinaryOp::Less, true) | (BinaryOp::GreaterEqual, false) => {
                (first, Relation::Less, second)
            }
            (BinaryOp::Greater, true) | (BinaryOp::LessEqual, false) => {
                (second, Relation::Less, first)
            }
            (BinaryOp::LessEqual, true) | (BinaryOp::Greater, false) => {
                (first, Relation::LessEqual, second)
            }
            (BinaryOp::GreaterEqual, true) | (BinaryOp::Less, false) => {
                (second, Relation::LessEqual, first)
            }
            (BinaryOp::NotEqual, true) | (BinaryOp::Equal, false) => {
                (first, Relation::NotEqual, second)
            }
            _ => return None,
        };
        Some(Comparison { left, relation, right })
    }

    /// Adds what follows from a condition that is made of others.
    fn add_implied(&self, Condition { value, holds }: Condition, implied: &mut Vec<Condition>) {
        let inst = &self.function.insts[value];
        let is_opposite = |value| self.function.integer(self.terms, value) == Some(!holds as i64);
        let mut add = |value, holds| implied.push(Condition { value, holds });
        match (&inst.op, &inst.args[..], holds) {
            (Op::Unary(UnaryOp::Not), &[operand], _) => add(operand, !holds),
            (Op::Binary(BinaryOp::And | BinaryOp::BitAnd), &[left, right], true)
            | (Op::Binary(BinaryOp::Or | BinaryOp::BitOr), &[left, right], false) => {
                add(left, holds);
                add(right, holds);
            }
            (Op::Select, &[choice, then, otherwise], _) if is_opposite(otherwise) => {
                add(choice, true);
                add(then, holds);
            }
            (Op::Select, &[choice, then, otherwise], _) if is_opposite(then) => {
                add(choice, false);
                add(otherwise, holds);
            }
            // `&&` and `||` leave this. If only one exit can give the answer, it was taken.
            (&Op::Result(construct, result), ..) => {
                let Some(mut sources) = self.sources(construct, result) else { return };
                sources.retain(|source| !is_opposite(source.value));
                if let ([source], Some(entry)) = (&sources[..], self.exits[&construct].entry) {
                    add(source.value, holds);
                    self.add_conditions(entry, source.path, implied);
                }
            }
            _ => {}
        }
    }
}
