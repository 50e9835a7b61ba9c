//! Files made by hand, byte by byte.

use std::io::{Cursor, Write};

use hardlabel::formats::{self, LoadError, Loaded, NamedFile};
use serde_json::{Map, json};

pub fn load(bytes: &[u8]) -> Result<Loaded, LoadError> {
    formats::load(&[NamedFile::new("model", bytes)])
}

#[track_caller]
pub fn refused(bytes: &[u8], cause: &str) {
    let message = load(bytes).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

pub fn doubles(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn with_header(header: &str, data: &[u8]) -> Vec<u8> {
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), data].concat()
}

/// Tensors from a list like `0.weight:3x2 0.bias:3`, each filled with its place in the list.
pub fn listed(list: &str) -> impl Iterator<Item = (&str, Vec<usize>, Vec<u8>)> {
    list.split(' ').zip(1..).map(|(item, place)| {
        let (name, dims) = item.rsplit_once(':').unwrap();
        let dims: Vec<usize> = dims.split_terminator('x').map(|n| n.parse().unwrap()).collect();
        let bytes = doubles(&vec![f64::from(place); dims.iter().product()]);
        (name, dims, bytes)
    })
}

pub fn safetensors(list: &str) -> Vec<u8> {
    with_metadata(list, json!({}))
}

pub fn with_metadata(list: &str, metadata: serde_json::Value) -> Vec<u8> {
    let (mut header, mut data) = (Map::from_iter([("__metadata__".into(), metadata)]), Vec::new());
    for (name, dims, bytes) in listed(list) {
        let offsets = [data.len(), data.len() + bytes.len()];
        header.insert(name.into(), json!({"dtype": "F64", "shape": dims, "data_offsets": offsets}));
        data.extend(bytes);
    }
    with_header(&json!(header).to_string(), &data)
}

pub fn npy(descr: &str, dims: &[usize], data: &[u8]) -> Vec<u8> {
    let dims: String = dims.iter().map(|dim| format!("{dim}, ")).collect();
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({dims}), }}\n");
    [&b"\x93NUMPY\x01\x00"[..], &[header.len() as u8, 0], header.as_bytes(), data].concat()
}

pub fn zip<N: AsRef<str>>(entries: impl IntoIterator<Item = (N, Vec<u8>)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn npz(list: &str) -> Vec<u8> {
    zip(listed(list).map(|(name, dims, data)| (format!("{name}.npy"), npy("<f8", &dims, &data))))
}

fn varint(value: u64) -> Vec<u8> {
    match value {
        ..128 => vec![value as u8],
        _ => [vec![value as u8 | 128], varint(value >> 7)].concat(),
    }
}

pub fn whole(tag: u64, value: i64) -> Vec<u8> {
    [varint(tag << 3), varint(value as u64)].concat()
}

pub fn field(tag: u64, content: impl AsRef<[u8]>) -> Vec<u8> {
    [&varint(tag << 3 | 2), &varint(content.as_ref().len() as u64), content.as_ref()].concat()
}

/// An ONNX initializer of f64, whose last fields are `storage`.
pub fn stored(name: &str, dims: &[i64], storage: &[u8]) -> Vec<u8> {
    let dims = dims.iter().flat_map(|&dim| whole(1, dim)).collect();
    field(5, [dims, whole(2, 11), field(8, name), storage.to_vec()].concat())
}

pub fn constant(name: &str, dims: &[i64], values: &[f64]) -> Vec<u8> {
    stored(name, dims, &field(10, doubles(values)))
}

/// An ONNX initializer of i64.
pub fn integers(name: &str, dims: &[i64], values: &[i64]) -> Vec<u8> {
    let dims = dims.iter().flat_map(|&dim| whole(1, dim)).collect();
    let values = values.iter().flat_map(|&value| whole(7, value)).collect();
    field(5, [dims, whole(2, 7), field(8, name), values].concat())
}

/// An ONNX initializer of texts.
pub fn strings(name: &str, texts: &[&str]) -> Vec<u8> {
    let data = texts.iter().flat_map(|text| field(6, text)).collect();
    field(5, [whole(1, texts.len() as i64), whole(2, 8), field(8, name), data].concat())
}

/// An ONNX model of a 2-1 network whose weights are in the file at `path`.
pub fn external(path: &str) -> Vec<u8> {
    let entry = |key, value| field(13, [field(1, key), field(2, value)].concat());
    let storage = [entry("location", path), entry("offset", "8"), whole(14, 1)].concat();
    onnx(&[1, 2], "y MatMul x W", &stored("W", &[2, 1], &storage))
}

/// An ONNX model from `x` to `y`, with nodes like `y Gemm x W alpha=0.5 transB=1`, parted by `; `.
pub fn onnx(dims: &[i64], nodes: &str, constants: &[u8]) -> Vec<u8> {
    onnx_in(17, nodes, &[constants, &input("x", 11, dims)].concat())
}

/// An input of an ONNX graph, with one of the `DataType` numbers.
pub fn input(name: &str, data_type: i64, dims: &[i64]) -> Vec<u8> {
    let shape: Vec<_> = dims.iter().flat_map(|&dim| field(1, whole(1, dim))).collect();
    let tensor = [whole(1, data_type), field(2, shape)].concat();
    field(11, [field(1, name), field(2, field(1, tensor))].concat())
}

/// A list has commas, as in `perm=1,0`, and an operator may have a domain: `ai.onnx.ml:Scaler`.
pub fn onnx_in(opset: i64, nodes: &str, rest: &[u8]) -> Vec<u8> {
    let attribute = |value: &str| match (value.parse(), value.parse::<f32>()) {
        (Ok(number), _) => whole(3, number),
        (_, Ok(float)) => [&[0x15][..], &float.to_le_bytes()].concat(),
        _ if !value.contains(',') => field(4, value),
        _ if value.contains('.') => field(
            7,
            value
                .split(',')
                .flat_map(|x| x.parse::<f32>().unwrap().to_le_bytes())
                .collect::<Vec<_>>(),
        ),
        _ => value.split_terminator(',').flat_map(|n| whole(8, n.parse().unwrap())).collect(),
    };
    let node = |line: &str| {
        let parts =
            line.split(' ').enumerate().map(|(at, word)| match (at, word.split_once(['=', ':'])) {
                (0, _) => field(2, word),
                (1, None) => field(4, word),
                (1, Some((domain, name))) => [field(4, name), field(7, domain)].concat(),
                (_, None) => field(1, word),
                (_, Some((name, value))) => field(5, [field(1, name), attribute(value)].concat()),
            });
        field(1, parts.flatten().collect::<Vec<_>>())
    };
    let nodes = nodes.split("; ").flat_map(node).collect();
    let graph = [nodes, rest.to_vec(), field(12, field(1, "y"))].concat();
    [whole(1, 8), field(7, graph), field(8, whole(2, opset))].concat()
}
