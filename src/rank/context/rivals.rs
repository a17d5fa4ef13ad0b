//! How each candidate for a slot compares with the first ones of its list.

use std::iter::zip;

use super::fit::Fit;
use super::signals::Signals;
use crate::index::words::Meaning;
use crate::rank::log_odds;

/// The rows that a candidate is compared with, so that no score depends on how many are asked for.
pub(crate) const LEADERS: usize = 8;

/// A margin over another form counts up to this.
const MAX_FORM_MARGIN: f32 = 5.0;

/// Added to the weight of a candidate's allies, so that a faint one says little.
const PRIOR_ALLIES: f32 = 0.2;

/// Keeps the first `wanted` fits, and fills in their signals that compare. Each fit has its meaning,
/// and its score out of context.
pub(super) fn compare(fits: &mut Vec<Fit>, meanings: &[Meaning], wanted: usize) {
    let measured = |fit: &Fit| fit.signals.map(|signals| (*fit, signals));
    let leaders: Vec<_> = fits.iter().take(LEADERS).filter_map(measured).collect();
    let total = leaders.iter().map(|(fit, _)| fit.score).sum::<f32>().max(f32::MIN_POSITIVE);
    let mean = |signal: fn(&Signals) -> f32| -> f32 {
        leaders.iter().map(|(fit, signals)| signal(signals) * fit.score / total).sum()
    };
    let (fluency, sense) = (mean(|it| it.fluency), mean(|it| it.sense));
    fits.truncate(wanted);
    for (Fit { signals, family, row, .. }, meaning) in zip(fits, meanings) {
        let Some(signals) = signals else { return };
        signals.alone_lead = signals.alone - log_odds(leaders[0].0.score);
        signals.fluency_lead = signals.fluency - fluency;
        signals.sense_lead = signals.sense - sense;

        let (mut allies, mut best_form) = (PRIOR_ALLIES, None);
        for ((other, its), its_meaning) in zip(&leaders, meanings).filter(|it| it.0.0.row != *row) {
            let closeness = meaning.cosine(its_meaning).max(0.0);
            let weight = other.score * closeness * closeness;
            signals.rival_sense = signals.rival_sense.max(other.score * (1.0 - closeness));
            signals.allied_sense += weight * (its.sense - sense);
            signals.allied_fluency += weight * (its.fluency - fluency);
            allies += weight;
            if other.family == *family {
                best_form = Some(its.fluency.max(best_form.unwrap_or(f32::MIN)));
            }
        }
        signals.allied_sense /= allies;
        signals.allied_fluency /= allies;
        if let Some(rival) = best_form {
            signals.has_other_form = 1.0;
            signals.form_margin =
                (signals.fluency - rival).clamp(-MAX_FORM_MARGIN, MAX_FORM_MARGIN);
        }
    }
}
