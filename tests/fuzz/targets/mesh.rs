#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let extension = match bytes {
        [b'<', ..] => "dae",
        [b'{', ..] => "gltf",
        [b'g', b'l', ..] => "glb",
        [b'#' | b'v' | b'o' | b'm', ..] => "obj",
        _ => "stl",
    };
    armini_fuzz::exercise(extension, bytes);
});
