//! Progress bars on standard error.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use nodelens_graph_core::Observer;

/// A shorter stage would only flicker.
const DELAY: Duration = Duration::from_millis(200);

/// One bar for each stage that takes a while.
pub struct Bars {
    display: MultiProgress,
    style: ProgressStyle,
    stages: Mutex<HashMap<u64, ProgressBar>>,
}

impl Bars {
    pub fn new(display: MultiProgress) -> Self {
        let style = ProgressStyle::with_template("{msg:24!} {bar:32} {percent:>3}% {elapsed:>4}");
        Self { display, style: style.expect("the template is valid"), stages: Mutex::default() }
    }

    fn stages(&self) -> MutexGuard<'_, HashMap<u64, ProgressBar>> {
        self.stages.lock().expect("drawing does not panic")
    }
}

impl Observer for Bars {
    fn started(&self, stage: u64, name: &str, total: u64) {
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden());
        self.stages()
            .insert(stage, bar.with_style(self.style.clone()).with_message(name.to_owned()));
    }

    fn advanced(&self, stage: u64, steps: u64) {
        if let Some(bar) = self.stages().get(&stage) {
            if bar.is_hidden() && bar.elapsed() > DELAY {
                self.display.add(bar.clone());
            }
            bar.inc(steps);
        }
    }

    fn finished(&self, stage: u64) {
        if let Some(bar) = self.stages().remove(&stage) {
            bar.finish_and_clear();
        }
    }
}
