//! A victim, its defences and the settings of an attack: the one way from those to a run, its audit
//! and its credits, for the command, the page and the library alike.

mod trade_off;

pub use trade_off::{Gain, Loss, TradeOff};

use crate::attack::{self, Attack, Extraction, Progress, Settings, SettingsError, Stop};
use crate::audit::{Audit, AuditError, Credit, Diagnosis, audit_run, credit_defences, diagnose};
use crate::network::Network;
use crate::oracle::victim::Victim;
use crate::oracle::{Defences, Oracle};

/// An attack on a victim whose weights are at hand. Only the audit looks at them.
///
/// ```
/// use hardlabel::{Defence, Defences, Network, Settings, Trial};
///
/// let victim = Network::random(&"2-2-1".parse()?, 1);
/// let defences = Defences::default().with(Defence::Float32);
/// let trial = Trial::new(&victim, defences, Settings::default())?;
/// let run = trial.attack(&mut |_| {})?;
/// let audit = trial.audit(&run)?;
/// for credit in trial.credits(&run, audit.as_ref(), &mut |_| {})? {
///     println!("{}", credit.sentence);
///     assert!(credit.aspect != hardlabel::Aspect::Labels || !credit.protected);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trial<'a> {
    victim: &'a Network,
    defences: Defences,
    settings: Settings,
}

impl<'a> Trial<'a> {
    /// A trial, if the victim can have these defences, and fits the settings. The attack is told them.
    pub fn new(
        victim: &'a Network,
        defences: Defences,
        settings: Settings,
    ) -> Result<Self, AuditError> {
        let settings = Settings { defences: defences.clone(), ..settings };
        attack::told_units(
            &Victim::defended(victim, defences.clone())?,
            &victim.shape(),
            &settings,
        )?;
        Ok(Self { victim, defences, settings })
    }

    /// How the victim answers.
    pub fn defences(&self) -> &Defences {
        &self.defences
    }

    /// How it is attacked.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The victim behind its defences, with no memory of any earlier query.
    pub fn oracle(&self) -> Box<dyn Oracle + 'a> {
        Victim::defended(self.victim, self.defences.clone())
            .expect("a trial's defences were checked")
    }

    /// Runs the attack, and calls `report` now and then.
    pub fn attack(&self, report: &mut dyn FnMut(Progress)) -> Result<Extraction, SettingsError> {
        self.attack_through(&mut self.oracle(), report)
    }

    /// The same through a wrapper of [`Trial::oracle`], such as a log.
    pub fn attack_through(
        &self,
        oracle: &mut dyn Oracle,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Extraction, SettingsError> {
        attack::extract_with_progress(oracle, &self.victim.shape(), &self.settings, report)
    }

    /// Compares a run's copy with the victim, where that run worked. None without a copy.
    pub fn audit(&self, run: &Extraction) -> Result<Option<Audit>, AuditError> {
        let settings = self.settings.after(run);
        let audit = |copy| audit_run(self.victim, self.defences.clone(), copy, &settings);
        run.network.as_ref().map(audit).transpose()
    }

    /// Whether there are credits to give. A budget is a defence too.
    pub fn is_defended(&self) -> bool {
        !self.defences.is_empty() || self.settings.max_queries.is_some()
    }

    /// What the defences changed in a run, which takes a second run without them. If that is
    /// cancelled, it is no fair comparison, and there are no credits.
    pub fn credits(
        &self,
        run: &Extraction,
        audit: Option<&Audit>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Vec<Credit>, AuditError> {
        let settings = Settings { max_queries: None, ..self.settings.clone() };
        let bare = Self::new(self.victim, Defences::default(), settings)?;
        let bare_run = bare.attack(report)?;
        if bare_run.stop == Stop::Cancelled {
            return Ok(Vec::new());
        }
        Ok(credit_defences((run, audit), (&bare_run, bare.audit(&bare_run)?.as_ref())))
    }

    /// If the paper's attack did not succeed: which of its conditions the victim breaks.
    pub fn diagnosis(&self, run: &Extraction) -> Option<Diagnosis> {
        let has_failed = self.settings.attack == Attack::Paper && !run.outcome.is_success();
        has_failed.then(|| diagnose(self.victim))
    }
}
