//! Rows of inputs, as people save them.

use hardlabel::formats::{MAX_ROWS_BYTES, Rows, RowsError, read_rows};
use itertools::Itertools;

use crate::build::{doubles, npy};

const ROWS: [[f64; 2]; 2] = [[1.5, 1999.0], [-0.25, 2.0]];

fn refusal(text: &str, inputs: usize) -> String {
    read_rows(text.as_bytes(), inputs).expect_err(text).to_string()
}

#[test]
fn rows_without_a_header_have_no_names() {
    for text in [
        "1.5,1999\r-0.25,2",
        "# mass year\n  1.5e0   1999\n\n-.25\t2 # light\n",
        "[[1.5, 1999],\n [-0.25, 2]]\n",
        "[\n(1.5, 1999),\n(−0.25,\t2),\n]",
        "1,5;1 999\n(0,25);2\n;\n",
        "\"1,5\",\"1.999,0\"\n-0,25 2\n",
        "The cars of 2004\n\n1.5,\"1,999.00\",old\n-0.25,2,new\n",
    ] {
        let table = read_rows(text.as_bytes(), 2).expect(text);
        assert_eq!(table.rows, ROWS, "{text}");
        assert!(table.names.is_empty(), "{text}");
    }
}

#[test]
fn a_header_names_the_inputs_and_tells_other_columns() {
    let wide = "\u{feff}mass (t)\tyear\r\n1.5\t1999\r\n-0.25\t2\r\n";
    let wide: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, note) in [
        (&wide[..], "line 2"),
        (b",mass (t),year\n0,1.5,1999\n1,-0.25,2\n", "left out: column 1"),
        (b"```\nmass (t),,year\n1.5,,1999\n-0.25,,2\n```", "left out: column 2"),
        (b"Target,mass (t),year\n1,1.5,1999\n0,-0.25,2\n", "left out: \"Target\""),
        (b"mass (t),make,year,y\n1.5,\"A, B\",1999,0\n-0.25,C,2,1\n", "\"make\" and \"y\""),
        (b"Cars;;\nAs of;2004;\n;;\n\"mass\n(t)\";year;\n1,5;1999;\n-0,25;2;\n", "line 6"),
        (b"mass (t),year\n#N/A,1\n1.5,1999\n3,\nnan,?\n-0.25,2\n", "3 of 5"),
    ] {
        let table = read_rows(bytes, 2).expect(note);
        assert_eq!(table.rows, ROWS, "{note}");
        assert_eq!(table.names, ["mass (t)", "year"]);
        assert!(table.notes.iter().join("").contains(note), "{:?}", table.notes);
    }
    for numbered in [",0,1,2\n0,7,8,True\n", "0,1,2\n7,8,1\n"] {
        assert_eq!(read_rows(numbered.as_bytes(), 3).unwrap().rows, [[7.0, 8.0, 1.0]]);
    }
}

#[test]
fn what_is_in_doubt_is_refused() {
    for (text, inputs, cause) in [
        ("1,2,3\n", 2, "line 1. The victim takes 2 numbers, and this row has 3"),
        ("x,y,z\n1,2,3\n", 2, "the table has 3: \"x\", \"y\" and \"z\". Keep only"),
        (",a\n0,2\n", 2, "the table has 1"),
        ("a,b\n1,2,3\n", 2, "The header names 2 columns"),
        ("1,oops,0\n1,2,0\n", 2, "line 2. \"2\" stands in a column that was left out"),
        ("1,oops\n1,2\n", 2, "line 1. \"oops\" is not a number"),
        ("$1,$2\n1,2\n", 2, "line 1. \"$1\" is not a number"),
        ("0,5;1.234\n", 2, "could mean 1.234 or 1234"),
        ("(0.25)\n", 1, "could be negative"),
        ("a,b\n1,inf\n", 2, "not a finite number"),
        ("", 2, "no complete row"),
        ("PK\x03\x04", 2, "save the rows as CSV"),
    ] {
        assert!(refusal(text, inputs).contains(cause), "{}", refusal(text, inputs));
    }
}

#[test]
fn a_stream_passes_over_no_row() {
    for gap in [",,,", "#N/A,#N/A", "#DIV/0!,1", "NA,NA", "\t", "\"\""] {
        for (before, line) in [("", 1), ("a,b\n", 2), ("1,2\n", 2)] {
            let text = format!("{before}{gap}\n3,4\n");
            let mut rows = Rows::new(text.as_bytes(), 2);
            let fault = (0..3).find_map(|_| rows.next_row().err());
            assert!(
                matches!(fault, Some(RowsError::Line { line: at, .. }) if at == line),
                "{text}"
            );
        }
    }
}

#[test]
fn arrays_are_rows_by_their_first_index() {
    let read = |bytes: Vec<u8>, inputs| read_rows(&bytes, inputs).map(|table| table.rows);
    let values = doubles(&[1.5, 1999.0, f64::NAN, 0.0, -0.25, 2.0]);
    assert_eq!(read(npy("<f8", &[3, 2], &values), 2).unwrap(), ROWS);
    assert!(read(npy("<f8", &[3, 2], &values), 3).unwrap_err().to_string().contains("[3, 2]"));
    let mut pictures = npy("|u1", &[2, 2, 2], &[0, 4, 2, 6, 1, 5, 3, 255]);
    let order = pictures.windows(5).position(|word| word == b"False").unwrap();
    pictures[order..order + 5].copy_from_slice(b"True ");
    assert_eq!(read(pictures, 4).unwrap(), [[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 255.0]]);
}

#[test]
fn limits_hold_before_the_rows_are_made() {
    for bytes in [
        vec![0; MAX_ROWS_BYTES as usize + 1],
        npy("<f8", &[1 << 30, 8], &[]),
        npy("<f8", &[900_000, 8], &[]),
    ] {
        assert!(matches!(read_rows(&bytes, 8), Err(RowsError::Limit { .. })));
    }
}
