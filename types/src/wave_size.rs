//! How many threads a wave has.

use core::fmt;

/// The threads of a wave: a power of two from 4 to 128, as on real devices. The default is 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WaveSize(u32);

impl WaveSize {
    /// Every size, in ascending order.
    pub const ALL: [Self; 6] = [Self(4), Self(8), Self(16), Self(32), Self(64), Self(128)];

    /// The size of this many lanes, or `None` unless that is one of [`ALL`](Self::ALL).
    pub const fn new(lanes: u32) -> Option<Self> {
        if lanes.is_power_of_two() && matches!(lanes, 4..=128) { Some(Self(lanes)) } else { None }
    }

    /// The number of threads.
    pub const fn lanes(self) -> u32 {
        self.0
    }
}

impl Default for WaveSize {
    fn default() -> Self {
        Self(32)
    }
}

/// The sizes of wave at which a kernel is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaveSizes {
    min: WaveSize,
    max: WaveSize,
    preferred: Option<WaveSize>,
}

impl WaveSizes {
    /// The sizes from `min` to `max`. It is `None` unless each number is a [`WaveSize`], and
    /// `min <= preferred <= max`.
    pub const fn new(min: u32, max: u32, preferred: Option<u32>) -> Option<Self> {
        let (Some(least), Some(greatest)) = (WaveSize::new(min), WaveSize::new(max)) else {
            return None;
        };
        let preferred = match preferred {
            None if min <= max => None,
            Some(lanes) if min <= lanes && lanes <= max && lanes.is_power_of_two() => {
                Some(WaveSize(lanes))
            }
            _ => return None,
        };
        Some(Self { min: least, max: greatest, preferred })
    }

    /// The least size.
    pub fn min(self) -> WaveSize {
        self.min
    }

    /// The greatest size.
    pub fn max(self) -> WaveSize {
        self.max
    }

    /// The size that the kernel's author would choose, if they named one.
    pub fn preferred(self) -> Option<WaveSize> {
        self.preferred
    }

    /// Whether the kernel is right at this size.
    pub fn contains(self, size: WaveSize) -> bool {
        (self.min..=self.max).contains(&size)
    }

    /// `wanted` if that is allowed, or else the preferred size, or else the nearest.
    pub fn choose(self, wanted: WaveSize) -> WaveSize {
        match self.preferred {
            Some(preferred) if !self.contains(wanted) => preferred,
            _ => wanted.clamp(self.min, self.max),
        }
    }
}

impl fmt::Display for WaveSizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.min != self.max {
            write!(f, "{} to ", self.min.0)?;
        }
        write!(f, "{} lanes", self.max.0)
    }
}
