//! Files that would exhaust memory or reach out of their folder, given to the command under a cap.

use std::fs;
use std::process::Command;

use crate::build::*;

/// Sets the unpacked size that an archive's one entry states, in both of its headers.
fn stating(mut archive: Vec<u8>, size: u32) -> Vec<u8> {
    let central = archive.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    for at in [22, central + 24] {
        archive[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
    archive
}

/// An archive whose entry unpacks to 2 GiB: one flushed stretch of deflate, repeated.
fn bomb() -> Vec<u8> {
    let mut deflate = flate2::Compress::new(flate2::Compression::best(), false);
    let mut stretch = Vec::with_capacity(1 << 16);
    deflate.compress_vec(&vec![0; 1 << 20], &mut stretch, flate2::FlushCompress::Full).unwrap();
    assert_eq!(deflate.total_in(), 1 << 20);
    let data = [stretch.repeat(2048), vec![3, 0]].concat();

    let empty = zip([("a.npy", vec![])]);
    let start = 30 + usize::from(empty[26] + empty[28]);
    let central = empty.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    let mut archive = [&empty[..start], &data, &empty[central..]].concat();
    let (central, end) = (start + data.len(), archive.len());
    for (at, value) in [(18, data.len()), (central + 20, data.len()), (end - 6, central)] {
        archive[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes());
    }
    archive
}

#[test]
fn each_is_refused_within_a_gigabyte() {
    let outer = tempfile::TempDir::new().unwrap();
    let folder = outer.path().join("inner");
    fs::create_dir(&folder).unwrap();
    fs::write(outer.path().join("w.bin"), doubles(&[0.0, 1.0, 10.0])).unwrap();
    std::os::unix::fs::symlink("../w.bin", folder.join("link.bin")).unwrap();
    let huge = r#"{"w":{"dtype":"F64","shape":[40000,40000],"data_offsets":[0,12800000000]}}"#;
    for (bytes, cause) in [
        ([&(1u64 << 40).to_le_bytes()[..], b"{}"].concat(), "header claims"),
        (with_header(huge, &[]), "cut short"),
        (zip([("a.npy", npy("<f8", &[40_000, 40_000], &[]))]), "limit is 5,000,000 numbers"),
        (stating(bomb(), 1 << 31), "bytes once unpacked"),
        (stating(bomb(), 1000), "damaged"),
        ([whole(1, 8), field(7, field(5, "").repeat(10_000_000))].concat(), "100,000 fields"),
        (external("../w.bin"), "outside the model's folder"),
        (external("link.bin"), "outside the model's folder"),
        (external("absent.bin"), "data file \"absent.bin\""),
    ] {
        fs::write(folder.join("model"), bytes).unwrap();
        let line = "ulimit -v 1000000 && exec \"$0\" convert model out.json";
        let arguments = ["-c", line, env!("CARGO_BIN_EXE_hardlabel")];
        let output = Command::new("sh").args(arguments).current_dir(&folder).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && error.contains(cause), "{cause}: {error}");
    }
}
