#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fsm_toolchain::fuzzing::condition(bytes));
