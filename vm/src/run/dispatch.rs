//! Matches a dispatch to a kernel, and shares out its workgroups.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{LazyLock, Mutex, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::group::Worker;
use super::memory::Space;
use super::{Bound, Buffer, Checks, Dispatch, Error, Fault, Program, Thread};
use crate::format::{LANES, Preset, ResourceKind, Type, WaveSize};

/// The most threads in a workgroup, which is more than any device allows.
const MAX_THREADS: u64 = 1 << 12;
/// The most bytes for the registers, variables and group memory of one workgroup.
const MAX_BYTES: u64 = 1 << 30;

/// The interpreter has a pool of its own, since the threads of rayon's global one may all be
/// waiting for the caller. It is `None` where the system has no threads.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().thread_name(|_| "inslang".into()).build().ok());

/// What all workgroups of a dispatch share.
pub struct Plan<'a> {
    pub program: &'a Program,
    pub groups: [u32; 3],
    pub size: [u32; 3],
    pub threads: u32,
    pub wave_size: u32,
    /// Where each resource lies. Each worker adds its group memory.
    pub spaces: Vec<Space<'a>>,
    /// The value of each preset. A system value, which differs between threads, has 0.
    pub presets: Vec<u32>,
    pub private_words: usize,
    pub checks: Option<Checks>,
}

pub fn run(
    program: &Program,
    dispatch: &Dispatch,
    wave_size: WaveSize,
    print: &mut dyn FnMut(&str),
) -> Result<(), Error> {
    let push_constant = Buffer::zeroed(dispatch.push_constant.len());
    push_constant.write(0, dispatch.push_constant);
    let plan = Plan::new(program, dispatch, wave_size.lanes(), push_constant.words())
        .map_err(Error::Invalid)?;
    let count = dispatch
        .groups
        .iter()
        .try_fold(1u64, |count, &along_axis| count.checked_mul(along_axis as u64));
    let count = count.filter(|&count| count < 1 << 63);
    let count =
        count.ok_or_else(|| Error::Invalid("the dispatch has too many workgroups".into()))?;

    // Checks and prints come in one order, whatever the machine.
    let is_serial = count < 2 || plan.checks.is_some() || !program.kernel.prints.is_empty();
    // A thread of rayon's would take other jobs while it waits, which might wait for this one.
    let pool =
        if is_serial || rayon_core::current_thread_index().is_some() { &None } else { &*POOL };
    let workers = pool.as_ref().map_or(1, |pool| count.min(pool.current_num_threads() as u64));
    let queue = Queue {
        count,
        batch: (count / (workers * 32)).clamp(1, 256),
        next: AtomicU64::new(0),
        fault: Mutex::new(None),
    };
    match pool {
        None => queue.work(&plan, print),
        Some(pool) => pool.in_place_scope(|scope| {
            for _ in 1..workers {
                scope.spawn(|_| queue.work(&plan, &mut |_| {}));
            }
            queue.work(&plan, print);
        }),
    }
    let fault = queue.fault.into_inner().unwrap_or_else(PoisonError::into_inner);
    fault.map_or(Ok(()), |(_, fault)| Err(Error::Fault(fault)))
}

struct Queue {
    count: u64,
    /// How many workgroups a worker takes at a time.
    batch: u64,
    next: AtomicU64,
    /// The fault of the first workgroup that had one.
    fault: Mutex<Option<(u64, Box<Fault>)>>,
}

impl Queue {
    fn work(&self, plan: &Plan, print: &mut dyn FnMut(&str)) {
        let memories = plan.program.kernel.resources.iter().map(|resource| match resource.kind {
            ResourceKind::Group(words) => (0..words).map(|_| AtomicU32::new(0)).collect(),
            _ => Vec::new(),
        });
        let memories: Vec<_> = memories.collect();
        let mut worker = Worker::new(plan, &memories, print);
        loop {
            let first = self.next.fetch_add(self.batch, Relaxed);
            if first >= self.count {
                return;
            }
            for group in first..self.count.min(first + self.batch) {
                if let Err(fault) = worker.run(group) {
                    self.next.store(self.count, Relaxed);
                    let mut earliest = self.fault.lock().unwrap_or_else(PoisonError::into_inner);
                    if earliest.as_ref().is_none_or(|&(earlier, _)| group < earlier) {
                        *earliest = Some((group, fault));
                    }
                    return;
                }
            }
        }
    }
}

impl<'a> Plan<'a> {
    fn new(
        program: &'a Program,
        dispatch: &Dispatch<'a>,
        wave_size: u32,
        push_constant: &'a [AtomicU32],
    ) -> Result<Self, String> {
        let kernel = &program.kernel;
        let (mut spaces, mut private_words, mut group_words) = (Vec::new(), 0u64, 0u64);
        for (resource, table) in kernel.resources.iter().zip(&program.tables) {
            spaces.push(match resource.kind {
                ResourceKind::Private(words) => {
                    let first = private_words as usize;
                    private_words += words as u64;
                    Space::Private { first, words: words as usize }
                }
                ResourceKind::Group(words) => {
                    group_words += words as u64;
                    Space::Shared(&[])
                }
                ResourceKind::Table(_) => Space::Shared(table),
                ResourceKind::PushConstant => Space::Shared(push_constant),
                ResourceKind::Buffer(slot)
                | ResourceKind::WritableBuffer(slot)
                | ResourceKind::Texture(slot, _)
                | ResourceKind::Sampler(slot) => {
                    let bound = dispatch
                        .bindings
                        .iter()
                        .find(|(place, _)| *place == slot)
                        .map(|(_, bound)| bound);
                    bind(&resource.kind, bound).map_err(|wanted| {
                        let (name, set, binding) = (&resource.name, slot.set, slot.binding);
                        format!("`{name}` needs {wanted} at set {set}, binding {binding}")
                    })?
                }
            });
        }
        let presets: Vec<_> =
            kernel.presets.iter().map(|preset| value(preset, dispatch, &spaces)).collect();
        let size = kernel.workgroup_size.map(|register| presets[register as usize]);
        let threads =
            size.iter().fold(1u64, |count, &along_axis| count.saturating_mul(along_axis as u64));
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(format!(
                "a workgroup of {size:?} does not have 1 to {MAX_THREADS} threads"
            ));
        }
        let thread_words = private_words.saturating_add(kernel.registers as u64);
        let register_sets = threads.div_ceil(u64::from(wave_size).min(LANES as u64));
        let words = thread_words.saturating_mul(register_sets * LANES as u64);
        if words.saturating_add(group_words) > MAX_BYTES / 4 {
            return Err(format!("the variables of a workgroup take more than {MAX_BYTES} bytes"));
        }
        let (groups, checks) = (dispatch.groups, dispatch.checks);
        let (threads, private_words) = (threads as u32, private_words as usize);
        Ok(Self {
            program,
            groups,
            size,
            threads,
            wave_size,
            spaces,
            presets,
            private_words,
            checks,
        })
    }

    pub fn group_id(&self, group: u64) -> [u32; 3] {
        unflatten(group, self.groups)
    }

    /// The thread with this index in its workgroup.
    pub fn thread(&self, group: u64, index: u32) -> Thread {
        let (group, local) = (self.group_id(group), unflatten(index as u64, self.size));
        let id = [0, 1, 2]
            .map(|axis| group[axis].wrapping_mul(self.size[axis]).wrapping_add(local[axis]));
        Thread { id, group, local }
    }
}

fn unflatten(index: u64, [x, y, _]: [u32; 3]) -> [u32; 3] {
    let (x, y) = (x.max(1) as u64, y.max(1) as u64);
    [index % x, index / x % y, index / x / y].map(|coordinate| coordinate as u32)
}

/// Where a bound resource lies. If it is of the wrong kind, the error says what is wanted.
fn bind<'a>(kind: &ResourceKind, bound: Option<&'a Bound<'a>>) -> Result<Space<'a>, &'static str> {
    match (kind, bound) {
        (ResourceKind::Texture(..), Some(Bound::Textures(views))) if !views.is_empty() => {
            Ok(Space::Textures(views))
        }
        (ResourceKind::Texture(..), _) => Err("a texture"),
        (ResourceKind::Sampler(_), Some(Bound::Samplers(all))) if !all.is_empty() => {
            Ok(Space::Samplers(all))
        }
        (ResourceKind::Sampler(_), _) => Err("a sampler"),
        (_, Some(Bound::Buffer(words))) if words.len() < 1 << 29 => Ok(Space::Shared(words)),
        _ => Err("a buffer of less than 2 GiB"),
    }
}

fn value(preset: &Preset, dispatch: &Dispatch, spaces: &[Space]) -> u32 {
    let given =
        |id| dispatch.constants.iter().find(|&&(given, _)| given == id).map(|&(_, value)| value);
    match *preset {
        Preset::Constant(bits) => bits,
        Preset::Specialization { id, ty, default } => given(id).map_or(default, |value| match ty {
            Type::F32 => (value as f32).to_bits(),
            Type::F64 => value.to_bits() as u32,
            Type::I32 => value as i32 as u32,
            _ => value as u32,
        }),
        Preset::HighWord { id, default } => {
            given(id).map_or(default, |value| (value.to_bits() >> 32) as u32)
        }
        Preset::Length { resource, offset, stride } => {
            (spaces[resource as usize].words().len() as u32 * 4).saturating_sub(offset) / stride
        }
        Preset::System(..) => 0,
    }
}
