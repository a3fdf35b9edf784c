#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| armini_fuzz::exercise("xml", bytes));
