//! OpenSim's functions of a coordinate.

use super::element::Element;
use super::{Reader, unsupported};
use crate::body::Function;
use crate::{Curve, Result};

const MAX_KNOTS: usize = 256;

impl Reader<'_> {
    /// The function in `owner`'s `property`, of the coordinate that one of `coordinate_tags` names.
    pub(super) fn function(&self, owner: Element, property: &str, coordinate_tags: &[&str]) -> Result<Function> {
        self.function_of(owner, curve(owner, property)?.unwrap_or(Curve::line(0.0, 0.0)), coordinate_tags)
    }

    /// A `TransformAxis`'s amount, and whether OpenSim takes that to be its coordinate itself. It goes by the function's
    /// class, so a spline of slope 1 is not.
    pub(super) fn axis_amount(&self, axis: Element) -> Result<(Function, bool)> {
        let unnamed = || axis.children().find(|child| !["coordinates", "axis", "function"].contains(&child.tag()));
        let function = find(axis, "function").or_else(unnamed);
        let slope = f64::from(axis.text(&["coordinates"]).is_some());
        let curve = function.map_or(Ok(Curve::line(slope, 0.0)), read)?;
        let is_coordinate = function.is_none_or(|it| it.tag() == "LinearFunction") && curve.slope(0.0).abs() == 1.0;
        Ok((self.function_of(axis, curve, &["coordinates"])?, is_coordinate))
    }

    fn function_of(&self, owner: Element, curve: Curve, coordinate_tags: &[&str]) -> Result<Function> {
        if curve.is_constant() {
            return Ok(Function::constant(curve.value(0.0)));
        }
        let name = owner.required(coordinate_tags)?;
        owner
            .demand(!name.contains(char::is_whitespace), "Sinew does not support a function of several coordinates")?;
        Ok(Function::new(Some(self.coordinate(owner, name)?), curve))
    }
}

fn find<'a>(owner: Element<'a>, property: &str) -> Option<Element<'a>> {
    let wrapped = owner.children().find(|child| child.tag() == property).and_then(|wrapper| wrapper.children().next());
    wrapped.or_else(|| owner.children().find(|child| child.name() == property))
}

pub fn curve(owner: Element, property: &str) -> Result<Option<Curve>> {
    find(owner, property).map(read).transpose()
}

fn read(function: Element) -> Result<Curve> {
    Ok(match function.tag() {
        "Constant" => Curve::line(0.0, function.number("value", 0.0)?),
        "LinearFunction" => {
            let [slope, intercept] = function.numbers("coefficients", [1.0, 0.0])?;
            Curve::line(slope, intercept)
        }
        "PolynomialFunction" => {
            let highest_first = function.list("coefficients")?;
            function.demand(
                (1..=4).contains(&highest_first.len()),
                "Sinew supports a PolynomialFunction up to the third degree",
            )?;
            Curve::cubic(std::array::from_fn(|power| highest_first.iter().rev().nth(power).copied().unwrap_or(0.0)))
        }
        "SimmSpline" | "NaturalCubicSpline" => through_points(function, Curve::simm_spline)?,
        "PiecewiseLinearFunction" => through_points(function, Curve::polyline)?,
        "MultiplierFunction" => {
            let inner = curve(function, "function")?.ok_or_else(|| function.refusal("<function> is missing"))?;
            inner.scaled(function.number("scale", 1.0)?)
        }
        _ => return Err(unsupported(function)),
    })
}

fn through_points(function: Element, fit: fn(&[f64], &[f64]) -> Curve) -> Result<Curve> {
    let (x, y) = (function.list("x")?, function.list("y")?);
    function.demand(
        x.len() == y.len(),
        format_args!("<x> holds {} numbers and <y> {}; give as many of each", x.len(), y.len()),
    )?;
    function
        .demand((2..=MAX_KNOTS).contains(&x.len()), format_args!("it has {} points; give 2 to {MAX_KNOTS}", x.len()))?;
    function.demand(
        x.array_windows().all(|[a, b]| b - a > 1e-9),
        "each number in <x> must be greater than the one before",
    )?;
    Ok(fit(&x, &y))
}
