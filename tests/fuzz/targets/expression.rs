#![no_main]

// The same text is a number, where `a` and `b` are unknown, and then a link inside a loop, where they are joints.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let number =
        format!("[PARAMS]\nx = 2\ny = {text}\n[OBJECT o]\nAxis = Z\nSpeed = y\nBox = 1, x, 1 | move {text}, 0, 0");
    let link = format!(
        "[PARAMS]\nx = 2\n[OBJECT a]\nAxis = Z\nSpeed = 9\n[OBJECT b]\nType = slide\nAxis = X\n[OBJECT c]\nAxis = Z\nSphere = 1\n\
         [LOOP l]\nPin = c, 1, 0, 0\nTo = b, 0, 0, 0\nLength = 3\nFree = b\n[LINKS]\nc = {text}"
    );
    [number, link].iter().for_each(|model| armini_fuzz::exercise("ini", model.as_bytes()));
});
