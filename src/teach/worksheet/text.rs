//! The worksheet for a terminal, block by block as the page has it.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::guess::Working;
use super::{Fate, LISTED, Sifting, Worksheet};
use crate::attack::event::{Filter, Role};
use crate::text::{Message, say};

impl Display for Worksheet {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.inputs > LISTED {
            true => say!("explain.title-cut", listed = LISTED, inputs = self.inputs),
            false => say!("explain.title"),
        }
        .fmt(f)?;
        self.write_signature(f)?;
        self.write_patterns(f)?;
        if let Some(working) = &self.solution {
            self.write_weights(f, working)?;
            self.write_biases(f, working)?;
        }
        match &self.search {
            Some(search) => write_filters(f, search)?,
            None => heading(f, say!("explain.no-search"))?,
        }
        self.write_scale(f)
    }
}

impl Worksheet {
    /// Neurons count from 1 through all layers, and the output follows them.
    fn name(&self, index: usize) -> Message {
        match index + 1 < self.needed.len() {
            true => say!("neuron.name", number = index + 1),
            false => say!("explain.output"),
        }
    }

    fn write_signature(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, say!("explain.signature"))?;
        line(f, say!("explain.signature-columns"))?;
        self.signature.iter().enumerate().try_for_each(|(id, tuple)| {
            let values = columns([tuple.b].iter().chain(&tuple.gamma));
            write!(f, "\n  {:5}{:6}{values}", piece(id), tuple.seen)
        })
    }

    fn write_patterns(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (count, bound) = (self.needed.len(), self.pattern_bound);
        heading(f, say!("explain.patterns", count, bound))?;
        line(f, say!("explain.patterns-note"))?;
        self.needed.iter().enumerate().try_for_each(|(index, needed)| {
            let name = needed.only.map_or(say!("explain.all-on"), |_| {
                say!("explain.only", neuron = self.name(index))
            });
            match needed.pieces.is_empty() {
                true => write!(f, "\n  {name:16}{}", say!("explain.not-found")),
                false => write!(f, "\n  {name:16}{}", pieces(&needed.pieces)),
            }
        })
    }

    fn write_weights(&self, f: &mut Formatter<'_>, working: &Working) -> fmt::Result {
        heading(f, say!("explain.weights", guess = guess(&working.roles)))?;
        let mut names = (0..).map(|index| self.name(index));
        for (system, layer) in working.layers.iter().zip(1usize..) {
            for (neuron, name) in system.neurons.iter().zip(&mut names) {
                let (factor, piece) = (short(neuron.factor), piece(neuron.piece));
                line(
                    f,
                    match layer {
                        1 => say!("explain.first-layer", name, factor, piece),
                        _ => say!("explain.later-layer", layer, name, factor, piece),
                    },
                )?;
                for (row, value) in system.matrix.iter().zip(&neuron.right) {
                    write!(f, "\n       {}  |{}", columns(row), columns([value]))?;
                }
                write!(f, "\n    w ={}", columns(&neuron.solution))?;
            }
        }
        Ok(())
    }

    fn write_biases(&self, f: &mut Formatter<'_>, working: &Working) -> fmt::Result {
        heading(f, say!("explain.biases"))?;
        write!(f, "\n       ")?;
        (0..working.biases.len()).try_for_each(|index| write!(f, "{:>14}", self.name(index)))?;
        write!(f, "  |{:>14}{:>14}", "g × B", "g")?;
        for equation in &working.equations {
            let (left, right) = (&equation.coefficients, [&equation.right, &equation.factor]);
            write!(f, "\n  {:5}{}  |{}", piece(equation.piece), columns(left), columns(right))?;
        }
        write!(f, "\n    b ={}", columns(&working.biases))
    }

    fn write_scale(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.scale.is_empty() {
            return Ok(());
        }
        heading(f, say!("explain.scale"))?;
        line(f, say!("explain.scale-note"))?;
        self.scale.iter().enumerate().try_for_each(|(index, row)| {
            let [own, scaled] = [(&row.weights, row.bias), (&row.scaled_weights, row.scaled_bias)]
                .map(|(weights, bias)| {
                    format!("({}), {}", weights.iter().map(|&w| short(w)).join(", "), short(bias))
                });
            let (name, divisor) = (self.name(index), short(row.divisor));
            write!(f, "\n  {name:11}{}", say!("explain.scaled", own, divisor, scaled))
        })
    }
}

fn write_filters(f: &mut Formatter<'_>, search: &Sifting) -> fmt::Result {
    let [all, signature, sign, agreeing] = search.left;
    heading(f, say!("explain.candidates", all, signature, sign, agreeing))?;
    if (search.sample.len() as u64) < search.left[0] {
        line(f, say!("explain.sample", count = search.sample.len()))?;
    }
    search.sample.iter().try_for_each(|Fate { roles, checks, kept }| {
        let fate = match checks.dropped_by {
            Some(Filter::Signature) => say!("explain.lacks", pieces = pieces(&checks.missing)),
            Some(Filter::Sign) => {
                say!("explain.wrong-sign", pieces = pieces(checks.contradicted.as_slice()))
            }
            _ => say!("explain.matching", agreeing = checks.agreeing, asked = checks.asked),
        };
        let fate = if *kept { say!("explain.kept", fate) } else { fate };
        write!(f, "\n  {}   {fate}", guess(roles))
    })
}

fn heading(f: &mut Formatter<'_>, text: Message) -> fmt::Result {
    write!(f, "\n\n{text}")
}

fn line(f: &mut Formatter<'_>, text: Message) -> fmt::Result {
    write!(f, "\n  {text}")
}

/// Like `B=10(+) C=01(+) A=11`.
fn guess(roles: &[Role]) -> String {
    let role = |Role { piece: id, only, sign, pattern }: &Role| {
        let bits = |layer: &Vec<bool>| layer.iter().map(|&on| u8::from(on)).join("");
        let sign = only.map_or("", |_| if *sign < 0.0 { "(-)" } else { "(+)" });
        let equals = if pattern.is_empty() { "" } else { "=" };
        format!("{}{equals}{}{sign}", piece(*id), pattern.iter().map(bits).join("."))
    };
    roles.iter().map(role).join(" ")
}

fn piece(id: usize) -> String {
    ('A'..='Z').nth(id).map_or_else(|| (id + 1).to_string(), String::from)
}

fn pieces(ids: &[usize]) -> String {
    ids.iter().map(|&id| piece(id)).join(", ")
}

/// Six decimals, as in the page's result.
fn number(value: f64) -> String {
    match value.abs() {
        ..5e-7 => format!("{:.6}", 0.0),
        ..1e5 => format!("{value:.6}"),
        _ => format!("{value:.6e}"),
    }
}

fn short(value: f64) -> String {
    match value.abs() {
        1e-4..1e5 => number(value).trim_end_matches('0').trim_end_matches('.').into(),
        0.0 => "0".into(),
        _ => format!("{value:.6e}"),
    }
}

fn columns<'a>(values: impl IntoIterator<Item = &'a f64>) -> String {
    values.into_iter().map(|&value| format!(" {:>13}", number(value))).join("")
}
