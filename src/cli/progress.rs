//! Progress on stderr: a bar on a terminal, and a line for each stage that ends.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::{escape_controls, note};

/// Shows a job's stages. Drop it before printing the summary.
#[derive(Default)]
pub struct Reporter(Mutex<Option<Bar>>);

impl Reporter {
    fn current(&self) -> MutexGuard<'_, Option<Bar>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl pivot::Progress for Reporter {
    fn stage(&self, stage: pivot::Stage, steps: Option<u64>) {
        let mut current = self.current();
        // The old stage prints its line before the new bar is drawn.
        *current = None;
        *current = Some(Bar::begin(&stage.to_string(), steps));
    }

    fn advance(&self, steps: u64) {
        if let Some(Bar(bar)) = &*self.current() {
            bar.inc(steps);
        }
    }
}

struct Bar(ProgressBar);

impl Bar {
    fn begin(name: &str, steps: Option<u64>) -> Self {
        let (bar, template) = match steps {
            Some(steps) => {
                (ProgressBar::new(steps), "{msg:40} {bar:24.cyan} {percent:>3}% {elapsed}")
            }
            None => (ProgressBar::no_length(), "{msg:40} {spinner:.cyan} {human_pos} {elapsed}"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = bar.with_style(style).with_message(escape_controls(name));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self(bar)
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
        note!("{:40} {:6.2} s", self.0.message(), self.0.elapsed().as_secs_f32());
    }
}
