//! What each target does. Input is wrapped in whatever gets it past checksums to its parser.

use std::io::{Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hardlabel::formats::{self, Format, NamedFile};

/// Nothing panics, no text steers a terminal, and what is read survives every writer.
fn load(files: &[NamedFile<'_>]) {
    let text = match formats::load(files) {
        Ok(loaded) => {
            if loaded.network.shape().parameters() < 1000 {
                for format in [Format::Json, Format::Safetensors, Format::Onnx] {
                    let bytes = formats::write(&loaded.network, format);
                    let again = formats::load(&[NamedFile::new("again", &bytes)]).unwrap();
                    assert_eq!(again.network, loaded.network);
                }
            }
            loaded.notes.iter().map(ToString::to_string).collect()
        }
        Err(error) => error.to_string(),
    };
    assert!(text.chars().all(|c| c == '\n' || !c.is_control()), "{text:?}");
}

/// Our own JSON, and a `state_dict`.
pub fn json(bytes: &[u8]) {
    load(&[NamedFile::new("model", bytes)]);
}

/// A safetensors header, and as many bytes of numbers as its last offset asks for.
pub fn safetensors(header: &[u8]) {
    let text = String::from_utf8_lossy(header);
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse::<u16>().ok());
    let data = vec![0x3c; numbers.max().unwrap_or(0).into()];
    let bytes = [&(header.len() as u64).to_le_bytes(), header, &data].concat();
    load(&[NamedFile::new("model", &bytes)]);
}

/// An ONNX model, with data for any file that it names.
pub fn onnx(bytes: &[u8]) {
    let names = formats::data_files(bytes).unwrap_or_default();
    let data = names.iter().map(|name| NamedFile::new(name, &[0x3c; 4096]));
    load(&[NamedFile::new("model", bytes)].into_iter().chain(data).collect::<Vec<_>>());
}

/// A whole archive.
pub fn npz(bytes: &[u8]) {
    load(&[NamedFile::new("model", bytes)]);
}

/// Arrays one after another, each starting with NumPy's mark, put in an archive.
pub fn npy(bytes: &[u8]) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let starts: Vec<_> =
        (0..bytes.len()).filter(|&i| bytes[i..].starts_with(b"\x93NUMPY")).collect();
    for (index, &start) in starts.iter().enumerate() {
        archive.start_file(format!("arr_{index}.npy"), options).unwrap();
        archive.write_all(&bytes[start..*starts.get(index + 1).unwrap_or(&bytes.len())]).unwrap();
    }
    npz(&archive.finish().unwrap().into_inner());
}

/// The pickle of an object array.
pub fn pickle(bytes: &[u8]) {
    let header = b"{'descr': '|O', 'fortran_order': False, 'shape': (2,)}";
    npy(&[&b"\x93NUMPY\x01\x00"[..], &[header.len() as u8, 0], header, bytes].concat());
}

/// Rows of one to three numbers, which are whole and finite if they are read at all.
pub fn rows(bytes: &[u8]) {
    for inputs in 1..=3 {
        let Ok(table) = formats::read_rows(bytes, inputs) else { continue };
        assert!(table.names.is_empty() || table.names.len() == inputs);
        assert!(table.rows.iter().all(|row| row.len() == inputs));
        assert!(table.rows.concat().iter().all(|value| value.is_finite()));
    }
}

/// The input as a link, and as the fields of one.
pub fn link(bytes: &[u8]) {
    use formats::link::{decode, encode};
    let _ = decode(&String::from_utf8_lossy(bytes));
    let text = format!("v1.{}", URL_SAFE_NO_PAD.encode(bytes));
    let checksum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(text.as_bytes());
    if let Ok(demo) = decode(&format!("{text}.{checksum:08x}")) {
        assert_eq!(decode(&encode(&demo).unwrap()).unwrap(), demo);
    }
}
