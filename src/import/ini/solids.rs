//! The value of each key that makes a solid.

use super::keys::ShapeKey;
use super::params::Params;
use super::{text, values};
use crate::appearance::Keyword;
use crate::diagnostic::{Checked, Span, number};
use crate::geometry::{
    BarFault, Circle, Curve, CurveFault, Mesh, TRIANGLES_PER_RACK_TOOTH, TRIANGLES_PER_TOOTH, Transform, bar, belt,
    gear, rack, shapes,
};
use crate::import::budget::Allowance;
use crate::limits::{BAR_HOLES, CURVE_CORNERS, CURVE_TERMS, PATH_POINTS, TRIANGLES};
use crate::model::{Outline, Part, Primitive, check_count};
use nalgebra::Point2;
use std::sync::Arc;

fn scaled(mesh: &Arc<Mesh>, primitive: Primitive, scale: [f64; 3]) -> Part {
    Part { mesh: mesh.clone(), transform: Transform::new_nonuniform_scaling(&scale.into()), primitive }
}

/// A shape before its steps.
pub fn solid(shape: ShapeKey, value: Span, params: &Params, plotted: &Allowance) -> Checked<Part> {
    let items = text::items(value);
    let expect = |wanted: usize, form: &str| {
        if items.len() == wanted {
            Ok(())
        } else {
            Err(values::miscount(value, &format!("{} takes {form}", shape.word()), &items, wanted))
        }
    };
    let positive = |item: usize, what: &str| params.positive(items[item], what);
    let point = |pair: &[Span]| Ok(Point2::new(params.evaluate(pair[0])?, params.evaluate(pair[1])?));
    let few = |points: usize| match PATH_POINTS.is_passed_by(points as f64) {
        true => Err(value.error(format!("this {} is past {PATH_POINTS}", shape.word()))),
        false => Ok(()),
    };
    let crossed = |_| {
        value
            .error("this outline crosses itself, or has no area")
            .hint("list the corners in order, going round one way")
    };
    Ok(match shape {
        ShapeKey::Box => {
            expect(3, "3 sizes")?;
            scaled(
                &shapes::CUBE,
                Primitive::Cube,
                [positive(0, "a size")?, positive(1, "a size")?, positive(2, "a size")?],
            )
        }
        ShapeKey::Cylinder => {
            expect(2, "2 numbers (radius, height)")?;
            let (radius, height) = (positive(0, "a radius")?, positive(1, "a height")?);
            scaled(&shapes::CYLINDER, Primitive::Cylinder, [radius, height, radius])
        }
        ShapeKey::Sphere => {
            expect(1, "1 number (radius)")?;
            scaled(&shapes::SPHERE, Primitive::Sphere, [positive(0, "a radius")?; 3])
        }
        ShapeKey::Cone => {
            expect(3, "3 numbers (bottom radius, top radius, height)")?;
            let (bottom, top, height) =
                (radius(params, items[0])?, radius(params, items[1])?, positive(2, "a height")?);
            let profile = [Point2::new(bottom, -height / 2.0), Point2::new(top, height / 2.0)];
            revolved(
                shapes::lathe(&profile).map_err(|_| value.error("a cone needs a radius of more than 0 at one end"))?,
            )
        }
        ShapeKey::Rope | ShapeKey::Mesh => unreachable!("these are not solids"),
        ShapeKey::Rod => {
            expect(7, "7 numbers (radius, x,y,z, x,y,z)")?;
            let (radius, from, to) =
                (positive(0, "a radius")?, params.point(&items[1..4])?, params.point(&items[4..])?);
            if from == to {
                return Err(value.error("this rod's two ends are the same point"));
            }
            let mesh = shapes::rod_mesh(radius, (to - from).norm()).clone();
            Part { mesh, transform: shapes::rod_transform(radius, from, to), primitive: Primitive::Cylinder }
        }
        ShapeKey::Prism => {
            expect(items.len().max(7) | 1, "a depth and then 3 or more pairs of x,y (an odd count from 7 up)")?;
            let depth = positive(0, "a depth")?;
            let corners = items[1..].chunks(2).map(point).collect::<Checked<Vec<_>>>()?;
            extrusion(shapes::prism(&corners, depth).map_err(crossed)?, Outline { corners, curve: None })
        }
        ShapeKey::Curve => {
            expect(items.len().clamp(2, 3), "a depth and then 1 function (the radius) or 2 (x and y)")?;
            let (depth, first) = (positive(0, "a depth")?, params.function_of_one(items[1])?);
            let formulas = match items.get(2) {
                Some(&second) => Curve::Parametric([first, params.function_of_one(second)?]),
                None => Curve::Polar(first),
            };
            curve(formulas, depth, value, plotted)?
        }
        ShapeKey::Bar => {
            expect(
                items.len().max(6) & !1,
                "a width, a depth and then 2 or more pairs of x,y (an even count from 6 up)",
            )?;
            few(items.len() / 2 - 1)?;
            let (width, depth) = (positive(0, "a width")?, positive(1, "a depth")?);
            let path = items[2..].chunks(2).map(point).collect::<Checked<Vec<_>>>()?;
            let fault = |fault| match fault {
                BarFault::TooThin => value.error("this bar is too thin for its length to be drawn"),
                BarFault::TooManyHoles => {
                    value.error(format!("this bar crosses itself so often that it is past {BAR_HOLES}"))
                }
            };
            Part {
                primitive: Primitive::Bar { radius: width / 2.0 },
                ..bar(width, depth, &path, BAR_HOLES.most).map_err(fault)?.into()
            }
        }
        ShapeKey::Belt => {
            let circles = (items.len() / 3).max(1);
            expect(2 + 3 * circles, "a thickness, a depth and then x,y,radius for each circle (5, 8, 11… numbers)")?;
            few(circles)?;
            let (thickness, depth) = (positive(0, "a thickness")?, positive(1, "a depth")?);
            let circle =
                |three: &[Span]| Ok(Circle { centre: point(three)?, radius: params.positive(three[2], "a radius")? });
            let circles = items[2..].chunks(3).map(circle).collect::<Checked<Vec<_>>>()?;
            let radius = circles.iter().map(|circle| circle.radius).fold(0.0, f64::max);
            Part { primitive: Primitive::Belt { radius }, ..belt(thickness, depth, &circles).into() }
        }
        ShapeKey::Lathe => {
            expect(items.len().max(4) & !1, "2 or more pairs of radius,y (an even count from 4 up)")?;
            check_count(TRIANGLES, ((items.len() - 2) * shapes::SIDES) as f64, &value.location())?;
            let corner = |pair: &[Span]| Ok(Point2::new(radius(params, pair[0])?, params.evaluate(pair[1])?));
            revolved(shapes::lathe(&items.chunks(2).map(corner).collect::<Checked<Vec<_>>>()?).map_err(crossed)?)
        }
        ShapeKey::Gear | ShapeKey::Rack => {
            expect(3, "3 numbers (module, teeth, depth)")?;
            let (make, fewest, triangles): (fn(f64, usize, f64) -> Mesh, _, _) = match shape {
                ShapeKey::Gear => (gear, 3.0, TRIANGLES_PER_TOOTH),
                _ => (rack, 1.0, TRIANGLES_PER_RACK_TOOTH),
            };
            let (module, teeth, depth) = (
                positive(0, "a module")?,
                params.whole(items[1], "the number of teeth", fewest)?,
                positive(2, "a depth")?,
            );
            check_count(TRIANGLES, teeth * triangles as f64, &items[1].location())?;
            make(module, teeth as usize, depth).into()
        }
    })
}

fn revolved(mesh: Mesh) -> Part {
    Part { primitive: Primitive::Revolved, ..mesh.into() }
}

fn extrusion(mesh: Mesh, outline: Outline) -> Part {
    Part { primitive: Primitive::Extrusion(Arc::new(outline)), ..mesh.into() }
}

fn curve(curve: Curve, depth: f64, value: Span, plotted: &Allowance) -> Checked<Part> {
    let spend = |terms: usize| plotted.spend(CURVE_TERMS, terms as f64).map_err(|fault| fault.at(&value.location()));
    let (least, each) = (curve.work(0), curve.work(1) - curve.work(0));
    spend(least)?;
    let most = CURVE_CORNERS.most.min(CURVE_TERMS.most / each);
    let corners = curve.corners(most);
    spend(each * corners.as_ref().map_or(most, Vec::len))?;
    let at = |what: &str, degrees| value.error(format!("this curve {what} at {}°", number(degrees)));
    let corners = corners.map_err(|fault| match fault {
        CurveFault::NotFinite { degrees } => at("has no finite value", degrees),
        CurveFault::NegativeRadius { degrees } => at("has a negative radius", degrees),
        CurveFault::TooManyCorners => value.error(format!("this curve bends so often that it is past {CURVE_CORNERS}")),
    })?;
    let (angles, corners): (Vec<_>, Vec<_>) = corners.into_iter().unzip();
    let mesh = shapes::simple_prism(&corners, depth).map_err(|_| {
        value
            .error("this curve crosses itself, or has no area")
            .hint("it must go round once as its angle goes from 0 to 360")
    })?;
    Ok(extrusion(mesh, Outline { corners, curve: Some((curve, angles)) }))
}

fn radius(params: &Params, item: Span) -> Checked<f64> {
    let radius = params.evaluate(item)?;
    if radius >= 0.0 {
        Ok(radius)
    } else {
        Err(item.error(format!("a radius cannot be negative, found {}", number(radius))))
    }
}
