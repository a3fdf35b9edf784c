integers: [0, -0, 010, -010, 08, 0x1F, -0x1f, 0b101, 0o17, 1_000, +5, 1:30, -1:00:30, 1:75, 00, 0x]
floats: [1.5, 1., .5, -.5, +1.5, 1.0e-3, 1.0e3, 1e-3, 1e+3, 1_0.5, 1:30.5, 010.5, .inf, -.Inf, .NaN, inf, nan, 1.2.3, .]
words: [yes, No, ON, off, y, n, tRue, null, Null, ~, nULL, '3', "true", !!str 3, !!float 3, !!int '3', 3 m]
units: [!degrees 90, !radians pi / 2, !millimeters 25, !inches 2]
empty:
1: one
first: &first {a: 1, b: 2}
second: &second {b: 3, c: 4}
merged: &merged {c: 5, <<: [*first, *second], d: 6}
again: {<<: *merged, a: 7}
twice: {a: 1, b: 2, a: 3}
