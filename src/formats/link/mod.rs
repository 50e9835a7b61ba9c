//! The share link: a whole demo in the fragment of an address, as `v1.<fields>.<checksum>`.
//!
//! Fields are tagged, so a later release adds a setting by adding a tag, and reads a link without
//! it as it always did.

mod bytes;
mod sharing;
mod view;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use itertools::Itertools;

use super::excerpt;
use crate::attack::{Attack, Settings, SettingsError};
use crate::network::{Activation, Layer, Network, NetworkError, Shape};
use crate::oracle::range::{InputRange, RangeError};
use crate::oracle::{Defence, Defences, DefencesError};
use crate::text::{Message, say};
use bytes::{Reader, Writer};
use sharing::{DECK, Deck, LONGEST_TITLE, MOST_SLIDES};
pub(crate) use view::View;

/// The most weights and biases that a link carries. A random victim of any size goes as its seed.
pub const MAX_PARAMETERS: usize = 2500;
/// The longest fragment that is read or written.
pub const MAX_LENGTH: usize = 32_000;

/// The patience of a link that states none, and of the page, where a visitor waits for the result.
pub(crate) const PAGE_PATIENCE: u32 = 1;

const VERSION: &str = "1";
const LONGEST_NAME: usize = 64;
const CHECKSUM_DIGITS: usize = 8;

// A tag keeps its meaning for ever.
const WEIGHTS: u32 = 1;
const RANDOM: u32 = 2;
const ATTACK: u32 = 3;
const PRECISION: u32 = 4;
const SEED: u32 = 5;
const EXAMPLE: u32 = 6;
const FLOAT32: u32 = 7;
const CLAMP: u32 = 8;
const BUDGET: u32 = 9;
const PATIENCE: u32 = 10;
const RANGE: u32 = 11;
// These two keep a victim from view, so a release that does not know them must refuse the link.
const CHALLENGE: u32 = 12;
const HIDE: u32 = 13;
/// All defences in order, in place of tags 7 and 8, if there is one of another kind.
const DEFENCES: u32 = 14;
/// The activation of each hidden layer, unless all are ReLU, and the slopes of the leaky neurons.
const ACTIVATIONS: u32 = 15;
const SLOPES: u32 = 16;
const HIDE_SHAPE: u32 = 17;
/// Tags from here on change only the view, so a release that does not know one passes over it.
const FIRST_VIEW: u32 = 64;
const POSITION: u32 = 64;

/// Where a demo's victim comes from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Source {
    /// These very weights.
    Weights(Network),
    /// The random network that a seed gives.
    Random {
        /// Its shape.
        shape: Shape,
        /// The victim's seed, which is not the attack's.
        seed: u32,
        /// Whether it is drawn to meet the paper's conditions.
        conditions: bool,
    },
    /// One of the page's example files, by a name of up to 64 lower-case letters, digits and `-`.
    Example(String),
}

/// All that a link restores.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Demo {
    /// The network under attack.
    pub victim: Source,
    /// As in [`Settings`].
    pub attack: Attack,
    /// As in [`Settings`].
    pub precision: f64,
    /// The attack's seed.
    pub seed: u32,
    /// How the victim answers.
    pub defences: Defences,
    /// As in [`Settings`].
    pub max_queries: Option<u32>,
    /// As in [`Settings`].
    pub patience: u32,
    /// As in [`Settings`].
    pub range: Option<InputRange>,
    /// As in [`Settings`].
    pub hide_shape: bool,
    /// The place in the timeline, from 0 at its start to 1 at its end.
    pub position: f64,
    pub(crate) view: View,
}

impl Demo {
    /// A demo with the default settings but the least patience, at the start of its timeline.
    pub fn new(victim: Source) -> Self {
        let Settings { attack, precision, .. } = Settings::default();
        let (defences, max_queries) = (Defences::default(), None);
        Self {
            victim,
            attack,
            precision,
            seed: 0,
            defences,
            max_queries,
            patience: PAGE_PATIENCE,
            range: None,
            hide_shape: false,
            position: 0.0,
            view: View::default(),
        }
    }

    /// The settings of the demo's run.
    pub fn settings(&self) -> Settings {
        let Self { attack, precision, seed, patience, .. } = *self;
        let max_queries = self.max_queries.map(u64::from);
        Settings {
            attack,
            precision,
            seed: seed.into(),
            max_queries,
            patience,
            range: self.range.clone(),
            hides_shape: self.hide_shape,
            ..Settings::default()
        }
    }

    fn check(&self) -> Result<(), LinkError> {
        self.settings().check()?;
        self.defences.check()?;
        self.view.check()?;
        if matches!(&self.victim, Source::Example(name) if !is_name(name)) {
            return Err(LinkError::Malformed);
        }
        match (0.0..=1.0).contains(&self.position) {
            true => Ok(()),
            false => Err(LinkError::Position(self.position)),
        }
    }
}

fn is_name(text: &str) -> bool {
    let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    (1..=LONGEST_NAME).contains(&text.len()) && text.bytes().all(is_plain)
}

/// Why a link cannot be read or made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
#[error("{}", self.message())]
pub enum LinkError {
    Unrecognised,
    Cut,
    Altered,
    TooLong,
    Version(String),
    UnknownField(u32),
    Malformed,
    TooLarge(usize),
    Position(f64),
    #[error(transparent)]
    Network(#[from] NetworkError),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Defences(#[from] DefencesError),
    #[error(transparent)]
    Range(#[from] RangeError),
    LongTitle(usize),
    ManySlides,
}

impl LinkError {
    /// The cause, in no language yet.
    pub fn message(&self) -> Message {
        match self {
            Self::Unrecognised => say!("link.unrecognised"),
            Self::Cut => say!("link.cut"),
            Self::Altered => say!("link.altered"),
            Self::TooLong => say!("link.too-long", limit = MAX_LENGTH),
            Self::Version(version) => say!("link.version", version, known = VERSION),
            Self::UnknownField(tag) => say!("link.unknown-field", tag),
            Self::Malformed => say!("link.malformed"),
            Self::TooLarge(parameters) => {
                say!("link.too-large", parameters, limit = MAX_PARAMETERS)
            }
            Self::Position(position) => say!("link.position", position),
            Self::Network(error) => error.message(),
            Self::Settings(error) => error.message(),
            Self::Defences(error) => error.message(),
            Self::Range(error) => error.message(),
            Self::LongTitle(length) => say!("link.long-title", limit = LONGEST_TITLE, length),
            Self::ManySlides => say!("link.many-slides", limit = MOST_SLIDES),
        }
    }
}

/// The fragment, without its `#`, that [`decode`] turns back into `demo` bit for bit.
pub fn encode(demo: &Demo) -> Result<String, LinkError> {
    demo.check()?;
    let mut fields = Writer::default();
    match &demo.victim {
        Source::Weights(network) => {
            check_size(&network.shape())?;
            fields.field(WEIGHTS, |field| write_network(field, network));
        }
        Source::Random { shape, seed, conditions } => fields.field(RANDOM, |field| {
            write_shape(field, shape);
            field.whole(*seed);
            field.whole(u32::from(*conditions));
        }),
        Source::Example(_) => {}
    }
    // Defaults are written too, since a later release may have others.
    fields.field(ATTACK, |field| field.0.extend(demo.attack.to_string().bytes()));
    fields.field(PRECISION, |field| field.float(demo.precision));
    fields.field(SEED, |field| field.whole(demo.seed));
    if let Source::Example(name) = &demo.victim {
        fields.field(EXAMPLE, |field| field.0.extend(name.bytes()));
    }
    let is_plain = demo.defences == demo.defences.of_the_model();
    if is_plain && demo.defences.iter().any(|defence| defence == Defence::Float32) {
        fields.field(FLOAT32, |_| {});
    }
    if let Some(bound) = demo.defences.clamp().filter(|_| is_plain) {
        fields.field(CLAMP, |field| field.float(bound));
    }
    if let Some(budget) = demo.max_queries {
        fields.field(BUDGET, |field| field.whole(budget));
    }
    if demo.patience != PAGE_PATIENCE {
        fields.field(PATIENCE, |field| field.whole(demo.patience));
    }
    if let Some(range) = &demo.range {
        let ends = range.intervals().as_flattened();
        fields.field(RANGE, |field| ends.iter().for_each(|&end| field.float(end)));
    }
    if demo.view.challenge {
        fields.field(CHALLENGE, |_| {});
    }
    if !demo.view.hide.is_empty() {
        fields.field(HIDE, |field| field.0.extend(demo.view.hide.join(",").bytes()));
    }
    if !is_plain {
        fields.field(DEFENCES, |field| field.0.extend(demo.defences.iter().join(",").bytes()));
    }
    write_activations(&mut fields, &demo.victim);
    if demo.hide_shape {
        fields.field(HIDE_SHAPE, |_| {});
    }
    // The challenge keeps a game under its link, so a link without a place must keep its bytes.
    if demo.position != 0.0 || !demo.view.has_place() {
        fields.field(POSITION, |field| field.float(demo.position));
    }
    demo.view.write(&mut fields);
    wrap(&fields.0)
}

/// The fragment that holds these fields.
fn wrap(fields: &[u8]) -> Result<String, LinkError> {
    let text = format!("v{VERSION}.{}", URL_SAFE_NO_PAD.encode(fields));
    let link = format!("{text}.{}", checksum(&text));
    (link.len() <= MAX_LENGTH).then_some(link).ok_or(LinkError::TooLong)
}

/// The demo in a fragment, or in a whole address.
pub fn decode(link: &str) -> Result<Demo, LinkError> {
    let bytes = unwrap(link)?;
    let mut fields = Reader(&bytes);
    let (mut victim, mut attack, mut precision, mut seed) = (None, None, None, None);
    let (mut demo, mut last) = (Demo::new(Source::Example(String::new())), 0);
    while !fields.0.is_empty() {
        let (tag, mut field) = fields.field()?;
        if tag <= std::mem::replace(&mut last, tag) {
            return Err(LinkError::Malformed);
        }
        match tag {
            WEIGHTS | RANDOM | EXAMPLE if victim.is_some() => return Err(LinkError::Malformed),
            WEIGHTS => victim = Some(Source::Weights(read_network(&mut field)?)),
            RANDOM => victim = Some(read_random(&mut field)?),
            EXAMPLE => victim = Some(Source::Example(field.text())),
            ATTACK => attack = Some(excerpt(&field.text(), 30).parse()?),
            PRECISION => precision = Some(field.float()?),
            SEED => seed = Some(field.whole()?),
            FLOAT32 => demo.defences = demo.defences.with(Defence::Float32),
            CLAMP => demo.defences = demo.defences.with(Defence::Clamp(field.float()?)),
            BUDGET => demo.max_queries = Some(field.whole()?),
            PATIENCE => demo.patience = field.whole()?,
            RANGE => demo.range = Some(read_range(&mut field)?),
            DEFENCES => demo.defences = field.text().split(',').map(str::parse).try_collect()?,
            ACTIVATIONS => read_activations(&mut field, victim.as_mut())?,
            SLOPES => read_slopes(&mut field, victim.as_mut())?,
            HIDE_SHAPE => demo.hide_shape = true,
            CHALLENGE => demo.view.challenge = true,
            HIDE => demo.view.hide = field.text().split(',').map(String::from).collect(),
            POSITION => demo.position = field.float()?,
            DECK => demo.view.deck = Some(Deck::read(&bytes, &mut field)?),
            ..FIRST_VIEW => return Err(LinkError::UnknownField(tag)),
            _ => demo.view.read(tag, &mut field)?,
        }
        if !field.0.is_empty() {
            return Err(LinkError::Malformed);
        }
    }
    let (Some(victim), Some(attack), Some(precision), Some(seed)) =
        (victim, attack, precision, seed)
    else {
        return Err(LinkError::Malformed);
    };
    let demo = Demo { victim, attack, precision, seed, ..demo };
    demo.check()?;
    Ok(demo)
}

/// In hex and last, so that a cut shows, and no link ends in a sign that a chat would drop.
fn checksum(text: &str) -> String {
    let crc32 = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    format!("{:0CHECKSUM_DIGITS$x}", crc32.checksum(text.as_bytes()))
}

/// The bytes of the fields, once the link is known to be whole and of our version.
fn unwrap(link: &str) -> Result<Vec<u8>, LinkError> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    // A link copied out of a sentence brings the punctuation after it along.
    let fragment = fragment.trim().trim_end_matches(['.', ',', ';', '!', '?', ')', '>', '"']);
    if fragment.len() > MAX_LENGTH {
        return Err(LinkError::TooLong);
    }
    let mut parts = fragment.strip_prefix('v').ok_or(LinkError::Unrecognised)?.splitn(3, '.');
    let version = parts.next().unwrap_or_default();
    if !version.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(LinkError::Unrecognised);
    }
    let (Some(fields), Some(sum)) = (parts.next(), parts.next()) else {
        return Err(LinkError::Cut);
    };
    let expected = checksum(&format!("v{version}.{fields}"));
    if sum != expected {
        return Err(if expected.starts_with(sum) { LinkError::Cut } else { LinkError::Altered });
    }
    if version != VERSION {
        return Err(LinkError::Version(excerpt(version, 10)));
    }
    URL_SAFE_NO_PAD.decode(fields).map_err(|_| LinkError::Malformed)
}

fn check_size(shape: &Shape) -> Result<(), LinkError> {
    match shape.parameters() {
        ..=MAX_PARAMETERS => Ok(()),
        parameters => Err(LinkError::TooLarge(parameters)),
    }
}

fn write_shape(field: &mut Writer, shape: &Shape) {
    field.whole(shape.widths().len() as u32);
    shape.widths().iter().for_each(|&width| field.whole(width as u32));
}

fn read_shape(field: &mut Reader) -> Result<Shape, LinkError> {
    let widths = (0..field.whole()?).map(|_| field.whole().map(|width| width as usize));
    Ok(Shape::new(&widths.collect::<Result<Vec<_>, _>>()?)?)
}

fn write_network(field: &mut Writer, network: &Network) {
    write_shape(field, &network.shape());
    for layer in network.layers() {
        layer.rows().iter().flatten().chain(layer.bias()).for_each(|&value| field.float(value));
    }
}

fn read_network(field: &mut Reader) -> Result<Network, LinkError> {
    let shape = read_shape(field)?;
    check_size(&shape)?;
    let mut floats = |count| (0..count).map(|_| field.float()).collect::<Result<Vec<_>, _>>();
    let mut layers = Vec::new();
    for pair in shape.widths().windows(2) {
        let rows = (0..pair[1]).map(|_| floats(pair[0])).collect::<Result<Vec<_>, _>>()?;
        layers.push(Layer::new(&rows, &floats(pair[1])?)?);
    }
    Ok(Network::new(layers)?)
}

fn write_activations(fields: &mut Writer, victim: &Source) {
    let (shape, layers) = match victim {
        Source::Weights(network) => (network.shape(), network.layers()),
        Source::Random { shape, .. } => (shape.clone(), &[][..]),
        Source::Example(_) => return,
    };
    if !shape.is_relu() {
        // A shape without hidden layers has an activation too.
        let all =
            [shape.activation()].into_iter().chain(shape.activations().iter().skip(1).copied());
        fields.field(ACTIVATIONS, |field| {
            field.0.extend(all.map(Activation::name).join(",").bytes())
        });
    }
    let slopes = layers.iter().flat_map(Layer::slopes).collect_vec();
    if !slopes.is_empty() {
        fields.field(SLOPES, |field| slopes.iter().for_each(|&&slope| field.float(slope)));
    }
}

fn read_activations(field: &mut Reader, victim: Option<&mut Source>) -> Result<(), LinkError> {
    let all: Vec<Activation> = field.text().split(',').map(str::parse).try_collect()?;
    match victim {
        Some(Source::Random { shape, .. }) if all.len() == shape.hidden().len().max(1) => {
            *shape = shape.clone().with_activations(all);
        }
        Some(Source::Weights(Network { layers })) if all.len() + 1 == layers.len() => {
            for (layer, activation) in layers.iter_mut().zip(all) {
                *layer = layer.clone().with_activation(activation);
            }
        }
        _ => return Err(LinkError::Malformed),
    }
    Ok(())
}

fn read_slopes(field: &mut Reader, victim: Option<&mut Source>) -> Result<(), LinkError> {
    let Some(Source::Weights(network)) = victim else { return Err(LinkError::Malformed) };
    let mut layers = network.layers.clone();
    for slope in layers.iter_mut().flat_map(|layer| &mut layer.slopes) {
        *slope = field.float()?;
    }
    *network = Network::new(layers)?;
    Ok(())
}

fn read_range(field: &mut Reader) -> Result<InputRange, LinkError> {
    let mut intervals = Vec::new();
    while !field.0.is_empty() {
        intervals.push(field.floats()?);
    }
    Ok(InputRange::new(&intervals)?)
}

fn read_random(field: &mut Reader) -> Result<Source, LinkError> {
    match (read_shape(field)?, field.whole()?, field.whole()?) {
        (shape, seed, flag @ 0..=1) => Ok(Source::Random { shape, seed, conditions: flag == 1 }),
        _ => Err(LinkError::Malformed),
    }
}
