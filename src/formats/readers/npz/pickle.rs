//! The pickle of a NumPy object array, protocols 3 and 4, parsed as data.
//!
//! A pickle is a program for a stack machine. Here a call is only written down, never made, and
//! the result must be the very pattern of calls by which NumPy describes a list of arrays.

use std::collections::BTreeMap;

use super::super::quoted;
use super::super::tensor::{MAX_RANK, MAX_TENSORS};
use super::npy::Stored;
use crate::text::{Message, say};

/// An array takes about 30.
const MAX_STEPS: usize = 100_000;

/// Values refer to each other by their place in one list, so no nesting or cycle can hurt.
type Id = usize;

enum Value<'a> {
    None,
    Whole(i64),
    Bytes(&'a [u8]),
    Text(&'a [u8]),
    Items(Vec<Id>),
    Global(Callee),
    Call { callee: Callee, arguments: Id, state: Option<Id> },
}

#[derive(Clone, Copy, PartialEq)]
enum Callee {
    Reconstruct,
    Ndarray,
    Dtype,
}

#[derive(Default)]
struct Machine<'a> {
    input: &'a [u8],
    values: Vec<Value<'a>>,
    stack: Vec<Id>,
    marks: Vec<usize>,
    memo: BTreeMap<u64, Id>,
    /// A better cause than "malformed".
    refusal: Option<Message>,
}

/// The arrays in a pickled one-dimensional object array, or why there are none.
pub fn arrays(input: &[u8]) -> Result<Vec<Stored<'_>>, Message> {
    let mut machine = Machine { input, ..Machine::default() };
    let arrays = machine.run().and_then(|root| machine.list(root));
    let malformed = || say!("npz.pickle-malformed");
    arrays.ok_or_else(|| machine.refusal.unwrap_or_else(malformed))
}

impl<'a> Machine<'a> {
    fn run(&mut self) -> Option<Id> {
        for _ in 0..MAX_STEPS {
            match self.take(1)?[0] {
                b'.' => return self.stack.pop(),
                opcode => self.step(opcode)?,
            }
        }
        self.refusal = Some(say!("npz.pickle-long", limit = MAX_STEPS));
        None
    }

    /// The comments give the names in Python's `pickletools`.
    fn step(&mut self, opcode: u8) -> Option<()> {
        let value = match opcode {
            0x80 => return self.take(1).map(drop), // PROTO
            0x95 => return self.take(8).map(drop), // FRAME
            b'(' => {
                self.marks.push(self.stack.len()); // MARK
                return Some(());
            }
            b'q' | b'r' | 0x94 => {
                let key = match opcode {
                    b'q' => self.number(1)?,     // BINPUT
                    b'r' => self.number(4)?,     // LONG_BINPUT
                    _ => self.memo.len() as u64, // MEMOIZE
                };
                self.memo.insert(key, *self.stack.last()?);
                return Some(());
            }
            b'h' | b'j' => {
                let key = self.number(if opcode == b'h' { 1 } else { 4 })?; // (LONG_)BINGET
                self.stack.push(*self.memo.get(&key)?);
                return Some(());
            }
            b'a' | b'e' => {
                let more = if opcode == b'a' { self.pop(1)? } else { self.pop_to_mark()? }; // APPEND(S)
                let Value::Items(items) = &mut self.values[*self.stack.last()?] else {
                    return None;
                };
                items.extend(more);
                return Some(());
            }
            b'b' => {
                let built = self.stack.pop()?; // BUILD
                let Value::Call { state, .. } = &mut self.values[*self.stack.last()?] else {
                    return None;
                };
                *state = Some(built);
                return Some(());
            }
            b'N' => Value::None,
            0x88 | 0x89 => Value::Whole((opcode == 0x88).into()), // NEWTRUE, NEWFALSE
            b'K' => Value::Whole(self.number(1)? as i64),         // BININT1
            b'M' => Value::Whole(self.number(2)? as i64),         // BININT2
            b'J' => Value::Whole((self.number(4)? as i32).into()), // BININT
            b'C' => Value::Bytes(self.counted(1)?),               // SHORT_BINBYTES
            b'B' => Value::Bytes(self.counted(4)?),               // BINBYTES
            0x8c => Value::Text(self.counted(1)?),                // SHORT_BINUNICODE
            b'X' => Value::Text(self.counted(4)?),                // BINUNICODE
            b')' | b']' => Value::Items(Vec::new()),              // EMPTY_TUPLE, EMPTY_LIST
            0x85..=0x87 => Value::Items(self.pop(usize::from(opcode - 0x84))?), // TUPLE1 to 3
            b't' => Value::Items(self.pop_to_mark()?),            // TUPLE
            b'c' => {
                let (module, name) = (self.line()?, self.line()?); // GLOBAL
                self.global(module, name)?
            }
            0x93 => {
                let parts = self.pop(2)?; // STACK_GLOBAL
                self.global(self.text(parts[0])?, self.text(parts[1])?)?
            }
            b'R' => {
                let parts = self.pop(2)?; // REDUCE
                let Value::Global(callee) = self.values[parts[0]] else { return None };
                Value::Call { callee, arguments: parts[1], state: None }
            }
            _ => return None,
        };
        self.stack.push(self.values.len());
        self.values.push(value);
        Some(())
    }

    fn global(&mut self, module: &[u8], name: &[u8]) -> Option<Value<'a>> {
        Some(Value::Global(match (module, name) {
            (b"numpy.core.multiarray" | b"numpy._core.multiarray", b"_reconstruct") => {
                Callee::Reconstruct
            }
            (b"numpy", b"ndarray") => Callee::Ndarray,
            (b"numpy", b"dtype") => Callee::Dtype,
            _ => {
                let name = quoted(&String::from_utf8_lossy(&[module, name].join(&b'.')));
                self.refusal = Some(say!("npz.pickle-calls", name));
                return None;
            }
        }))
    }

    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.input.split_off(..length)
    }

    fn number(&mut self, size: usize) -> Option<u64> {
        Some(self.take(size)?.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn counted(&mut self, size: usize) -> Option<&'a [u8]> {
        let length = self.number(size)?;
        self.take(length as usize)
    }

    fn line(&mut self) -> Option<&'a [u8]> {
        let length = self.input.iter().position(|&byte| byte == b'\n')?;
        Some(&self.take(length + 1)?[..length])
    }

    fn pop(&mut self, count: usize) -> Option<Vec<Id>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(count)?))
    }

    fn pop_to_mark(&mut self) -> Option<Vec<Id>> {
        let mark = self.marks.pop()?;
        self.pop(self.stack.len().checked_sub(mark)?)
    }

    fn text(&self, id: Id) -> Option<&'a [u8]> {
        if let Value::Text(text) = self.values[id] { Some(text) } else { None }
    }

    fn whole(&self, id: Id) -> Option<usize> {
        if let Value::Whole(whole) = self.values[id] { whole.try_into().ok() } else { None }
    }

    fn items(&self, id: Id) -> Option<&[Id]> {
        if let Value::Items(items) = &self.values[id] { Some(items) } else { None }
    }

    /// The arguments and the state of a call to `wanted`.
    fn call(&self, id: Id, wanted: Callee) -> Option<(&[Id], &[Id])> {
        match self.values[id] {
            Value::Call { callee, arguments, state } if callee == wanted => {
                Some((self.items(arguments)?, self.items(state?)?))
            }
            _ => None,
        }
    }

    fn list(&self, id: Id) -> Option<Vec<Stored<'a>>> {
        let &[_version, dims, _, _, items] = self.call(id, Callee::Reconstruct)?.1 else {
            return None;
        };
        let (&[length], items) = (self.items(dims)?, self.items(items)?) else { return None };
        let fits = self.whole(length)? == items.len() && items.len() <= MAX_TENSORS;
        fits.then(|| items.iter().map(|&item| self.array(item)).collect())?
    }

    fn array(&self, id: Id) -> Option<Stored<'a>> {
        let &[_version, dims, dtype, fortran, data] = self.call(id, Callee::Reconstruct)?.1 else {
            return None;
        };
        let (&[code, ..], &[_version, order, ..]) = self.call(dtype, Callee::Dtype)? else {
            return None;
        };
        let Value::Bytes(bytes) = self.values[data] else { return None };
        let descr = self.text(order)?.iter().chain(self.text(code)?).take(16);
        let dims = self.items(dims).filter(|dims| dims.len() <= MAX_RANK)?;
        Some(Stored {
            descr: descr.map(|&byte| char::from(byte)).collect(),
            dims: dims.iter().map(|&dim| self.whole(dim)).collect::<Option<_>>()?,
            fortran: self.whole(fortran)? != 0,
            bytes,
        })
    }
}
