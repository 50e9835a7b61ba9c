//! `hardlabel oracle`.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::path::Path;

use hardlabel::{Oracle, Query, Victim};

use crate::target::Target;
use crate::{Result, rows};

/// A line may be this long, and longer by this much for each input.
const LINE_BYTES: [usize; 2] = [1 << 16, 128];

/// Answers each row before it reads the next, so that a program can choose its rows by the answers.
pub fn run(victim: &Path) -> Result<()> {
    let Target { network, defences, .. } = Target::open(victim)?;
    let mut victim = Victim::defended(&network, defences)?;
    let inputs = network.shape().inputs();
    let axes: Vec<u32> = (0..inputs as u32).collect();
    let limit = LINE_BYTES[0] + LINE_BYTES[1] * inputs;
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    // A header that no row follows was a bad row after all.
    let (mut is_first, mut header) = (true, Ok(()));
    for number in 1u64.. {
        let at_line = |cause: String| format!("line {number}: {cause}");
        let mut line = String::new();
        match input.by_ref().take(limit as u64 + 1).read_line(&mut line) {
            Ok(0) => break,
            Ok(length) if length > limit => Err(at_line(format!("it is over {limit} bytes long")))?,
            read => read.map_err(|error| at_line(error.to_string()))?,
        };
        let fields = rows::fields(&line);
        if fields.is_empty() {
            continue;
        }
        let values = rows::numbers(&fields, inputs).map_err(at_line);
        if std::mem::take(&mut is_first) && fields.len() == inputs && rows::is_header(&fields) {
            let _ = writeln!(io::stderr(), "note: line {number} is taken for a header");
            header = values.map(drop);
            continue;
        }
        header = Ok(());
        let label = victim.label(Query::new(&axes, &values?));
        match writeln!(output, "{label}").and_then(|()| output.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
            written => written.map_err(|error| format!("cannot print a label: {error}"))?,
        }
    }
    Ok(header?)
}
