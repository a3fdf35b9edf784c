#![no_main]

use armini::{Loader, Mechanism, Meter, Posing, RecordingReader};
use std::sync::{Arc, LazyLock};

const MODEL: &str = "[OBJECT a]\nAxis = Z\n[OBJECT b]\nParent = a\nAt = 1, 0, 0\nType = ball\nMass = 1\nBox = 1, 1, 1\n\
                     [MEASURES]\nspeed = rate(y(b))\ntorque = effort(a)";

static ARM: LazyLock<Arc<Mechanism>> =
    LazyLock::new(|| Loader::default().load_text("arm.ini", MODEL).mechanism.unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = std::io::Cursor::new(bytes.to_vec());
    let Ok(recording) = RecordingReader::new(&ARM, "log.csv", text, None).and_then(|mut own| own.read_all()) else {
        return;
    };
    if let Ok(state) = ARM.pose(&Posing { recording: Some(recording), time: Some(0.3), ..Posing::default() }) {
        Meter::new(&ARM).read(&state);
        assert!(ARM.values(&state).all(|(_, value)| value.is_finite()));
    }
});
