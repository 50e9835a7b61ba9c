//! Signs of life on standard error. A short run shows none.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use hardlabel::Progress;
use hardlabel::say;

const FIRST: Duration = Duration::from_millis(500);
/// A terminal's line is rewritten in place, and a log gains a line each time.
const TERMINAL_PAUSE: Duration = Duration::from_millis(100);
const LOG_PAUSE: Duration = Duration::from_secs(5);

pub struct Meter {
    start: Instant,
    /// When the next line is due, from the start. None keeps the meter silent.
    due: Option<Duration>,
    terminal: bool,
    /// The length of the line that stands on the terminal.
    width: usize,
}

impl Meter {
    pub fn new(only_on_terminal: bool) -> Self {
        let terminal = io::stderr().is_terminal();
        let due = (terminal || !only_on_terminal).then_some(FIRST);
        Self { start: Instant::now(), due, terminal, width: 0 }
    }

    pub fn show(&mut self, progress: Progress) {
        let elapsed = self.start.elapsed();
        if self.due.is_none_or(|due| elapsed < due) {
            return;
        }
        self.due = Some(elapsed + if self.terminal { TERMINAL_PAUSE } else { LOG_PAUSE });
        let share = progress.share.map(|share| format!(" ({:.0}%)", 100.0 * share));
        let (seconds, share) = (format!("{:.1}", elapsed.as_secs_f64()), share.unwrap_or_default());
        let Progress { queries: count, step, .. } = progress;
        let line = say!("command.progress", seconds, count, step, share).to_string();
        // Progress that cannot be shown is no reason to stop.
        if self.terminal {
            self.width = self.width.max(line.len());
            let _ = write!(io::stderr(), "\r{line:0$}", self.width);
        } else {
            let _ = writeln!(io::stderr(), "{line}");
        }
    }

    pub fn clear(self) {
        if self.width > 0 {
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.width));
        }
    }
}
