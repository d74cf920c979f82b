//! A pipeline that hot reloading may replace.

use std::sync::{Arc, OnceLock};

use super::code::Code;
use super::{Context, Error};
use crate::table::EntryPoint;

/// Makes a pipeline again, from other code for each of its stages.
type Rebuild<T> = dyn Fn(&Context, Vec<Code>) -> Result<T, Error> + Send + Sync;

/// A pipeline, or whichever version of it belongs to the latest edit of its shaders.
pub(crate) enum Live<T> {
    Fixed(T),
    #[cfg_attr(not(feature = "hot-reload"), expect(dead_code))]
    Watched(Box<dyn Latest<T>>),
}

/// Gives the version for the last edit that wgpu has accepted, and keeps no earlier one.
pub(crate) trait Latest<T>: Send + Sync {
    fn latest(&self, ctx: &Context) -> Arc<T>;
}

impl<T: Send + Sync + 'static> Live<T> {
    /// A pipeline that follows edits to the files of its stages, given the `hot-reload` feature.
    #[cfg_attr(not(feature = "hot-reload"), expect(unused_variables))]
    pub fn new(first: T, stages: &[&'static EntryPoint], rebuild: Box<Rebuild<T>>) -> Self {
        #[cfg(feature = "hot-reload")]
        if crate::recompile::watch::start(stages.iter().filter_map(|table| table.recipe)) {
            return Self::Watched(Box::new(reload::Reloading::new(first, stages, rebuild)));
        }
        Self::Fixed(first)
    }

    /// The current version, which `holder` keeps alive.
    #[inline(always)]
    pub fn get<'a>(&'a self, ctx: &Context, holder: &'a mut Option<Arc<T>>) -> &'a T {
        match self {
            Self::Fixed(only) => only,
            Self::Watched(versions) => holder.insert(versions.latest(ctx)),
        }
    }

    /// The current version, which then stays alive for as long as `loans` does.
    pub fn lend<'a>(&'a self, ctx: &Context, loans: &'a Loans<T>) -> &'a T {
        match self {
            Self::Fixed(only) => only,
            Self::Watched(versions) => loans.keep(versions.latest(ctx)),
        }
    }
}

/// The versions that a user has been given references into. The list only grows, since any of those
/// references may still be in use.
pub(crate) struct Loans<T>(OnceLock<Box<Loan<T>>>);

struct Loan<T> {
    version: Arc<T>,
    later: Loans<T>,
}

impl<T> Default for Loans<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Loans<T> {
    fn keep(&self, version: Arc<T>) -> &T {
        let mut rest = self;
        loop {
            let loan = rest.0.get_or_init(|| {
                Box::new(Loan { version: version.clone(), later: Self::default() })
            });
            if Arc::ptr_eq(&loan.version, &version) {
                return &loan.version;
            }
            rest = &loan.later;
        }
    }
}

#[cfg(feature = "hot-reload")]
mod reload {
    use std::sync::{Arc, Mutex};

    use super::{Code, Context, EntryPoint, Latest, Rebuild};
    use crate::recompile::watch;
    use crate::sync::lock;

    pub struct Reloading<T> {
        tables: Vec<&'static EntryPoint>,
        rebuild: Box<Rebuild<T>>,
        state: Mutex<State<T>>,
    }

    struct State<T> {
        /// The count of edits when the code was last looked at.
        edits: u64,
        /// The code that was found then, whether or not wgpu has accepted it.
        tried: Vec<Code>,
        current: Arc<T>,
    }

    impl<T> Reloading<T> {
        pub fn new(first: T, tables: &[&'static EntryPoint], rebuild: Box<Rebuild<T>>) -> Self {
            let tried = tables.iter().copied().map(Code::of).collect();
            let state = Mutex::new(State { edits: 0, tried, current: Arc::new(first) });
            Self { tables: tables.into(), rebuild, state }
        }
    }

    impl<T: Send + Sync> Latest<T> for Reloading<T> {
        fn latest(&self, ctx: &Context) -> Arc<T> {
            let (mut state, edits) = (lock(&self.state), watch::edits());
            if state.edits != edits {
                state.edits = edits;
                let stages = last_saved(&self.tables);
                if state.tried != stages {
                    state.tried = stages.clone();
                    match (self.rebuild)(ctx, stages) {
                        Ok(new) => state.current = Arc::new(new),
                        Err(error) => {
                            eprintln!("error: {error}\ninslang: kept the last good pipeline")
                        }
                    }
                }
            }
            state.current.clone()
        }
    }

    /// The code of these entry points, as they were last saved.
    fn last_saved(tables: &[&'static EntryPoint]) -> Vec<Code> {
        let programs = watch::programs();
        let edited =
            |table| programs.iter().find(|program| program.has(table))?.code_for(table).ok();
        tables.iter().map(|&table| edited(table).unwrap_or_else(|| Code::of(table))).collect()
    }
}
