//! Each algorithm beside plain Rust, on seeded random inputs.

use std::cmp::Ordering;
use std::sync::LazyLock;

use fastrand::Rng;
use inslang::algorithms::{self, Number, Scan};
use inslang::bytemuck::{self, Pod};
use inslang::cpu::{Checks, WaveSize};
use inslang::half::f16;
use inslang::{Buffer, Context, shader};

use super::{Result, assert_fails, ctx};

/// The elements of one group's tile, around which the kernels change their ways.
const TILE: usize = 2048;

/// The device, the interpreter at three wave sizes, and checked mode.
fn contexts() -> impl Iterator<Item = &'static Context> {
    static INTERPRETERS: LazyLock<Vec<Context>> = LazyLock::new(|| {
        let sizes = WaveSize::ALL.into_iter().filter(|size| [4, 32, 128].contains(&size.lanes()));
        let all = sizes.map(|size| Context::builder().cpu().cpu_wave_size(size).build());
        all.chain([Context::checked(Checks::default())]).map(Result::unwrap).collect()
    });
    [ctx()].into_iter().chain(&*INTERPRETERS)
}

/// Calls `check` with each context, and with lengths at the edges and between them.
fn for_all_lengths(check: impl Fn(&Context, &mut Rng, usize) -> Result) -> Result {
    for (seed, ctx) in (0..).zip(contexts()) {
        let mut rng = Rng::with_seed(seed);
        let mut lengths = vec![0, 1, rng.usize(2..TILE), TILE + 1];
        if !ctx.is_cpu() {
            lengths.extend([TILE - 1, TILE, rng.usize(10 * TILE..50 * TILE)]);
        }
        for len in lengths {
            println!("{ctx:?}, seed {seed}, length {len}");
            check(ctx, &mut rng, len)?;
        }
    }
    Ok(())
}

/// Any bits, so floats include NaNs of both signs. Half of them come from a few that repeat.
fn any_values<T: Pod>(rng: &mut Rng, len: usize) -> Vec<T> {
    let special = [0, 1, 0x8000_0000, 0x7fff_ffff, u32::MAX, 0x7f80_0000, 0xff80_0000];
    let bits = |_| if rng.bool() { rng.u32(..) } else { special[rng.usize(..special.len())] };
    (0..len).map(bits).map(bytemuck::cast).collect()
}

fn bits<T: Pod>(values: &[T]) -> &[u32] {
    bytemuck::cast_slice(values)
}

fn running<T: Copy>(values: &[T], first: T, combine: impl Fn(T, T) -> T) -> Vec<T> {
    let mut totals = vec![first];
    for &value in values {
        totals.push(combine(totals[totals.len() - 1], value));
    }
    totals
}

fn check_sums<T: Number + PartialEq>(ctx: &Context, values: &[T], add: fn(T, T) -> T) -> Result {
    let (totals, len) = (running(values, T::zeroed(), add), values.len());
    let (inclusive, exclusive) = (ctx.buffer(values)?, ctx.buffer(values)?);
    assert_eq!(algorithms::sum(&inclusive)?, totals[len]);
    algorithms::inclusive_scan(&inclusive)?;
    algorithms::exclusive_scan(&exclusive)?;
    assert_eq!(inclusive.read()?, totals[1..]);
    assert_eq!(exclusive.read()?, totals[..len]);
    Ok(())
}

#[test]
fn sums_and_scans() -> Result {
    for_all_lengths(|ctx, rng, len| {
        check_sums(ctx, &any_values(rng, len), u32::wrapping_add)?;
        check_sums(ctx, &any_values(rng, len), i32::wrapping_add)?;
        // Sums of small whole numbers are exact in any order.
        check_sums(ctx, &Vec::from_iter((0..len).map(|_| rng.i8(..).into())), |a: f32, b| a + b)
    })
}

fn check_order<T: Number>(ctx: &Context, values: &[T], order: fn(&T, &T) -> Ordering) -> Result {
    let keys = ctx.buffer(values)?;
    let least = (0..values.len()).min_by(|&a, &b| order(&values[a], &values[b]));
    let greatest = (0..values.len()).min_by(|&a, &b| order(&values[b], &values[a]));
    assert_eq!((algorithms::argmin(&keys)?, algorithms::argmax(&keys)?), (least, greatest));
    let found = [algorithms::min(&keys)?, algorithms::max(&keys)?];
    let expected = [least, greatest].map(|index| index.map(|index| bits(values)[index]));
    assert_eq!(found.map(|value| value.map(bytemuck::cast::<T, u32>)), expected);

    let mut places = Vec::from_iter((0..values.len() as u32).map(|index| [index, !index]));
    let moved = ctx.buffer(&places)?;
    places.sort_by(|&[a, _], &[b, _]| order(&values[a as usize], &values[b as usize]));
    let sorted = Vec::from_iter(places.iter().map(|&[index, _]| bits(values)[index as usize]));
    algorithms::sort_by_key(&keys, &moved)?;
    assert_eq!((bits(&keys.read()?), moved.read()?), (&sorted[..], places));
    keys.write(values)?;
    algorithms::sort(&keys)?;
    assert_eq!(bits(&keys.read()?), sorted);
    Ok(())
}

#[test]
fn extremes_and_stable_sorts() -> Result {
    for_all_lengths(|ctx, rng, len| {
        if !ctx.is_cpu() {
            check_order(ctx, &any_values(rng, len), u32::cmp)?;
            check_order(ctx, &any_values(rng, len), i32::cmp)?;
        }
        check_order(ctx, &any_values(rng, len), f32::total_cmp)
    })
}

#[test]
fn compaction() -> Result {
    for_all_lengths(|ctx, rng, len| {
        let values = Vec::from_iter((0..len).map(|_| [rng.u32(..), rng.u32(..), rng.u32(..)]));
        for percent in [0, 30, 100] {
            let keep = Vec::from_iter((0..len).map(|_| u32::from(rng.u32(..100) < percent) << 7));
            let kept = algorithms::compact(&ctx.buffer(&values)?, &ctx.buffer(&keep)?)?;
            let expected = (0..len).filter(|&at| keep[at] != 0).map(|at| values[at]);
            assert_eq!(kept.read()?, Vec::from_iter(expected));
        }
        Ok(())
    })
}

fn check_histogram<T>(ctx: &Context, values: &[T], [start, end]: [T; 2], bins: usize) -> Result
where
    T: Number + Into<f64>,
{
    let (low, high, mut expected) = (start.into(), end.into(), vec![0; bins]);
    for value in values.iter().map(|&value| value.into()) {
        if (low..high).contains(&value) {
            expected[((value - low) * bins as f64 / (high - low)) as usize] += 1;
        }
    }
    assert_eq!(algorithms::histogram(&ctx.buffer(values)?, start..end, bins)?, expected);
    Ok(())
}

#[test]
fn histograms() -> Result {
    for_all_lengths(|ctx, rng, len| {
        check_histogram(ctx, &any_values(rng, len), [1, u32::MAX], 7)?;
        check_histogram(ctx, &any_values(rng, len), [i32::MIN, 1 << 30], 3000)?;
        check_histogram(ctx, &Vec::from_iter((0..len).map(|_| rng.i32(-9..9))), [-5, 5], 23)?;
        check_histogram(ctx, &any_values::<f32>(rng, len), [0.0, 1e30], 5)?;
        // Many of these lie on an edge.
        let eighths = Vec::from_iter((0..len).map(|_| f32::from(rng.i8(..)) / 8.0));
        check_histogram(ctx, &eighths, [-3.0, 9.0], 48)
    })
}

/// Philox4x32-10, as its paper gives it.
fn philox(mut counter: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    for _ in 0..10 {
        let (a, b) = (0xD251_1F53 * u64::from(counter[0]), 0xCD9E_8D57 * u64::from(counter[2]));
        let mix = |product: u64, word: u32, key: u32| (product >> 32) as u32 ^ word ^ key;
        counter = [mix(b, counter[1], key[0]), b as u32, mix(a, counter[3], key[1]), a as u32];
        key = [key[0].wrapping_add(0x9E37_79B9), key[1].wrapping_add(0xBB67_AE85)];
    }
    counter
}

#[test]
fn random_numbers() -> Result {
    assert_eq!(philox([0; 4], [0; 2]), [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8]);
    for_all_lengths(|ctx, rng, len| {
        let (seed, words, floats) =
            (rng.u64(..), ctx.buffer_zeroed::<u32>(len)?, ctx.buffer_zeroed::<f32>(len)?);
        algorithms::fill_random(&words, seed)?;
        algorithms::fill_random(&floats, seed)?;
        let all = (0..).flat_map(|block| philox([block, 0, 0, 0], bytemuck::cast(seed)));
        let expected = Vec::from_iter(all.take(len));
        assert_eq!(words.read()?, expected);
        let fractions = expected.iter().map(|word| (word >> 8) as f32 / (1 << 24) as f32);
        assert_eq!(floats.read()?, Vec::from_iter(fractions));
        Ok(())
    })
}

fn check_product<T>(ctx: &Context, rng: &mut Rng, [m, k, n]: [usize; 3], of: fn(f32) -> T) -> Result
where
    T: algorithms::Float + PartialEq,
{
    let mut random = |len| Vec::from_iter((0..len).map(|_| f32::from(rng.i8(-3..4))));
    let (a, b) = (random(m * k), random(n * k));
    let upload =
        |shape, values: &[f32]| ctx.array(shape, &Vec::from_iter(values.iter().copied().map(of)));
    let product = algorithms::matmul(&upload([m, k], &a)?, &upload([n, k], &b)?.transposed()?)?;
    let at = |row: usize, column: usize| {
        of((0..k).fold(0.0, |sum, at| sum + a[row * k + at] * b[column * k + at]))
    };
    assert_eq!(product.read()?, Vec::from_iter((0..m * n).map(|cell| at(cell / n, cell % n))));
    let transposed = algorithms::transpose(&product)?;
    assert_eq!(transposed.read()?, Vec::from_iter((0..m * n).map(|cell| at(cell % m, cell / m))));
    Ok(())
}

#[test]
fn matrix_products_and_transposition() -> Result {
    for (seed, ctx) in (0..).zip(contexts()) {
        let rng = &mut Rng::with_seed(seed);
        let any = [rng.usize(33..70), rng.usize(1..20), rng.usize(65..90)];
        for sizes in [[0, 3, 2], [2, 0, 3], [1, 1, 1], any] {
            check_product(ctx, rng, sizes, |value| value)?;
            if ctx.device().features().contains(inslang::wgpu::Features::SHADER_F16) {
                check_product(ctx, rng, sizes, f16::from_f32)?;
            }
        }
        let pairs = ctx.array([2, 3], &[[1, 2], [3, 4], [5, 6], [7, 8], [9, 10], [11, 12]])?;
        let transposed = algorithms::transpose(&pairs.slice(1, 1..)?)?;
        assert_eq!(transposed.read()?, [[3, 4], [9, 10], [5, 6], [11, 12]]);
    }
    Ok(())
}

shader! {
    #[specialize(fold = reduce<Affine, Compose>, prefix = scan<Affine, Compose>, halves = reduce<half, Add<half>>)]
    mod maps {
        use inslang::algorithms::operators;

        struct Affine { uint factor; uint offset; }

        // Composition does not commute, so any change of order shows.
        struct Compose : IOperator<Affine> {
            static Affine identity() { return Affine(1, 0); }
            static Affine combine(Affine first, Affine then) {
                return Affine(first.factor * then.factor, first.offset * then.factor + then.offset);
            }
        }
    }
}

#[test]
fn a_users_type_and_operator_keep_their_order() -> Result {
    let compose = |first: maps::Affine, then: maps::Affine| {
        let offset = first.offset.wrapping_mul(then.factor).wrapping_add(then.offset);
        maps::Affine::new(first.factor.wrapping_mul(then.factor), offset)
    };
    for_all_lengths(|ctx, rng, len| {
        let all = Vec::from_iter((0..len).map(|_| maps::Affine::new(rng.u32(..) | 1, rng.u32(..))));
        let (totals, items) = (running(&all, maps::Affine::new(1, 0), compose), ctx.buffer(&all)?);
        assert_eq!(algorithms::reduce(&maps::fold::pipeline(ctx)?, &items)?, totals[len]);
        algorithms::scan(&maps::prefix::pipeline(ctx)?, &items, Scan::Exclusive)?;
        assert_eq!(items.read()?, totals[..len]);
        Ok(())
    })
}

#[test]
fn elements_may_be_smaller_than_a_word() -> Result {
    needs!(SHADER_F16);
    let ones = Vec::from_iter((0..3 * TILE + 1).map(|at| f16::from(u8::from(at % 64 == 0))));
    let total = algorithms::reduce(&maps::halves::pipeline(ctx())?, &ctx().buffer(&ones)?)?;
    assert_eq!(total.to_f32(), 97.0);
    Ok(())
}

#[test]
fn a_batch_takes_lengths_from_the_device() -> Result {
    for_all_lengths(|ctx, rng, len| {
        let values: Vec<u32> = any_values(rng, len);
        let keep = Vec::from_iter(values.iter().map(|value| value & 1));
        let (kept, results) = (ctx.buffer(&vec![9; len])?, ctx.buffer_zeroed::<u32>(6)?);
        let [count, sum, least, greatest, first, last] =
            std::array::from_fn(|at| results.slice(at..=at).unwrap());
        let counts = ctx.buffer(&[5; 2])?;

        let mut batch = ctx.batch();
        batch.compact(&ctx.buffer(&values)?, &ctx.buffer(&keep)?, &kept, &count)?;
        let odd = kept.counted_by(&count);
        batch.sort(odd)?;
        batch.sum(odd, &sum)?;
        batch.min(odd, &least)?;
        batch.max(odd, &greatest)?;
        batch.argmin(odd, &first)?;
        batch.argmax(odd, &last)?;
        batch.histogram(odd, 0..2000, &counts)?;
        batch.submit()?;

        let mut odd = Vec::from_iter(values.iter().copied().filter(|value| value & 1 == 1));
        odd.sort();
        let (least, greatest) = (*odd.first().unwrap_or(&0), *odd.last().unwrap_or(&0));
        let place = |wanted| odd.iter().position(|&value| value == wanted).unwrap_or(!0) as u32;
        let sum = odd.iter().copied().fold(0, u32::wrapping_add);
        let expected = [odd.len() as u32, sum, least, greatest, place(least), place(greatest)];
        assert_eq!(results.read()?, expected);
        let in_bin = |bin| odd.iter().filter(|&&value| value / 1000 == bin).count() as u32;
        assert_eq!(counts.read()?, [0, 1].map(in_bin));
        odd.resize(len, 9);
        assert_eq!(kept.read()?, odd);
        Ok(())
    })
}

/// So many elements that each group takes several tiles.
fn check_long(len: usize) -> Result {
    let numbers: Buffer<u32> = ctx().buffer_zeroed(len)?;
    algorithms::fill_random(&numbers, 1)?;
    let values = numbers.read()?;
    let total = values.iter().copied().fold(0, u32::wrapping_add);
    assert_eq!(algorithms::sum(&numbers)?, total);
    assert_eq!(algorithms::histogram(&numbers, 0..u32::MAX, 2)?.iter().sum::<u32>(), len as u32);
    let kept = algorithms::compact(&numbers, &numbers)?;
    assert!(kept.read()?.iter().eq(values.iter().filter(|&&value| value != 0)));
    algorithms::inclusive_scan(&kept)?;
    assert_eq!(kept.slice(kept.len() - 1..)?.read()?, [total]);
    algorithms::sort(&numbers)?;
    assert!(numbers.read_with(<[u32]>::is_sorted)?);
    assert_eq!(algorithms::sum(&numbers)?, total);
    assert_eq!(algorithms::argmax(&numbers)?, Some(len - 1));
    Ok(())
}

#[test]
#[ignore = "takes a minute"]
fn the_largest_binding_slowly() -> Result {
    let limit = ctx().device().limits().max_storage_buffer_binding_size.min(128 << 20);
    check_long(limit as usize / 4)?;
    check_product(ctx(), &mut Rng::with_seed(0), [600, 500, 550], |value| value)
}

#[test]
fn mistakes_are_errors_and_change_nothing() -> Result {
    let (keys, bytes) = (ctx().buffer(&[3u32, 1, 2])?, ctx().buffer(&[0u8; 3])?);
    assert_fails(algorithms::sort_by_key(&keys, &bytes), "an element has 1 bytes");
    assert_fails(algorithms::sort_by_key(&keys, &keys.slice(..2)?), "has 3 keys, but 2 values");
    assert_fails(algorithms::sort(&keys.slice(1..)?), "has a slice boundary at byte 4");
    assert_fails(algorithms::compact(&keys, &keys.slice(..2)?), "`keep` of a compaction needs");
    assert_fails(algorithms::histogram(&keys, 2..2, 1), "a finite range that is not empty");
    assert_fails(algorithms::histogram(&keys, 0..2, 0), "at least one bin");
    assert_fails(algorithms::reduce(&maps::fold::pipeline(ctx())?, &keys), "elements of 4 bytes");
    let (maps, scan) = (ctx().buffer(&[maps::Affine::new(1, 2)])?, maps::prefix::pipeline(ctx())?);
    assert_fails(algorithms::reduce(&scan, &maps), "must be an instance of `operators`' `reduce`");
    let wide = ctx().array([1, 2], &[1.0f32, 2.0])?;
    assert_fails(
        algorithms::matmul(&wide, &wide),
        "as many columns in [1, 2] as there are rows in [1, 2]",
    );
    assert_eq!(keys.read()?, [3, 1, 2]);
    Ok(())
}
