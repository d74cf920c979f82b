//! What a profiler has found, as a list, as a table and as a Chrome trace.

use std::fmt::{self, Write};
use std::time::Duration;

use crate::gpu::PassTime;

/// The times that a [`Profiler`](super::Profiler) has collected. `Display` gives a table of totals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    passes: Vec<PassTime>,
}

/// The passes that have one name.
struct Total<'a> {
    label: &'a str,
    calls: usize,
    duration: Duration,
}

impl Profile {
    pub(super) fn new(mut passes: Vec<PassTime>) -> Self {
        let origin = passes.iter().map(|pass| pass.start).min().unwrap_or_default();
        for pass in &mut passes {
            pass.start -= origin;
        }
        Self { passes }
    }

    /// Each dispatch and render pass, in the order of submission. The earliest starts at zero.
    ///
    /// One that [`Batch::label`](crate::Batch::label) has not named has the name of its entry point,
    /// or is called `render pass`.
    pub fn passes(&self) -> &[PassTime] {
        &self.passes
    }

    /// The time of all passes that have this name.
    pub fn total(&self, label: &str) -> Duration {
        self.passes.iter().filter(|pass| pass.label == label).map(|pass| pass.duration).sum()
    }

    /// The JSON that Perfetto and `chrome://tracing` show as a timeline.
    pub fn chrome_trace(&self) -> String {
        let events = self.passes.iter().map(|PassTime { label, start, duration }| {
            let [start, duration] = [start, duration].map(|time| time.as_secs_f64() * 1e6);
            let name = JsonString(label);
            format!(
                r#"{{"name":{name},"ph":"X","pid":1,"tid":1,"ts":{start:.3},"dur":{duration:.3}}}"#
            )
        });
        format!("{{\"traceEvents\":[\n{}\n]}}\n", Vec::from_iter(events).join(",\n"))
    }

    /// In the order in which each name first occurs.
    fn totals(&self) -> Vec<Total<'_>> {
        let mut totals = Vec::<Total>::new();
        for PassTime { label, duration, .. } in &self.passes {
            let index =
                totals.iter().position(|total| total.label == label).unwrap_or(totals.len());
            if index == totals.len() {
                totals.push(Total { label, calls: 0, duration: Duration::ZERO });
            }
            totals[index].calls += 1;
            totals[index].duration += *duration;
        }
        totals
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>10} {:>6}  name", "ms", "calls")?;
        for Total { label, calls, duration } in self.totals() {
            write!(f, "\n{:10.3} {calls:6}  {label}", duration.as_secs_f64() * 1e3)?;
        }
        Ok(())
    }
}

struct JsonString<'a>(&'a str);

impl fmt::Display for JsonString<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for letter in self.0.chars() {
            match letter {
                '"' | '\\' | ..' ' => write!(f, "\\u{:04x}", u32::from(letter))?,
                _ => f.write_char(letter)?,
            }
        }
        f.write_char('"')
    }
}
