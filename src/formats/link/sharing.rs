//! What a sender adds to a link: a title, and a deck of other moments.

use serde::{Deserialize, Serialize};

use super::bytes::{Reader, Writer};
use super::{LinkError, decode, unwrap, wrap};

pub(super) const TITLE: u32 = 74;
pub(super) const DECK: u32 = 75;

pub(super) const LONGEST_TITLE: usize = 80;
pub(super) const MOST_SLIDES: usize = 40;

/// A title is one line, of characters that an SVG can hold too.
pub(super) fn check_title(title: &str) -> Result<(), LinkError> {
    let is_plain = |sign: char| !sign.is_control() && !matches!(sign, '\u{fffe}' | '\u{ffff}');
    match title.chars().count() {
        length if length > LONGEST_TITLE => Err(LinkError::LongTitle(length)),
        _ => title.chars().all(is_plain).then_some(()).ok_or(LinkError::Malformed),
    }
}

/// Moments to step through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Deck {
    /// Each is the fragment of a link without a deck.
    slides: Vec<String>,
    /// The slide that was last shown, unless the deck is still being collected.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    at: Option<u32>,
}

impl Deck {
    pub(super) fn check(&self) -> Result<(), LinkError> {
        if self.slides.len() > MOST_SLIDES {
            return Err(LinkError::ManySlides);
        }
        if self.slides.len() <= self.at.unwrap_or(0) as usize {
            return Err(LinkError::Malformed);
        }
        for slide in &self.slides {
            // Before it is decoded: a slide could be a copy of the whole link.
            let bytes = unwrap(slide)?;
            let mut fields = Reader(&bytes);
            while !fields.0.is_empty() {
                if fields.field()?.0 == DECK {
                    return Err(LinkError::Malformed);
                }
            }
            decode(slide)?;
        }
        Ok(())
    }

    /// A link starts with its victim, so a slide borrows its start from the link or an earlier
    /// slide, and each victim is written once.
    pub(super) fn write(&self, fields: &mut Writer) {
        let mut earlier = vec![fields.0.clone()];
        fields.field(DECK, |field| {
            field.whole(self.at.map_or(0, |at| at + 1));
            for slide in &self.slides {
                let bytes = unwrap(slide).expect("the deck was checked");
                let shared =
                    |other: &Vec<u8>| other.iter().zip(&bytes).take_while(|(a, b)| a == b).count();
                let (length, lender) = earlier.iter().map(shared).zip(0..).max().unwrap_or((0, 0));
                for number in [lender, length as u32, (bytes.len() - length) as u32] {
                    field.whole(number);
                }
                field.0.extend(&bytes[length..]);
                earlier.push(bytes);
            }
        });
    }

    /// `link` is the bytes of all the link's fields.
    pub(super) fn read(link: &[u8], field: &mut Reader) -> Result<Self, LinkError> {
        let at = field.whole()?.checked_sub(1);
        let mut earlier = vec![link.to_vec()];
        while !field.0.is_empty() {
            if earlier.len() > MOST_SLIDES {
                return Err(LinkError::ManySlides);
            }
            let (lender, length, rest) = (field.whole()?, field.whole()?, field.whole()?);
            let start = earlier.get(lender as usize).and_then(|bytes| bytes.get(..length as usize));
            earlier.push([start.ok_or(LinkError::Malformed)?, field.take(rest as usize)?].concat());
        }
        let slides = earlier[1..].iter().map(|bytes| wrap(bytes)).collect::<Result<_, _>>()?;
        Ok(Self { slides, at })
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Demo, Source, encode};
    use super::*;
    use crate::network::{Layer, Network};

    fn demo(weight: f64, position: f64) -> Demo {
        let layer = Layer::new(&[vec![weight; 100]], &[1.0]).unwrap();
        Demo { position, ..Demo::new(Source::Weights(Network::new(vec![layer]).unwrap())) }
    }

    fn with_deck(slides: Vec<String>, at: Option<u32>) -> Demo {
        let mut demo = demo(1.0 / 3.0, 0.0);
        demo.view.deck = Some(Deck { slides, at });
        demo
    }

    #[test]
    fn a_deck_comes_back_whole_and_holds_each_victim_once() {
        let slide = |at: u32| demo(1.0 / f64::from(3 + 4 * (at % 2)), f64::from(at) / 10.0);
        let slides: Vec<_> = (0..10).map(|at| encode(&slide(at)).unwrap()).collect();
        for at in [None, Some(0), Some(9)] {
            let demo = with_deck(slides.clone(), at);
            let link = encode(&demo).unwrap();
            assert!(link.len() < 2 * slides[0].len() + 200, "{}", link.len());
            assert_eq!(decode(&link), Ok(demo));
        }
    }

    #[test]
    fn a_deck_is_refused_if_empty_overlong_or_nested() {
        let slide = encode(&demo(0.5, 0.0)).unwrap();
        let nested = encode(&with_deck(vec![slide.clone()], None)).unwrap();
        for (slides, at, error) in [
            (vec![], None, LinkError::Malformed),
            (vec![slide.clone()], Some(1), LinkError::Malformed),
            (vec![nested], None, LinkError::Malformed),
            (vec![slide.clone(); MOST_SLIDES + 1], None, LinkError::ManySlides),
        ] {
            assert_eq!(encode(&with_deck(slides, at)), Err(error));
        }
    }

    #[test]
    fn a_slide_that_borrows_the_whole_link_is_refused() {
        let mut fields = Writer(unwrap(&encode(&demo(0.5, 0.0)).unwrap()).unwrap());
        // The field's tag, its length and four numbers, one of which takes two bytes.
        let whole = fields.0.len() + 7;
        fields
            .field(DECK, |field| [0, 0, whole as u32, 0].into_iter().for_each(|n| field.whole(n)));
        assert_eq!(fields.0.len(), whole);
        assert_eq!(decode(&wrap(&fields.0).unwrap()), Err(LinkError::Malformed));
    }

    #[test]
    fn a_title_is_one_line_of_eighty_characters() {
        assert_eq!(check_title(&"é".repeat(80)), Ok(()));
        assert_eq!(check_title(&"é".repeat(81)), Err(LinkError::LongTitle(81)));
        assert_eq!(check_title("two\nlines"), Err(LinkError::Malformed));
    }
}
