//! Which columns of a table are the victim's inputs.

use super::super::{Notes, listed, quoted};
use super::cell;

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
    ) -> Result<Self, String> {
        let (named, given) = (filled(header), filled(row));
        if named > 0 && given > named {
            return Err(format!("the header names {named} columns, and this row has {given}"));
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
            Some(name) => quoted(name),
            None => format!("column {}", at + 1),
        };
        if count(&roles) != inputs {
            let has = count(&roles);
            let start = format!("the victim takes {inputs} numbers, and");
            let names = columns(true).filter_map(|at| header.get(at).map(String::as_str));
            let advice = if has > inputs { ". Keep only the columns of its inputs" } else { "" };
            return Err(match named {
                0 => format!("{start} this row has {has}{advice}"),
                _ => format!("{start} the table has {has}: {}{advice}", listed(names)),
            });
        }
        if inputs < width {
            let others = columns(false).take(16).map(describe).collect::<Vec<_>>().join(", ");
            notes
                .push(format!("The victim takes {inputs} numbers, so this is left out: {others}."));
        }
        let names = columns(true).filter_map(|at| header.get(at));
        let names = names.map(|name| crate::formats::excerpt(name, 80)).collect();
        Ok(Self { roles, names })
    }

    pub fn width(&self) -> usize {
        self.roles.len()
    }

    /// The cells of a row that hold its inputs.
    pub fn inputs<'a>(&self, row: &'a [String]) -> Result<Vec<&'a str>, String> {
        let cells = |role| {
            let cells = row.iter().zip(&self.roles).filter(move |(_, has)| **has == role);
            cells.map(|(cell, _)| cell.as_str())
        };
        let (width, given) = (self.width(), filled(row).max(row.len().min(self.width())));
        if given != width {
            return Err(match self.roles.iter().all(|&role| role == Role::Input) {
                true => format!("the victim takes {width} numbers, and this row has {given}"),
                false => format!("the table has {width} columns, and this row has {given}"),
            });
        }
        match cells(Role::Text).find(|cell| cell::is_number(cell)) {
            Some(cell) => Err(format!(
                "{} stands in a column that was left out for its text. Keep only the columns of \
                the victim's inputs",
                quoted(cell)
            )),
            None => Ok(cells(Role::Input).collect()),
        }
    }
}

/// The number of cells, without the empty ones at the end.
pub fn filled(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}
