//! `hardlabel oracle`.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use hardlabel::formats::Rows;
use hardlabel::{Oracle, Query, Victim};

use crate::Result;
use crate::target::{Reading, Target};
use hardlabel::say;

/// Answers each row before it reads the next, so that a program can choose its rows by the answers.
pub fn run(victim: &Path, reading: &Reading) -> Result<()> {
    let Target { network, defences, .. } = Target::open(victim, reading)?;
    let mut victim = Victim::defended(&network, defences)?;
    let inputs = network.shape().inputs();
    let axes: Vec<u32> = (0..inputs as u32).collect();
    let (mut rows, mut output) = (Rows::new(io::stdin().lock(), inputs), io::stdout().lock());
    loop {
        let row = rows.next_row()?;
        for note in rows.take_notes() {
            let _ = writeln!(io::stderr(), "note: {note}");
        }
        let Some(row) = row else { return Ok(()) };
        let label = hardlabel::answer_text(victim.label(Query::new(&axes, &row)));
        match writeln!(output, "{label}").and_then(|()| output.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
            written => {
                written.map_err(|error| say!("command.cannot-print", report = error.to_string()))?
            }
        }
    }
}
