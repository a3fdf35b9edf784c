//! `Include = file | param = value | scale x, y, z`.

use super::document::given_twice;
use super::params::Params;
use super::text::{self, mask_quotes};
use crate::diagnostic::{Checked, Location, Span};
use crate::expression::is_plain_name;
use crate::geometry::Vector;
use crate::import::format::ModelFormat;
use crate::import::options::Argument;
use crate::paths;
use std::path::PathBuf;

pub struct IncludeLine {
    pub path: PathBuf,
    pub location: Location,
    pub arguments: Vec<Argument>,
    pub scale: Vector,
}

pub fn read(params: &Params, value: Span) -> Checked<IncludeLine> {
    let pieces = text::pieces(value);
    let location = pieces[0].location();
    let path = paths::beside(location.path(), &text::free(pieces[0]));
    let mut scale = Vector::repeat(1.0);
    let mut arguments = Vec::new();
    let mut given: Vec<Span> = Vec::new();
    for &piece in &pieces[1..] {
        let (word, rest) = text::split_word(piece);
        if let Some(equals) = mask_quotes(&piece).find('=') {
            let (name, value) = (piece.slice(..equals).trimmed(), piece.slice(equals + 1..).trimmed());
            if let Some(&first) = given.iter().find(|first| first.eq_ignore_ascii_case(&name)) {
                return Err(given_twice(&format!("`{name}`"), name, first));
            }
            given.push(name);
            let value = argument(params, value, &name, ModelFormat::of_name(&path) == Some(ModelFormat::Urdf))?;
            arguments.push(Argument { name: text::free(name), value, location: Some(name.location()) });
        } else if word.eq_ignore_ascii_case("scale") {
            let factors = params.scale(rest)?;
            if factors.abs().max() - factors.abs().min() > 1e-12 * factors.amax() {
                return Err(rest
                    .error("the three factors may differ only in sign")
                    .hint("to stretch an included model, give it a param"));
            }
            scale.component_mul_assign(&factors);
        } else {
            let fault = piece.error("after an included file comes `param = value` or `scale x, y, z`");
            return Err(
                fault.hint("to move or turn it, use this object's `At` and `Turn`; to mirror it, `scale -1, 1, 1`")
            );
        }
    }
    Ok(IncludeLine { path, location, arguments, scale })
}

/// A number. A xacro file also takes a word, or text in quotes.
fn argument(params: &Params, value: Span, name: &str, takes_text: bool) -> Checked<String> {
    let is_word = is_plain_name(&value) && params.number(value, name).is_err();
    let is_text = takes_text && (is_word || value.starts_with(['"', '\'']));
    if is_text { Ok(text::free(value)) } else { params.pass_on(value, name) }
}
