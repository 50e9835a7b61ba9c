//! Which columns of a table are the victim's inputs.
//!
//! An unnamed first column, which is pandas' index, is left out. If there are still too many, so
//! are empty columns and those of text, and then those with a name in [`OTHERS`].

use super::super::{Notes, listed, quoted};
use super::cell;
use crate::text::{Message, ToValue, say};

/// Names that say that a column is no input. `y` does only where no column is called `x`.
const OTHERS: [&str; 11] = [
    "id",
    "index",
    "label",
    "labels",
    "target",
    "class",
    "outcome",
    "output",
    "prediction",
    "species",
    "y",
];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Input,
    /// Left out for its name, or for having none.
    Named,
    /// Left out since the first row has text in it.
    Text,
}

pub struct Columns {
    roles: Vec<Role>,
    /// Those of the inputs, or none.
    pub names: Vec<String>,
}

impl Columns {
    /// Decides by the header, which may be empty, and the first row. Columns are left out only
    /// where there are too many, and only if that leaves exactly `inputs`.
    pub fn choose(
        header: &[String],
        row: &[String],
        inputs: usize,
        notes: &mut Notes,
    ) -> Result<Self, Message> {
        let (named, given) = (filled(header), filled(row));
        if named > 0 && given > named {
            return Err(say!("rows.header-width", named, given));
        }
        let width = if named > 0 { named } else { given.max(row.len().min(inputs)) };
        let is_other = |name: &String| {
            let name = name.to_lowercase();
            let is_axis = name == "y" && header.iter().any(|name| name.eq_ignore_ascii_case("x"));
            OTHERS.contains(&name.as_str()) && !is_axis
        };
        // pandas gives its index no name, and this one when it reads the file back.
        let is_index = |name: &String| name.is_empty() || name.starts_with("Unnamed: ");
        let mut roles = vec![Role::Input; width];
        roles.iter_mut().zip(header).take_while(|(_, name)| is_index(name)).for_each(
            |(role, _)| {
                *role = Role::Named;
            },
        );
        let count = |roles: &[Role]| roles.iter().filter(|&&role| role == Role::Input).count();
        let mut leave_out = |why: Role, applies: &dyn Fn(usize) -> bool| {
            if count(&roles) > inputs {
                (0..width).filter(|&at| applies(at)).for_each(|at| roles[at] = why);
            }
        };
        let is_indexed = |at: usize| header.get(at).is_some_and(is_index);
        let is_blank = |cells: &[String], at: usize| cells.get(at).is_some_and(String::is_empty);
        leave_out(Role::Named, &|at| is_blank(header, at) && is_blank(row, at));
        leave_out(Role::Text, &|at| {
            !is_indexed(at) && row.get(at).is_some_and(|cell| cell::is_text(cell))
        });
        leave_out(Role::Named, &|at| header.get(at).is_some_and(is_other));
        let columns = |keep: bool| {
            let roles = &roles;
            (0..width).filter(move |&at| (roles[at] == Role::Input) == keep)
        };
        let describe = |at: usize| match header.get(at).filter(|name| !name.is_empty()) {
            Some(name) => quoted(name).to_value(),
            None => say!("rows.column", number = at + 1).to_value(),
        };
        if count(&roles) != inputs {
            let has = count(&roles);

            let names = columns(true).filter_map(|at| header.get(at).map(String::as_str));
            let misfit = match named {
                0 => say!("rows.row-width", count = inputs, given = has),
                _ => say!("rows.table-width", count = inputs, given = has, names = listed(names)),
            };
            return Err(if has > inputs { say!("rows.too-wide", misfit) } else { misfit });
        }
        if inputs < width {
            let others = columns(false).take(16).map(describe).collect::<Vec<_>>();
            notes.push(say!("rows.left-out", count = inputs, others));
        }
        let names = columns(true).filter_map(|at| header.get(at));
        let names = names.map(|name| crate::formats::excerpt(name, 80)).collect();
        Ok(Self { roles, names })
    }

    pub fn width(&self) -> usize {
        self.roles.len()
    }

    /// The cells of a row that hold its inputs.
    pub fn inputs<'a>(&self, row: &'a [String]) -> Result<Vec<&'a str>, Message> {
        let cells = |role| {
            let cells = row.iter().zip(&self.roles).filter(move |(_, has)| **has == role);
            cells.map(|(cell, _)| cell.as_str())
        };
        let (width, given) = (self.width(), filled(row).max(row.len().min(self.width())));
        if given != width {
            return Err(match self.roles.iter().all(|&role| role == Role::Input) {
                true => say!("rows.row-width", count = width, given),
                false => say!("rows.uneven", width, given),
            });
        }
        match cells(Role::Text).find(|cell| cell::is_number(cell)) {
            Some(cell) => Err(say!("rows.number-in-text", cell = quoted(cell))),
            None => Ok(cells(Role::Input).collect()),
        }
    }
}

/// The number of cells, without the empty ones at the end.
pub fn filled(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}
