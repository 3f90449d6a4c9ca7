//! Terraform's arithmetic, comparisons and logic.

use crate::text::{Place, Tree};

/// Terraform computes with 512 bits. Up to here, and in fractions of this size, a float is as exact.
const LARGEST: f64 = 1e12;
const FINEST: f64 = 1024.0;

/// A number, or a text that Terraform turns into one, if a float holds it as it is written.
pub fn number(value: &Tree) -> Option<f64> {
    let text = value.known().filter(|text| text.len() <= 15)?;
    text.parse()
        .ok()
        .filter(|number: &f64| number.abs() < LARGEST && (*number != 0.0 || number.is_sign_positive()))
}

pub fn whole_number(value: &Tree) -> Option<i64> {
    number(value).filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

pub fn truth(value: &Tree) -> Option<bool> {
    match (value, value.known()?) {
        (_, "true") | (Tree::Text(_), "1") => Some(true),
        (_, "false") | (Tree::Text(_), "0") => Some(false),
        _ => None,
    }
}

pub fn operate(operator: &str, left: &Tree, right: &Tree, place: &Place) -> Option<Tree> {
    let numbers = || number(left).zip(number(right));
    let holds = match operator {
        "==" => equal(left, right)?,
        "!=" => !equal(left, right)?,
        "&&" | "||" => {
            let decisive = operator == "||";
            let sides = [truth(left), truth(right)];
            if sides.contains(&Some(decisive)) { decisive } else { sides[0].and(sides[1])? }
        }
        "<" => numbers().map(|(a, b)| a < b)?,
        "<=" => numbers().map(|(a, b)| a <= b)?,
        ">" => numbers().map(|(a, b)| a > b)?,
        ">=" => numbers().map(|(a, b)| a >= b)?,
        _ => return Some(Tree::atom(calculate(operator, numbers()?)?, place)),
    };
    Some(Tree::atom(holds, place))
}

fn calculate(operator: &str, (a, b): (f64, f64)) -> Option<f64> {
    let result = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        _ => a % b,
    };
    let is_exact = |number: f64| number.abs() < LARGEST && (number * FINEST).fract() == 0.0;
    let is_minus_zero = result == 0.0 && result.is_sign_negative();
    ([a, b, result].into_iter().all(is_exact) && !is_minus_zero).then_some(result)
}

pub fn equal(left: &Tree, right: &Tree) -> Option<bool> {
    match (left, right) {
        (Tree::Unknown, _) | (_, Tree::Unknown) => None,
        (Tree::Null, other) | (other, Tree::Null) => Some(other.is_null()),
        // `1` and `"1"` differ, unless a type that cannot be seen converts one of them.
        (Tree::Atom(a), Tree::Text(b)) | (Tree::Text(a), Tree::Atom(b)) if a.as_str() == b.as_str() => None,
        _ => Some(left.known()? == right.known()?),
    }
}
