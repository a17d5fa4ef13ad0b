//! From signals to the log-odds of being right: a small neural network.
//!
//! Each signal counts directly, as in a logistic regression, and through one layer of rectified
//! units. Those let one signal decide how much another matters.

use std::iter::zip;

use itertools::{Itertools, izip};

const UNITS: usize = 16;

/// Declares a struct of named signals, and the [`Network`] that a file of weights gives them, if they
/// have only one.
macro_rules! signals {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A value for each signal.
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct Signals {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Signals {
            const NAMES: &[&str] = &[$(stringify!($name),)*];

            fn values(&self) -> &[f32] {
                bytemuck::cast_slice(std::slice::from_ref(self))
            }

            /// Each signal's name, its value, and its part of what `network` gives.
            fn explained_by<'a>(
                &'a self,
                network: &'a $crate::rank::Network,
            ) -> impl Iterator<Item = (&'static str, f32, f32)> {
                let effects = network.effects(self.values());
                itertools::izip!(Self::NAMES.iter().copied(), self.values().iter().copied(), effects)
            }
        }
    };
    (weights: $weights:literal; $($fields:tt)*) => {
        signals! { $($fields)* }

        impl Signals {
            fn network() -> &'static $crate::rank::Network {
                use $crate::rank::Network;
                static NETWORK: std::sync::OnceLock<Network> = std::sync::OnceLock::new();
                NETWORK.get_or_init(|| Network::parse(Self::NAMES, include_str!($weights)))
            }

            /// What they add to the log-odds of being right.
            #[inline]
            pub fn log_odds(&self) -> f32 {
                Self::network().apply(self.values())
            }

            /// Each signal's name, its value, and its part of [`Self::log_odds`].
            pub fn explained(&self) -> impl Iterator<Item = (&'static str, f32, f32)> {
                self.explained_by(Self::network())
            }
        }
    };
}
pub(crate) use signals;

/// It has no biases: a signal that is always 1 serves as one.
pub(crate) struct Network {
    /// For each signal.
    direct: Vec<f32>,
    /// From each signal to each unit.
    hidden: Vec<[f32; UNITS]>,
    /// From each unit.
    output: [f32; UNITS],
}

impl Network {
    /// Reads what `scripts/fit_model.py` writes: a row for each signal, with its name, its direct
    /// weight and one for each unit, and a last row for the output.
    ///
    /// # Panics
    ///
    /// If the table, which is part of the program, is not for these signals.
    pub fn parse(names: &[&str], table: &str) -> Self {
        let row = |(&name, line): (&&str, &str)| {
            let mut cells = line.strip_prefix(name)?.strip_prefix('\t')?.split('\t');
            let direct: f32 = cells.next()?.parse().ok()?;
            Some((direct, cells.map_while(|cell| cell.parse().ok()).collect_array()?))
        };
        let rows = names.iter().chain(&["output"]).zip_eq(table.lines()).map(row);
        let (direct, mut hidden): (Vec<_>, Vec<_>) =
            rows.collect::<Option<_>>().expect("the weights are those of the signals");
        let output = hidden.pop().unwrap_or_default();
        Self { direct, hidden, output }
    }

    #[inline]
    pub fn apply(&self, values: &[f32]) -> f32 {
        let units = self.units(values).map(|sum| sum.max(0.0));
        dot(values, &self.direct) + dot(&units, &self.output)
    }

    /// Around any input the network is linear, so each value times its slope is its exact part.
    pub fn effects(&self, values: &[f32]) -> impl Iterator<Item = f32> {
        let mut active = self.output;
        zip(&mut active, self.units(values)).for_each(|(weight, sum)| *weight *= flag(sum > 0.0));
        let slopes = zip(&self.direct, &self.hidden).map(move |(own, row)| own + dot(row, &active));
        // Adding 0 turns -0 into 0.
        zip(values, slopes).map(|(value, slope)| value * slope + 0.0)
    }

    #[inline]
    fn units(&self, values: &[f32]) -> [f32; UNITS] {
        let mut sums = [0.0; UNITS];
        for (value, row) in zip(values, &self.hidden) {
            zip(&mut sums, row).for_each(|(sum, weight)| *sum += value * weight);
        }
        sums
    }
}

/// It keeps several sums, so that no addition waits for the one before.
#[inline]
fn dot(one: &[f32], other: &[f32]) -> f32 {
    const LANES: usize = 8;
    let [(one, one_rest), (other, other_rest)] = [one, other].map(<[f32]>::as_chunks::<LANES>);
    let mut sums = [0.0; LANES];
    let mut add =
        |a: &[f32], b: &[f32]| izip!(&mut sums, a, b).for_each(|(sum, a, b)| *sum += a * b);
    zip(one, other).for_each(|(a, b)| add(a, b));
    add(one_rest, other_rest);
    sums.iter().sum()
}

/// The logistic function.
#[inline]
pub(crate) fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Its inverse, kept finite.
#[inline]
pub(crate) fn log_odds(chance: f32) -> f32 {
    (chance.max(f32::MIN_POSITIVE) / (1.0 - chance).max(f32::EPSILON)).ln()
}

#[inline]
pub(crate) fn flag(is_set: bool) -> f32 {
    f32::from(u8::from(is_set))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_effects_add_up_to_the_output() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut number = || random.f32() - 0.5;
        let mut row = |name| format!("{name}\t{}\n", (0..=UNITS).map(|_| number()).join("\t"));
        let table = ["a", "b", "c", "output"].map(&mut row).concat();
        let network = Network::parse(&["a", "b", "c"], &table);
        for _ in 0..50 {
            let values = [number(), number(), 1.0];
            let sum: f32 = network.effects(&values).sum();
            assert!((sum - network.apply(&values)).abs() < 1e-5);
        }
    }
}
