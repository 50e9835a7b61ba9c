#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hardlabel_fuzz::rows(bytes));
