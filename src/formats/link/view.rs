//! The fields of a link that change what is shown, and not the run.

use serde::{Deserialize, Serialize};

use super::bytes::{Reader, Writer};
use super::sharing::{Deck, TITLE, check_title};
use super::{LinkError, is_name};
use crate::math::polygon::Window;

const PLACE: u32 = 65;
const SWITCHES: u32 = 66;
const CAMERA: u32 = 67;
const FRAME: u32 = 68;
const WORKSHEET: u32 = 69;
const ORBIT: u32 = 70;
const SLICE: u32 = 71;
const BEND: u32 = 72;
const DIGIT: u32 = 73;
const CANCELLED: u32 = 76;

/// No view lies farther out, or is smaller than the inverse.
const FARTHEST: f64 = 1e90;

/// The pad takes no more.
const MOST_STROKES: usize = 500;

/// A moment of a story, which stays the same however the story grows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Place {
    /// The id of a step.
    step: String,
    /// Which of that step's beats, from 0.
    beat: u32,
    /// How much of the beat has played, from 0 to 1.
    share: f64,
}

/// What is on the pad of a digit reader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Digit {
    /// `x0, y0, x1, y1` for each straight stroke.
    strokes: Vec<u8>,
    /// Whether it is shown with the pixels that fool the victim.
    fooled: bool,
}

/// How the page shows a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub(crate) struct View {
    /// Takes the place of the demo's position.
    place: Option<Place>,
    /// The sender's own words.
    title: Option<String>,
    /// Other moments to step through.
    pub(super) deck: Option<Deck>,
    /// Whether the receiver is to copy the victim, and not to watch.
    pub(super) challenge: bool,
    /// The groups of controls that are left out.
    pub(super) hide: Vec<String>,
    /// How many events the run had reported when it was cancelled.
    cancelled: Option<u32>,
    /// Whether the story waits, even at its start.
    paused: bool,
    /// Whether the victim's panel is veiled.
    hidden: bool,
    /// Whether the result stands beside the other attack's.
    compare: bool,
    /// Whether the weights and caveats are open at the result.
    details: bool,
    /// Whether the story is told briefly.
    brief: bool,
    /// Whether it is shown as the page's opening.
    intro: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    digit: Option<Digit>,
    /// The centre and the radius of a view that was moved by hand.
    camera: Option<[f64; 3]>,
    /// The part of the plane in which the victim was drawn.
    frame: Option<Window>,
    /// The block at which the worksheet is open, or how it follows the story.
    worksheet: Option<String>,
    /// Whether two inputs are shown as a landscape.
    landscape: bool,
    /// Whether three inputs are shown on a slice, and not in 3-D.
    flat: bool,
    /// Whether 3-D shows where the neurons switch.
    planes: bool,
    /// The turn and the tilt of those views, in radians, if they were moved by hand.
    orbit: Option<[f64; 2]>,
    /// The height of a plane through the 3-D view, from −1 to 1.
    slice: Option<f64>,
    /// How many stops the copy is slid along the networks that have its labels.
    bend: Option<f64>,
}

impl View {
    pub(super) fn has_place(&self) -> bool {
        self.place.is_some()
    }

    /// From the lowest bit up. A bit keeps its meaning for ever.
    fn switches(&mut self) -> [&mut bool; 9] {
        let Self {
            paused, hidden, compare, details, brief, intro, landscape, flat, planes, ..
        } = self;
        [paused, hidden, compare, details, brief, intro, landscape, flat, planes]
    }

    pub(super) fn check(&self) -> Result<(), LinkError> {
        self.title.as_deref().map_or(Ok(()), check_title)?;
        self.deck.as_ref().map_or(Ok(()), Deck::check)?;
        let is_near = |values: &[f64]| values.iter().all(|value| value.abs() <= FARTHEST);
        let is_size = |size: f64| size >= 1.0 / FARTHEST;
        let holds = (self.place.as_ref())
            .is_none_or(|place| is_name(&place.step) && (0.0..=1.0).contains(&place.share))
            && self.worksheet.as_deref().is_none_or(is_name)
            && self.hide.iter().all(|group| is_name(group))
            && self.orbit.is_none_or(|orbit| is_near(&orbit))
            && self.slice.is_none_or(|slice| slice.abs() <= 1.0)
            && is_near(self.bend.as_slice())
            && self.camera.is_none_or(|camera| is_near(&camera) && is_size(camera[2]))
            && self.frame.is_none_or(|frame @ [left, bottom, right, top]| {
                is_near(&frame) && is_size(right - left) && is_size(top - bottom)
            });
        holds.then_some(()).ok_or(LinkError::Malformed)
    }

    pub(super) fn write(&self, fields: &mut Writer) {
        if let Some(Place { step, beat, share }) = &self.place {
            fields.field(PLACE, |field| {
                field.whole(*beat);
                field.float(*share);
                field.0.extend(step.bytes());
            });
        }
        let bits = self.clone().switches().iter().rfold(0, |bits, on| 2 * bits + u32::from(**on));
        if bits != 0 {
            fields.field(SWITCHES, |field| field.whole(bits));
        }
        write_floats(fields, CAMERA, self.camera.as_slice().as_flattened());
        write_floats(fields, FRAME, self.frame.as_slice().as_flattened());
        if let Some(block) = &self.worksheet {
            fields.field(WORKSHEET, |field| field.0.extend(block.bytes()));
        }
        write_floats(fields, ORBIT, self.orbit.as_slice().as_flattened());
        write_floats(fields, SLICE, self.slice.as_slice());
        write_floats(fields, BEND, self.bend.as_slice());
        if let Some(Digit { strokes, fooled }) = &self.digit {
            fields.field(DIGIT, |field| {
                field.whole(u32::from(*fooled));
                field.0.extend(strokes);
            });
        }
        if let Some(title) = &self.title {
            fields.field(TITLE, |field| field.0.extend(title.bytes()));
        }
        if let Some(deck) = &self.deck {
            deck.write(fields);
        }
        if let Some(events) = self.cancelled {
            fields.field(CANCELLED, |field| field.whole(events));
        }
    }

    /// Takes one field. It passes over tags and bits from newer releases.
    pub(super) fn read(&mut self, tag: u32, field: &mut Reader) -> Result<(), LinkError> {
        match tag {
            PLACE => {
                let (beat, share) = (field.whole()?, field.float()?);
                self.place = Some(Place { step: field.text(), beat, share });
            }
            DIGIT => {
                let fooled = field.whole()? == 1;
                let strokes = field.take(field.0.len().min(MOST_STROKES * 4) / 4 * 4)?.to_vec();
                self.digit = Some(Digit { strokes, fooled });
            }
            TITLE => self.title = Some(field.text()),
            CANCELLED => self.cancelled = Some(field.whole()?),
            SWITCHES => {
                let bits = field.whole()?;
                for (bit, on) in self.switches().into_iter().enumerate() {
                    *on = bits >> bit & 1 == 1;
                }
            }
            CAMERA => self.camera = Some(field.floats()?),
            FRAME => self.frame = Some(field.floats()?),
            WORKSHEET => self.worksheet = Some(field.text()),
            ORBIT => self.orbit = Some(field.floats()?),
            SLICE => self.slice = Some(field.float()?),
            BEND => self.bend = Some(field.float()?),
            _ => field.0 = &[],
        }
        Ok(())
    }
}

/// A field without values is left out.
fn write_floats(fields: &mut Writer, tag: u32, values: &[f64]) {
    if !values.is_empty() {
        fields.field(tag, |field| values.iter().for_each(|&value| field.float(value)));
    }
}
