//! Sentences as values. The words are in the catalogue, `text/` in the repository, which the
//! command and the page share.

#[cfg(not(target_arch = "wasm32"))]
mod english;
mod numbers;

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

#[doc(hidden)]
pub use crate::say;
pub(crate) use numbers::rounded;
pub use numbers::{grouped, percent};

/// A sentence that is not yet in any language: its key in the catalogue, and the values that it
/// names. It displays and serialises as English.
///
/// ```
/// let error = "2--1".parse::<hardlabel::Shape>().unwrap_err();
/// assert_eq!(error.message().key(), "shape.unreadable");
/// assert!(error.to_string().starts_with("\"2--1\" is not a shape"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(target_arch = "wasm32", derive(Serialize))]
pub struct Message {
    key: &'static str,
    values: BTreeMap<&'static str, Value>,
}

/// The message with this key in the catalogue. A value is `name = value`, or a variable of that
/// name. One called `count` chooses between singular and plural.
#[macro_export]
#[doc(hidden)]
macro_rules! say {
    ($key:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::text::Message::new($key)
            $(.with(stringify!($name), &$crate::say!(@value $name $($value)?)))*
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

impl Message {
    #[doc(hidden)]
    pub const fn new(key: &'static str) -> Self {
        Self { key, values: BTreeMap::new() }
    }

    #[doc(hidden)]
    pub fn with(mut self, name: &'static str, value: &impl ToValue) -> Self {
        self.values.insert(name, value.to_value());
        self
    }

    /// What it says, for a program to tell messages apart by.
    pub fn key(&self) -> &'static str {
        self.key
    }
}

impl std::error::Error for Message {}

/// The page has the catalogue, and an error reaches it only as text. So there the text is JSON.
#[cfg(target_arch = "wasm32")]
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&english::sentence(self))
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Serialize for Message {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What fills a gap in a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[doc(hidden)]
pub enum Value {
    /// Written with its thousands grouped.
    Count(u64),
    /// A numeral or a name, which reads the same in every language.
    Text(String),
    Message(Message),
    /// Written as "a, b and c".
    List(Vec<Value>),
}

/// Whatever can fill a gap.
#[doc(hidden)]
pub trait ToValue {
    fn to_value(&self) -> Value;
}

macro_rules! to_value {
    ($($type:ty),+ => |$it:ident| $value:expr) => {
        $(impl ToValue for $type {
            fn to_value(&self) -> Value {
                let $it = self;
                $value
            }
        })+
    };
}

/// JavaScript counts exactly up to here, and a damaged file can claim any size.
const LARGEST_COUNT: u64 = (1 << 53) - 1;

to_value!(u64 => |count| match *count {
    ..=LARGEST_COUNT => Value::Count(*count),
    _ => Value::Text(grouped(*count)),
});
to_value!(usize, u32 => |count| (*count as u64).to_value());
to_value!(f64, i32, i64, bool, str, String => |it| Value::Text(it.to_string()));
to_value!(Value => |value| value.clone());
to_value!(Message => |message| Value::Message(message.clone()));

impl<T: ToValue + ?Sized> ToValue for &T {
    fn to_value(&self) -> Value {
        T::to_value(self)
    }
}

impl<T: ToValue> ToValue for Vec<T> {
    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }
}
