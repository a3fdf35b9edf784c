//! An expression to a formula, with each function's body in place of its call.

use super::builder::{Builder, Slot};
use super::syntax::{Callee, Leaf, Operation, Postfix};
use super::{Formula, Function};
use crate::diagnostic::{Checked, Diagnostic, number};

/// `body` gives the model's functions, which must form no ring.
pub fn expand<'a>(expression: &'a Postfix, body: impl Fn(usize) -> &'a Postfix) -> Checked<Formula> {
    const WELL_FORMED: &str = "the parser gives each function its arguments";
    let mut builder = Builder::default();
    let mut stack: Vec<Slot> = Vec::new();
    // For each open call, what is left of its body, and where its arguments are on the stack.
    let mut calls = vec![(expression.0.iter(), 0)];
    while let Some((rest, base)) = calls.last_mut() {
        let base = *base;
        match rest.next().copied() {
            None => {
                stack.drain(base..stack.len() - 1);
                calls.pop();
            }
            Some(Operation::Push(Leaf::Number(number))) => stack.push(Slot::Constant(number)),
            Some(Operation::Push(Leaf::Variable(index))) => stack.push(builder.variable(index)),
            Some(Operation::Push(Leaf::Argument(index))) => stack.push(stack[base + index]),
            Some(Operation::Then) => builder.begin_then(stack[stack.len() - 1]),
            Some(Operation::Else) => builder.begin_else(stack[stack.len() - 2]),
            Some(Operation::Call(callee, given)) => {
                let first = stack.len() - given;
                let result = match (callee, &stack[first..]) {
                    (Callee::Defined { index, .. }, _) => {
                        calls.push((body(index).0.iter(), first));
                        continue;
                    }
                    (Callee::Table { eased }, all) => table(&mut builder, all[0], all[1..].as_chunks().0, eased),
                    (Callee::BuiltIn(Function::If), &[test, then, otherwise]) => {
                        Ok(builder.end_if(test, then, otherwise))
                    }
                    (Callee::BuiltIn(Function::Clamp), &[_, Slot::Constant(low), Slot::Constant(high)])
                        if low > high =>
                    {
                        Err(Diagnostic::error(format!(
                            "`clamp` has its low end, {}, above its high end, {}",
                            number(low),
                            number(high)
                        )))
                    }
                    (Callee::BuiltIn(function), arguments) => Ok(builder.apply(function, arguments)),
                };
                stack.truncate(first);
                stack.push(match result {
                    Err(_) if builder.is_skipped() => Slot::Constant(f64::NAN),
                    result => result?,
                });
            }
        }
    }
    Ok(builder.finish(stack.pop().expect(WELL_FORMED)))
}

/// A table is made of `if`s, so it needs no rules of its own for slopes and enclosures.
fn table(builder: &mut Builder, x: Slot, points: &[[Slot; 2]], eased: bool) -> Checked<Slot> {
    let mut checks = Vec::new();
    for pair in points.windows(2) {
        match [pair[0][0], pair[1][0]] {
            [Slot::Constant(first), Slot::Constant(second)] if first > second => {
                let message = format!(
                    "a table's points go from left to right, but {} comes after {}",
                    number(second),
                    number(first)
                );
                return Err(Diagnostic::error(message).hint("write them as x0,y0, x1,y1, … with the least x first"));
            }
            [Slot::Constant(first), Slot::Constant(second)] if first <= second => {}
            moving => checks.push(builder.apply(Function::AtMost, &moving)),
        }
    }
    let [[first_x, first_y], [last_x, last_y]] = [points[0], points[points.len() - 1]];
    let mut value = if points.len() > 1 { search(builder, x, points, eased) } else { first_y };
    for (past, end, held) in [(Function::Less, first_x, first_y), (Function::AtLeast, last_x, last_y)] {
        let is_past = builder.apply(past, &[x, end]);
        value = builder.apply(Function::If, &[is_past, held, value]);
    }
    // Points that move out of order leave it with no value.
    let checked = |value, in_order| builder.apply(Function::If, &[in_order, value, Slot::Constant(f64::NAN)]);
    Ok(checks.into_iter().fold(value, checked))
}

/// A binary search for the segment that holds `x`, and the value along it.
fn search(builder: &mut Builder, x: Slot, points: &[[Slot; 2]], eased: bool) -> Slot {
    use Function::*;
    if let [[x0, y0], [x1, y1]] = *points {
        let [along, run, rise] = [[x, x0], [x1, x0], [y1, y0]].map(|pair| builder.apply(Subtract, &pair));
        let t = builder.apply(Divide, &[along, run]);
        let t = match eased {
            true => builder.apply(Smoothstep, &[t]),
            false => builder.apply(Clamp, &[t, Slot::Constant(0.0), Slot::Constant(1.0)]),
        };
        let risen = builder.apply(Multiply, &[rise, t]);
        return builder.apply(Add, &[y0, risen]);
    }
    let middle = points.len() / 2;
    let is_left = builder.apply(Less, &[x, points[middle][0]]);
    builder.begin_then(is_left);
    let left = search(builder, x, &points[..=middle], eased);
    builder.begin_else(is_left);
    let right = search(builder, x, &points[middle..], eased);
    builder.end_if(is_left, left, right)
}
