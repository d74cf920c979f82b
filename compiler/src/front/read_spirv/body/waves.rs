//! The `OpGroupNonUniform` instructions, from the few that wgpu has.

use rspirv::dr::Operand;
use rspirv::spirv::{GroupOperation, Op, Scope};

use super::Body;
use super::operators::Domain::{self, Bool, Float, Integer, Signed, Unsigned};
use crate::base::BinaryOp::*;
use crate::base::{Scalar, UnaryOp};
use crate::front::read_spirv::decode::Instruction;
use crate::front::read_spirv::problem::{Result, invalid, unsupported};
use crate::ir::{self, BitOp, Builder, GeometryOp, MathOp, ThreadQuery, Ty, Value, WaveOp};

/// Lanes of the wave, as one of them sees them.
#[derive(Clone, Copy)]
pub(in crate::front::read_spirv) enum LaneSet {
    All,
    Own,
    Below,
    UpToOwn,
    Above,
    FromOwn,
}

/// A `uint4` with a bit for each lane of the set.
pub(in crate::front::read_spirv) fn lane_mask(builder: &mut Builder, lanes: LaneSet) -> Value {
    let [own, count] = [ThreadQuery::LaneIndex, ThreadQuery::LaneCount]
        .map(|query| builder.intrinsic(query, &[], Ty::UINT));
    let (zero, one) = (builder.uint(0), builder.uint(1));
    let next = builder.binary(Add, own, one);
    let range = match lanes {
        LaneSet::All => [zero, count],
        LaneSet::Own => [own, next],
        LaneSet::Below => [zero, own],
        LaneSet::UpToOwn => [zero, next],
        LaneSet::Above => [next, count],
        LaneSet::FromOwn => [own, count],
    };
    let [start, end] = range.map(|end| lanes_below(builder, end));
    builder.binary(BitXor, start, end)
}

fn lanes_below(builder: &mut Builder, end: Value) -> Value {
    let (zero, ones) = (builder.uint(0), builder.uint(u32::MAX));
    let words = [0, 32, 64, 96].map(|first| {
        let (low, high) = (builder.uint(first), builder.uint(first + 32));
        let end = builder.intrinsic(MathOp::Clamp, &[end, low, high], Ty::UINT);
        let count = builder.binary(Subtract, end, low);
        builder.intrinsic(BitOp::Extract, &[ones, zero, count], Ty::UINT)
    });
    let ty = builder.module.terms.vector(Scalar::U32, 4);
    builder.construct(ty, &words)
}

fn has_lane(builder: &mut Builder, mask: Value, lane: Value) -> Value {
    let (one, bits) = (builder.uint(1), builder.uint(32));
    let (index, bit) = (builder.binary(Divide, lane, bits), builder.binary(Remainder, lane, bits));
    let word = builder.element(mask, index);
    let bit = builder.intrinsic(BitOp::Extract, &[word, bit, one], Ty::UINT);
    builder.convert(bit, Scalar::Bool)
}

/// How a reduction takes its values, the intrinsic that does it for a whole wave, and its operator.
fn reduction(op: Op) -> Option<(Domain, WaveOp, ir::Op)> {
    use ir::Op::Binary;
    let (min, max) = (ir::Op::Intrinsic(MathOp::Min.into()), ir::Op::Intrinsic(MathOp::Max.into()));
    Some(match op {
        Op::GroupNonUniformIAdd => (Integer, WaveOp::Sum, Binary(Add)),
        Op::GroupNonUniformFAdd => (Float, WaveOp::Sum, Binary(Add)),
        Op::GroupNonUniformIMul => (Integer, WaveOp::Product, Binary(Multiply)),
        Op::GroupNonUniformFMul => (Float, WaveOp::Product, Binary(Multiply)),
        Op::GroupNonUniformSMin => (Signed, WaveOp::Min, min),
        Op::GroupNonUniformUMin => (Unsigned, WaveOp::Min, min),
        Op::GroupNonUniformFMin => (Float, WaveOp::Min, min),
        Op::GroupNonUniformSMax => (Signed, WaveOp::Max, max),
        Op::GroupNonUniformUMax => (Unsigned, WaveOp::Max, max),
        Op::GroupNonUniformFMax => (Float, WaveOp::Max, max),
        Op::GroupNonUniformBitwiseAnd => (Integer, WaveOp::And, Binary(BitAnd)),
        Op::GroupNonUniformBitwiseOr => (Integer, WaveOp::Or, Binary(BitOr)),
        Op::GroupNonUniformBitwiseXor => (Integer, WaveOp::Xor, Binary(BitXor)),
        Op::GroupNonUniformLogicalAnd => (Bool, WaveOp::And, Binary(BitAnd)),
        Op::GroupNonUniformLogicalOr => (Bool, WaveOp::Or, Binary(BitOr)),
        Op::GroupNonUniformLogicalXor => (Bool, WaveOp::Xor, Binary(BitXor)),
        _ => return None,
    })
}

fn group_operation(instruction: &Instruction) -> Result<GroupOperation> {
    match instruction.operands.get(1) {
        Some(&Operand::GroupOperation(operation)) => Ok(operation),
        _ => invalid("it has no group operation"),
    }
}

impl Body<'_, '_> {
    pub(super) fn wave(&mut self, instruction: &Instruction, ty: Ty) -> Result<Value> {
        if self.constant(instruction, 0)? != Scope::Subgroup as u32 {
            return unsupported("its scope must be `Subgroup`");
        }
        let value = match instruction.op {
            Op::GroupNonUniformElect => {
                let own = self.own_lane();
                self.is_as_in_first_lane(own)
            }
            Op::GroupNonUniformAll | Op::GroupNonUniformAny => {
                let holds = self.exactly(instruction, 1, Ty::BOOL)?;
                self.apply(
                    if instruction.op == Op::GroupNonUniformAll {
                        WaveOp::All
                    } else {
                        WaveOp::Any
                    },
                    &[holds],
                )
            }
            Op::GroupNonUniformAllEqual => {
                let value = self.numbers(instruction, 1, Domain::Any)?;
                let is_equal = self.is_as_in_first_lane(value);
                self.apply(WaveOp::All, &[is_equal])
            }
            Op::GroupNonUniformBroadcastFirst => {
                let value = self.numbers(instruction, 1, Domain::Any)?;
                self.apply(WaveOp::ReadFirst, &[value])
            }
            Op::GroupNonUniformBallot => {
                let holds = self.exactly(instruction, 1, Ty::BOOL)?;
                self.ballot(holds)
            }
            op if (Op::GroupNonUniformInverseBallot..=Op::GroupNonUniformBallotFindMSB)
                .contains(&op) =>
            {
                self.read_ballot(instruction)?
            }
            op => match reduction(op) {
                Some((domain, whole, combine)) => {
                    self.reduce(instruction, domain, whole, combine)?
                }
                None => self.shuffle(instruction)?,
            },
        };
        Ok(self.with_sign_of(value, ty))
    }

    fn own_lane(&mut self) -> Value {
        self.builder.intrinsic(ThreadQuery::LaneIndex, &[], Ty::UINT)
    }

    fn ballot(&mut self, holds: Value) -> Value {
        let ty = self.shaped(Scalar::U32, 4);
        self.builder.intrinsic(WaveOp::Ballot, &[holds], ty)
    }

    fn is_as_in_first_lane(&mut self, value: Value) -> Value {
        let first = self.apply(WaveOp::ReadFirst, &[value]);
        let is_equal = self.binary(Equal, value, first);
        self.reduce_bools(GeometryOp::All, is_equal)
    }

    fn shuffle(&mut self, instruction: &Instruction) -> Result<Value> {
        let (value, operand, own) = (
            self.numbers(instruction, 1, Domain::Any)?,
            self.uint(instruction, 2)?,
            self.own_lane(),
        );
        let lane = match instruction.op {
            Op::GroupNonUniformShuffleXor => self.binary(BitXor, own, operand),
            Op::GroupNonUniformShuffleUp => self.binary(Subtract, own, operand),
            Op::GroupNonUniformShuffleDown => self.binary(Add, own, operand),
            Op::GroupNonUniformQuadBroadcast => {
                let quad = self.with(BitAnd, own, f64::from(!3u32));
                self.binary(Add, quad, operand)
            }
            Op::GroupNonUniformQuadSwap => {
                let flipped = self.with(Add, operand, 1.0);
                self.binary(BitXor, own, flipped)
            }
            _ => operand,
        };
        Ok(self.apply(WaveOp::ReadLane, &[value, lane]))
    }

    fn read_ballot(&mut self, instruction: &Instruction) -> Result<Value> {
        let (counts, ty) =
            (instruction.op == Op::GroupNonUniformBallotBitCount, self.shaped(Scalar::U32, 4));
        let mask = self.like(instruction, 1 + counts as usize, ty)?;
        let lanes = match instruction.op {
            Op::GroupNonUniformInverseBallot | Op::GroupNonUniformBallotBitExtract => {
                let lane = if instruction.operands.len() > 2 {
                    self.uint(instruction, 2)?
                } else {
                    self.own_lane()
                };
                return Ok(has_lane(&mut self.builder, mask, lane));
            }
            _ if counts && group_operation(instruction)? == GroupOperation::InclusiveScan => {
                LaneSet::UpToOwn
            }
            _ if counts && group_operation(instruction)? == GroupOperation::ExclusiveScan => {
                LaneSet::Below
            }
            _ => LaneSet::All,
        };
        let lanes = lane_mask(&mut self.builder, lanes);
        let mask = self.binary(BitAnd, mask, lanes);
        if counts {
            let (counts, ones) = (self.apply(BitOp::Count, &[mask]), self.builder.number(ty, 1.0));
            return Ok(self.builder.intrinsic(GeometryOp::Dot, &[counts, ones], Ty::UINT));
        }
        // The word that is looked at last wins.
        let (find, order) = match instruction.op {
            Op::GroupNonUniformBallotFindLSB => (BitOp::FirstLow, [3, 2, 1, 0]),
            _ => (BitOp::FirstHigh, [0, 1, 2, 3]),
        };
        let mut found = self.builder.uint(u32::MAX);
        for index in order {
            let word = self.builder.part(mask, index);
            let (bit, has_bits) = (self.apply(find, &[word]), self.with(NotEqual, word, 0.0));
            let lane = self.with(Add, bit, f64::from(32 * index));
            found = self.builder.select(has_bits, lane, found);
        }
        Ok(found)
    }

    fn reduce(
        &mut self,
        instruction: &Instruction,
        domain: Domain,
        whole: WaveOp,
        combine: ir::Op,
    ) -> Result<Value> {
        let (operation, value) =
            (group_operation(instruction)?, self.numbers(instruction, 2, domain)?);
        let prefix = match whole {
            WaveOp::Sum => Some(WaveOp::PrefixSum),
            WaveOp::Product => Some(WaveOp::PrefixProduct),
            _ => None,
        };
        let lanes = match (operation, prefix) {
            (GroupOperation::Reduce, _) => return Ok(self.apply(whole, &[value])),
            (GroupOperation::ExclusiveScan, Some(prefix)) => {
                return Ok(self.apply(prefix, &[value]));
            }
            (GroupOperation::InclusiveScan, Some(prefix)) => {
                let before = self.apply(prefix, &[value]);
                return Ok(self.builder.emit(combine, &[before, value], self.ty(value)));
            }
            _ => self.partners(instruction, operation)?,
        };
        let identity = self.identity(whole, self.ty(value));
        Ok(self.fold_lanes(lanes, value, identity, combine))
    }

    /// The lanes whose values go into this one's result, if they are active.
    fn partners(&mut self, instruction: &Instruction, operation: GroupOperation) -> Result<Value> {
        Ok(match operation {
            GroupOperation::InclusiveScan => lane_mask(&mut self.builder, LaneSet::UpToOwn),
            GroupOperation::ExclusiveScan => lane_mask(&mut self.builder, LaneSet::Below),
            GroupOperation::ClusteredReduce => {
                let (size, own) = (self.uint(instruction, 3)?, self.own_lane());
                let inside = self.binary(Remainder, own, size);
                let start = self.binary(Subtract, own, inside);
                let [start, end] = [start, self.binary(Add, start, size)]
                    .map(|bound| lanes_below(&mut self.builder, bound));
                self.binary(BitXor, start, end)
            }
            _ => return unsupported(format!("wgpu has no `{operation:?}`")),
        })
    }

    /// The result for no lanes.
    fn identity(&mut self, whole: WaveOp, ty: Ty) -> Value {
        let (scalar, zero) =
            (self.shape(ty).map_or(Scalar::U32, |(scalar, _)| scalar), self.builder.zero(ty));
        match whole {
            WaveOp::Product => self.builder.number(ty, 1.0),
            WaveOp::Min if scalar.is_float() => self.builder.number(ty, f64::INFINITY),
            WaveOp::Max if scalar.is_float() => self.builder.number(ty, f64::NEG_INFINITY),
            WaveOp::Min | WaveOp::Max if scalar.is_signed_integer() => {
                let lowest = i64::MIN >> (64 - 8 * scalar.size());
                let extreme = self
                    .builder
                    .integer(scalar, if whole == WaveOp::Min { !lowest } else { lowest });
                self.builder.splat(ty, extreme)
            }
            WaveOp::Min | WaveOp::And => self.builder.unary(UnaryOp::BitNot, zero),
            _ => zero,
        }
    }

    /// Every active lane reads every lane, so that none reads from one that has left the loop.
    fn fold_lanes(
        &mut self,
        lanes: Value,
        value: Value,
        identity: Value,
        combine: ir::Op,
    ) -> Value {
        let (always, ty) = (self.builder.bool(true), self.ty(value));
        let active = self.ballot(always);
        let (lanes, count) = (
            self.binary(BitAnd, lanes, active),
            self.builder.intrinsic(ThreadQuery::LaneCount, &[], Ty::UINT),
        );
        let result = self.builder.spill(identity);
        self.builder.for_each_index(count, |builder, lane| {
            let (before, other) =
                (builder.load(result), builder.intrinsic(WaveOp::ReadLane, &[value, lane], ty));
            let (counts, combined) =
                (has_lane(builder, lanes, lane), builder.emit(combine, &[before, other], ty));
            let after = builder.select(counts, combined, before);
            builder.store(result, after);
        });
        self.builder.load(result)
    }
}
