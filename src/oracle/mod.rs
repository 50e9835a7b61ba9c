//! The wall between a victim and an attack: a query goes in and a label comes out.

pub(crate) mod data;
mod defences;
pub(crate) mod range;
pub(crate) mod victim;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::network::{Label, Shape};
use range::InputRange;

pub use defences::{Defence, Defences, DefencesError};

/// Stands for the label of an input outside the oracle's domain, which is never asked.
pub(crate) const OUTSIDE: Label = Label::MAX;

/// What an oracle answers if it gives no label for this input.
pub const REFUSED: Label = Label::MAX - 1;
/// What it answers once it has ended the service for this client. The run then stops.
pub const CUT_OFF: Label = Label::MAX - 2;

pub(crate) fn is_withheld(label: Label) -> bool {
    label == REFUSED || label == CUT_OFF
}

/// An answer as logs and pipes write it: the label's number, `refused` or `cut-off`.
pub fn answer_text(label: Label) -> String {
    match label {
        REFUSED => "refused".into(),
        CUT_OFF => "cut-off".into(),
        _ => label.to_string(),
    }
}

/// An input, given by the coordinates that may differ from zero.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    axes: &'a [u32],
    values: &'a [f64],
}

impl<'a> Query<'a> {
    /// The input with `values[i]` on axis `axes[i]` and zero elsewhere. Axes must ascend, so that
    /// sums keep the order of a dense forward pass.
    ///
    /// # Panics
    /// If the two slices differ in length.
    pub fn new(axes: &'a [u32], values: &'a [f64]) -> Self {
        assert_eq!(axes.len(), values.len(), "a query needs one value per axis");
        debug_assert!(axes.is_sorted_by(|a, b| a < b), "axes must ascend");
        Self { axes, values }
    }

    /// The coordinates that may differ from zero, as `(axis, value)` in ascending order.
    pub fn entries(self) -> impl Iterator<Item = (usize, f64)> + Clone + 'a {
        let axes = self.axes.iter().map(|&axis| axis as usize);
        axes.zip(self.values.iter().copied())
    }

    pub(crate) fn axes(self) -> &'a [u32] {
        self.axes
    }

    pub(crate) fn values(self) -> &'a [f64] {
        self.values
    }
}

/// Whatever answers queries. An attack sees no more of its victim than this.
///
/// A defence of your own is an oracle that wraps another:
///
/// ```
/// use hardlabel::{Label, Network, Oracle, Query, REFUSED, Settings, Victim};
///
/// /// Refuses any question with an input beyond ±5.
/// struct Picky<O>(O);
///
/// impl<O: Oracle> Oracle for Picky<O> {
///     fn label(&mut self, query: Query<'_>) -> Label {
///         let is_odd = query.entries().any(|(_, value)| value.abs() > 5.0);
///         if is_odd { REFUSED } else { self.0.label(query) }
///     }
/// }
///
/// let victim = Network::random(&"2-4-1".parse()?, 1);
/// let mut service = Picky(Victim::new(&victim));
/// let settings = Settings::builder().attack(hardlabel::Attack::Train).max_queries(3000).build()?;
/// let run = hardlabel::extract(&mut service, &victim.shape(), &settings)?;
/// let audit = hardlabel::audit(&victim, &run.network.unwrap(), 0);
/// assert!(audit.agreement.share > 0.97);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Oracle {
    /// The label of one input, or [`REFUSED`], or [`CUT_OFF`].
    fn label(&mut self, query: Query<'_>) -> Label;

    /// The box of inputs that it is documented to take, if there is one. An attack then asks only
    /// inside it, and claims nothing outside. An oracle that wraps another must pass this on.
    fn domain(&self) -> Option<InputRange> {
        None
    }
}

impl<O: Oracle + ?Sized> Oracle for Box<O> {
    fn label(&mut self, query: Query<'_>) -> Label {
        O::label(self, query)
    }

    fn domain(&self) -> Option<InputRange> {
        O::domain(self)
    }
}

/// An oracle for a network of this shape, from a function that labels one whole input.
///
/// ```
/// use hardlabel::{Outcome, Settings, extract, oracle_from_fn};
///
/// let shape = "2-1".parse()?;
/// let mut oracle = oracle_from_fn(&shape, |x| usize::from(x[0] + 2.0 * x[1] > 1.0));
/// let run = extract(&mut oracle, &shape, &Settings::default())?;
/// assert_eq!(run.outcome, Outcome::Equivalent);
/// let weights = &run.network.unwrap().layers()[0].rows()[0];
/// assert!((weights[1] / weights[0] - 2.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn oracle_from_fn<F: FnMut(&[f64]) -> Label>(shape: &Shape, label: F) -> impl Oracle + use<F> {
    FromFn { input: vec![0.0; shape.inputs()], label }
}

struct FromFn<F> {
    /// All zeros between queries.
    input: Vec<f64>,
    label: F,
}

impl<F: FnMut(&[f64]) -> Label> Oracle for FromFn<F> {
    fn label(&mut self, query: Query<'_>) -> Label {
        query.entries().for_each(|(axis, value)| self.input[axis] = value);
        let label = (self.label)(&self.input);
        query.entries().for_each(|(axis, _)| self.input[axis] = 0.0);
        label
    }
}

/// Ends a run early, from any thread or from its own oracle or progress callback. Clones share
/// one flag. The run asks nothing more, and returns the best copy so far.
///
/// ```
/// use hardlabel::{Cancel, Network, Settings, Stop, Victim, extract_with_progress};
///
/// let (network, cancel) = (Network::random(&"8-4-1".parse()?, 1), Cancel::new());
/// let settings = Settings::builder().cancel(cancel.clone()).build()?;
/// let mut watch = |progress: hardlabel::Progress| {
///     if progress.queries > 1000 {
///         cancel.cancel();
///     }
/// };
/// let mut victim = Victim::new(&network);
/// let run = extract_with_progress(&mut victim, &network.shape(), &settings, &mut watch)?;
/// assert_eq!(run.stop, Stop::Cancelled);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that has not been raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Raises the flag, for good.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been raised.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Two are equal if they share their flag.
impl PartialEq for Cancel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Cancels a run after so many queries. A budget would change how the run spends them.
#[cfg(any(target_arch = "wasm32", test))]
pub(crate) struct CancelAfter<O> {
    pub oracle: O,
    pub queries: u64,
    pub cancel: Cancel,
}

#[cfg(any(target_arch = "wasm32", test))]
impl<O: Oracle> Oracle for CancelAfter<O> {
    fn label(&mut self, query: Query<'_>) -> Label {
        self.queries = self.queries.saturating_sub(1);
        if self.queries == 0 {
            self.cancel.cancel();
        }
        self.oracle.label(query)
    }

    fn domain(&self) -> Option<InputRange> {
        self.oracle.domain()
    }
}

/// No more queries may be made: the budget has run out, or the run was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spent;

/// The only way from an attack to its oracle, so that no query goes uncounted or leaves its domain.
pub(crate) struct Counted<'a> {
    oracle: &'a mut dyn Oracle,
    domain: Option<InputRange>,
    classes: usize,
    count: u64,
    budget: u64,
    held_back: u64,
    cancel: Cancel,
    /// An answer that is none of the shape's labels. It ends the run.
    pub stray_label: Option<Label>,
    pub is_cut_off: bool,
    /// What a refusal counts as: the last label, which blurs the boundary a little more, or if this
    /// is unset, [`OUTSIDE`].
    pub refusal: Option<Label>,
}

impl<'a> Counted<'a> {
    pub fn new(oracle: &'a mut dyn Oracle, classes: usize, budget: u64, cancel: Cancel) -> Self {
        let domain = oracle.domain();
        let (count, held_back, stray_label, is_cut_off) = Default::default();
        Self {
            oracle,
            domain,
            classes,
            count,
            budget,
            held_back,
            cancel,
            stray_label,
            is_cut_off,
            refusal: Some(0),
        }
    }

    pub fn domain(&self) -> Option<&InputRange> {
        self.domain.as_ref()
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn budget(&self) -> u64 {
        self.budget
    }

    /// The queries that may still be made, without those that are held back.
    pub fn left(&self) -> u64 {
        if self.is_cut_off { 0 } else { (self.budget - self.held_back).saturating_sub(self.count) }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled() || self.stray_label.is_some()
    }

    /// Keeps the last `queries` of the budget for later, in place of any kept before.
    pub fn hold_back(&mut self, queries: u64) {
        self.held_back = queries.min(self.budget);
    }

    /// Allows no more than `queries` further ones, until [`Counted::release`] gets what this returns.
    pub fn restrict(&mut self, queries: u64) -> [u64; 2] {
        let before = [self.budget, self.held_back];
        (self.budget, self.held_back) = (self.count + queries.min(self.left()), 0);
        before
    }

    pub fn release(&mut self, before: [u64; 2]) {
        [self.budget, self.held_back] = before;
    }

    /// The oracle's answer, or [`OUTSIDE`].
    pub fn label(&mut self, query: Query<'_>) -> Result<Label, Spent> {
        if self.left() == 0 || self.is_cancelled() {
            return Err(Spent);
        }
        if self.domain.as_ref().is_some_and(|domain| !domain.holds(query)) {
            return Ok(OUTSIDE);
        }
        self.count += 1;
        match self.oracle.label(query) {
            REFUSED => return Ok(self.refusal.unwrap_or(OUTSIDE)),
            CUT_OFF => self.is_cut_off = true,
            label if label >= self.classes => self.stray_label = Some(label),
            label => {
                self.refusal = self.refusal.and(Some(label));
                return Ok(label);
            }
        }
        Err(Spent)
    }
}
