//! A pipeline that hot reloading may replace.

use super::{Context, Error};
use crate::table::EntryPoint;

/// Makes a pipeline again, from other code for each of its stages.
pub(crate) trait Rebuild<T>:
    Fn(&Context, &[&'static EntryPoint]) -> Result<T, Error> + Send + Sync + 'static
{
}

impl<T, F: Fn(&Context, &[&'static EntryPoint]) -> Result<T, Error> + Send + Sync + 'static>
    Rebuild<T> for F
{
}

pub(crate) struct Live<T> {
    first: T,
    #[cfg(feature = "hot-reload")]
    later: Option<reload::Versions<T>>,
}

impl<T> Live<T> {
    pub fn fixed(first: T) -> Self {
        Self {
            first,
            #[cfg(feature = "hot-reload")]
            later: None,
        }
    }
}

#[cfg(not(feature = "hot-reload"))]
impl<T> Live<T> {
    pub fn new(first: T, _: &[&'static EntryPoint], _: impl Rebuild<T>) -> Self {
        Self::fixed(first)
    }

    pub fn get(&self, _: &Context) -> &T {
        &self.first
    }
}

#[cfg(feature = "hot-reload")]
mod reload {
    use std::sync::{Mutex, OnceLock};

    use super::{Context, EntryPoint, Live, Rebuild};
    use crate::gpu::lock;
    use crate::recompile::watch;

    pub struct Versions<T> {
        originals: Vec<&'static EntryPoint>,
        rebuild: Box<dyn Rebuild<T>>,
        /// The count of edits when it last looked, and the code that it found then.
        tried: Mutex<(u64, Vec<&'static EntryPoint>)>,
        built: Next<T>,
    }

    /// A list that only grows, since users may hold a reference to any version.
    struct Next<T>(OnceLock<Box<(T, Next<T>)>>);

    impl<T> Next<T> {
        fn last(&self) -> Option<&(T, Next<T>)> {
            std::iter::successors(self.0.get(), |version| version.1.0.get())
                .last()
                .map(|version| &**version)
        }
    }

    impl<T> Live<T> {
        pub fn new(first: T, stages: &[&'static EntryPoint], rebuild: impl Rebuild<T>) -> Self {
            let is_watched = stages.iter().filter(|entry| watch::start(entry)).count() > 0;
            let later = is_watched.then(|| Versions {
                originals: stages.into(),
                rebuild: Box::new(rebuild),
                tried: Mutex::new((0, stages.into())),
                built: Next(OnceLock::new()),
            });
            Self { first, later }
        }

        /// The version for the last edit that wgpu has accepted.
        pub fn get(&self, ctx: &Context) -> &T {
            let Some(Versions { originals, rebuild, tried, built }) = &self.later else {
                return &self.first;
            };
            let (mut tried, edits) = (lock(tried), watch::edits());
            if std::mem::replace(&mut tried.0, edits) != edits {
                let stages = watch::latest(originals);
                if std::mem::replace(&mut tried.1, stages) != tried.1 {
                    match rebuild(ctx, &tried.1) {
                        Ok(new) => {
                            let end = built.last().map_or(built, |last| &last.1);
                            end.0.get_or_init(|| Box::new((new, Next(OnceLock::new()))));
                        }
                        Err(error) => {
                            eprintln!("error: {error}\ninslang: kept the last good pipeline")
                        }
                    }
                }
            }
            built.last().map_or(&self.first, |last| &last.0)
        }
    }
}
