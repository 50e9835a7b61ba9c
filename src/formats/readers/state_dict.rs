//! Arrays dumped as JSON: a `state_dict` or a list of layers, perhaps inside other objects.

use std::fmt::{self, Write};

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::names::{self, Role};
use super::settings::{self, Settings};
use super::tensor::{Decoder, MAX_TENSORS, MAX_VALUES, Tensor, problem};
use super::{FormatError, LoadError, Notes, Result, json, within};
use crate::network::Network;
use crate::text::{Message, say};

const MAX_NESTING: usize = 8;

pub fn read(text: &[u8], notes: &mut Notes) -> Result<Network> {
    let mut settings = Settings::default();
    let mut state = State::new("", &mut settings);
    if let Err(error) = state.parse(text) {
        let cause = match state.fault {
            Some(problem) => {
                FormatError::Malformed { line: error.line(), column: error.column(), problem }
            }
            None => json::locate(text, &error),
        };
        return Err(state.refusal.unwrap_or_else(|| match state.name.as_str() {
            "" => cause.into(),
            name => problem(name, cause.message()),
        }));
    }
    let network = names::network(state.tensors, settings, notes)?;
    Decoder::default().note(notes);
    Ok(network)
}

/// Adds the settings in a text that holds a whole configuration, and says whether it is JSON.
pub fn configuration(key: &str, text: &str, settings: &mut Settings) -> Result<bool> {
    let mut state = State { wants_tensors: false, ..State::new(key, settings) };
    let is_json = state.parse(text.as_bytes()).is_ok();
    state.refusal.map_or(Ok(is_json), Err)
}

struct State<'a> {
    settings: &'a mut Settings,
    wants_tensors: bool,
    tensors: Vec<Tensor>,
    numbers: usize,
    /// The keys around the value being read, joined by dots, and then its places in lists.
    name: String,
    places: Vec<usize>,
    /// The numbers that are not yet in a tensor.
    values: Vec<f64>,
    /// Our own reason for stopping the parser.
    refusal: Option<LoadError>,
    /// What is wrong with the value at which it stopped.
    fault: Option<Message>,
}

impl<'a> State<'a> {
    fn new(name: &str, settings: &'a mut Settings) -> Self {
        let (tensors, numbers, places, values, refusal, fault) = Default::default();
        let name = name.into();
        Self {
            settings,
            wants_tensors: true,
            tensors,
            numbers,
            name,
            places,
            values,
            refusal,
            fault,
        }
    }

    fn parse(&mut self, text: &[u8]) -> serde_json::Result<()> {
        let mut parser = serde_json::Deserializer::from_slice(text);
        if (Value { state: self, objects: 0 }).deserialize(&mut parser)?.is_some() {
            return self.pass(Err(LoadError::Unrecognised));
        }
        parser.end()
    }

    fn pass<T, E: Error>(&mut self, result: Result<T>) -> std::result::Result<T, E> {
        result.map_err(|refusal| {
            self.refusal = Some(refusal);
            E::custom("refused")
        })
    }

    fn fail<T, E: Error>(&mut self, fault: Message) -> std::result::Result<T, E> {
        self.fault = Some(fault);
        Err(E::custom("refused"))
    }

    /// A configuration is only a note, so the parser's own limit on its depth is enough.
    fn enter<E: Error>(&mut self, levels: usize, what: Message) -> std::result::Result<(), E> {
        self.pass(if self.wants_tensors { within(levels, MAX_NESTING, what) } else { Ok(()) })
    }

    fn path(&self) -> String {
        self.places.iter().fold(self.name.clone(), |mut path, place| {
            let _ = write!(path, "{}{place}", if path.is_empty() { "" } else { "." });
            path
        })
    }

    /// Makes a tensor of the last numbers.
    fn keep<E: Error>(&mut self, dims: &[usize]) -> std::result::Result<(), E> {
        let values = self.values.split_off(self.values.len() - dims.iter().product::<usize>());
        let name = self.path();
        self.pass(within(self.tensors.len() + 1, MAX_TENSORS, say!("limit.tensors")))?;
        let tensor = self.pass(Tensor::new(&name, dims, values))?;
        self.tensors.push(tensor);
        Ok(())
    }
}

/// The shape of a value that is an array, whose numbers are the state's last. Any other value has
/// been taken apart into tensors and settings.
type Found<E> = std::result::Result<Option<Vec<usize>>, E>;

/// Any JSON value, inside this many objects.
struct Value<'a, 'b> {
    state: &'a mut State<'b>,
    objects: usize,
}

impl Value<'_, '_> {
    fn setting<E: Error>(self, text: &str) -> Found<E> {
        let result = self.state.settings.add(&self.state.path(), text);
        self.state.pass(result.map(|()| None))
    }

    /// Items of a list that are not rows of one array may be arrays of their own, as in a list of
    /// each layer's weights. Rows that differ are a fault, except in a list of biases.
    fn check_apart<E: Error>(
        &mut self,
        a: Option<&[usize]>,
        b: Option<&[usize]>,
    ) -> std::result::Result<(), E> {
        match (a, b) {
            (Some([]), None) | (None, Some([])) => self.state.fail(say!("arrays.text")),
            (Some([]), _) | (_, Some([])) => self.state.fail(say!("arrays.mixed")),
            (Some([a]), Some([b])) if names::role_of(&self.state.name) != Some(Role::Bias) => {
                self.state.fail(say!("arrays.ragged", a, b))
            }
            _ => Ok(()),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_, '_> {
    type Value = Option<Vec<usize>>;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Found<D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_, '_> {
    type Value = Option<Vec<usize>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("f64")
    }

    fn visit_f64<E: Error>(self, value: f64) -> Found<E> {
        if !self.state.wants_tensors {
            let is_slope = settings::names_slope(&self.state.name);
            return if is_slope { self.setting(&value.to_string()) } else { Ok(None) };
        }
        self.state.numbers += 1;
        self.state.pass(within(self.state.numbers, MAX_VALUES, say!("limit.numbers")))?;
        self.state.values.push(value);
        Ok(Some(Vec::new()))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Found<E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Found<E> {
        self.visit_f64(value as f64)
    }

    /// A switch such as `"residual": true` may change the function.
    fn visit_bool<E: Error>(self, value: bool) -> Found<E> {
        match self.state.wants_tensors {
            true => self.state.fail(say!("arrays.switch", value)),
            false => Ok(None),
        }
    }

    fn visit_unit<E: Error>(self) -> Found<E> {
        match (self.state.wants_tensors, settings::names_activation(&self.state.name)) {
            (true, true) => self.setting("null"),
            (true, false) => Err(E::invalid_type(serde::de::Unexpected::Unit, &self)),
            (false, _) => Ok(None),
        }
    }

    /// Text beside the tensors is a setting or a note, unless it stands where numbers belong.
    fn visit_str<E: Error>(self, text: &str) -> Found<E> {
        let is_entry = !self.state.places.is_empty() && text.parse::<f64>().is_ok();
        if self.state.wants_tensors && (is_entry || names::role_of(&self.state.name).is_some()) {
            return self.state.fail(say!("arrays.text"));
        }
        self.setting(text)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Found<A::Error> {
        let (objects, depth) = (self.objects, self.state.places.len());
        self.state.enter(depth + 1, say!("limit.list-levels"))?;
        self.state.places.push(0);
        // While all items are arrays of the first one's shape, they are the rows of a larger one.
        let (mut first, mut is_array, mut length) = (None, true, 0);
        while let Some(item) = list.next_element_seed(Value { state: self.state, objects })? {
            if length == 0 {
                first.clone_from(&item);
            }
            if !is_array || item.is_none() || item != first {
                self.check_apart(first.as_deref(), item.as_deref())?;
                item.iter().try_for_each(|dims| self.state.keep(dims))?;
                if let (true, Some(dims)) = (std::mem::take(&mut is_array), &first) {
                    for place in (0..length).rev() {
                        self.state.places[depth] = place;
                        self.state.keep(dims)?;
                    }
                }
            }
            length += 1;
            self.state.places[depth] = length;
        }
        self.state.places.pop();
        let is_array = is_array && self.state.wants_tensors;
        Ok(is_array.then(|| [vec![length], first.unwrap_or_default()].concat()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Found<A::Error> {
        let (state, objects) = (self.state, self.objects + 1);
        state.enter(objects, say!("limit.object-levels"))?;
        let (path, places) = (state.path(), std::mem::take(&mut state.places));
        let (prefix, outer) = (path.len(), std::mem::replace(&mut state.name, path));
        while let Some(key) = object.next_key::<String>()? {
            state.pass(within(
                prefix + key.len(),
                names::MAX_NAME_BYTES,
                say!("limit.name-bytes"),
            ))?;
            state.name.extend([if prefix > 0 { "." } else { "" }, &key]);
            if let Some(dims) = object.next_value_seed(Value { state, objects })? {
                state.keep(&dims)?;
            }
            state.name.truncate(prefix);
        }
        (state.name, state.places) = (outer, places);
        Ok(None)
    }
}
