//! The challenge: its victims, a game against one, and the homework.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::run::Settings;
use super::{from_js, plain, to_js};
use crate::network::Network;
use crate::teach::challenge::board::Board;
use crate::teach::challenge::game::{Game, Notebook, Play};
use crate::teach::challenge::grade::{self, Goal, Grade, HandIn};
use crate::teach::challenge::homework::{self, Homework};
use crate::teach::challenge::levels::{self, Posed, Secret};
use crate::teach::challenge::outline::Sketch;
use crate::teach::challenge::pieces::{self, Ruled, TwoNeurons};
use crate::text::say;
use crate::view::{Picture, Viewer};

/// Any victim as a challenge: on the plane of its picture, and behind its clamp.
#[derive(Serialize, Tsify)]
pub struct Staged {
    victim: Network,
    picture: Picture,
    shape: Vec<usize>,
    /// Whether it has a clamp, but too many inputs to be played behind that.
    unclamped: bool,
}

pub(super) fn stage(victim: &Network, settings: Settings) -> Result<Staged, JsError> {
    let trial = settings.trial(victim, &crate::oracle::Cancel::new())?;
    let (range, clamp) = (trial.settings().range.as_ref(), trial.defences().clamp());
    let units = range.map(|range| range.units(victim.shape().inputs())).transpose()?;
    let mut viewer = Viewer::new(victim, Picture::within(victim, units));
    viewer.clamp = clamp;
    let behind = viewer.clamped().and_then(|clamped| clamped.network);
    Ok(Staged {
        unclamped: clamp.is_some() && behind.is_none(),
        victim: behind.unwrap_or_else(|| viewer.picture.network(victim)),
        shape: victim.shape().widths().to_vec(),
        picture: viewer.picture,
    })
}

/// The victim that a seed gives in a level.
#[wasm_bindgen]
pub fn pose(secret: Ts<Secret>, seed: u32) -> Result<Ts<Posed>, JsValue> {
    to_js(&levels::pose(from_js(secret)?, seed))
}

/// The sheet that a seed gives, with its key.
#[wasm_bindgen]
pub fn homework(seed: u32) -> Result<Ts<Homework>, JsValue> {
    to_js(&homework::homework(seed))
}

/// Two neurons, and the pieces on which each is on alone.
#[derive(Serialize, Tsify)]
pub struct Paired {
    outer: [usize; 2],
    #[serde(flatten)]
    solution: TwoNeurons,
}

/// A game. Only `play` and `grade` tell anything of the victim.
#[wasm_bindgen]
pub struct Hidden(Game);

#[wasm_bindgen]
impl Hidden {
    /// With `budget` questions to ask.
    #[wasm_bindgen(constructor)]
    pub fn new(board: Ts<Board>, budget: u32) -> Result<Hidden, JsValue> {
        let board = from_js(board)?;
        match board.victim.shape().inputs() {
            2 => Ok(Self(Game::new(board, budget))),
            _ => Err(JsError::from(say!("core.two-inputs")).into()),
        }
    }

    /// Makes a move, or throws why not.
    pub fn play(&mut self, chosen: Ts<Play>) -> Result<(), JsValue> {
        Ok(self.0.play(from_js(chosen)?).map_err(JsError::from)?)
    }

    /// All that the player knows.
    pub fn notebook(&self) -> Result<Ts<Notebook>, JsValue> {
        to_js(&self.0.notebook)
    }

    /// The line through the boundary points.
    pub fn rule(&self) -> Result<Ts<Ruled>, JsValue> {
        let refusal = || JsError::from(say!("move.needs-two-points"));
        to_js(&pieces::rule(&self.0.notebook.points).ok_or_else(refusal)?)
    }

    /// The network, if both neurons are on along this piece.
    pub fn solve(&self, both: usize) -> Result<Ts<Paired>, JsValue> {
        let all = &self.0.notebook.pieces;
        let solve = |outer @ [one, two]: [usize; 2]| {
            let solution = pieces::two_neurons([all[one], all[two], *all.get(both)?])?;
            Some(Paired { outer, solution })
        };
        let refusal = || JsError::from(say!("move.needs-three-pieces"));
        to_js(&pieces::outer(all, both).and_then(solve).ok_or_else(refusal)?)
    }

    /// The measured pieces, joined.
    pub fn join(&self) -> Result<Option<Ts<Sketch>>, JsValue> {
        Sketch::joined(&self.0.board, &self.0.notebook).as_ref().map(to_js).transpose()
    }

    /// Loops drawn by hand, filled by the player's answers.
    pub fn fill(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Vertex[][]")] loops: JsValue,
    ) -> Result<Ts<Sketch>, JsValue> {
        to_js(&Sketch::drawn(serde_wasm_bindgen::from_value(loops)?, &self.0.notebook.asked))
    }

    /// The indices of the player's answers that a copy gets wrong.
    #[wasm_bindgen(unchecked_return_type = "number[]")]
    pub fn contradicted(&self, answer: Ts<HandIn>) -> Result<JsValue, JsValue> {
        let (Game { board, notebook, .. }, answer) = (&self.0, from_js(answer)?);
        let copy = answer.labeller().map_err(JsError::from)?;
        plain(&grade::contradicted(board, copy, &notebook.asked))
    }

    /// How good an answer is.
    pub fn grade(&self, goal: Ts<Goal>, answer: Ts<HandIn>) -> Result<Ts<Grade>, JsValue> {
        let grade = grade::grade(&self.0.board, from_js(goal)?, &from_js(answer)?);
        to_js(&grade.map_err(JsError::from)?)
    }
}
