//! `Include = file | param = value | scale x, y, z`.

use super::document::given_twice;
use super::lines::mask_quotes;
use super::{Reader, values};
use crate::diagnostic::{Checked, Span};
use crate::expression::is_plain_name;
use crate::formats::{files, loader, loader::Argument};
use crate::geometry::Vector;
use crate::model::ObjectId;

impl Reader<'_, '_> {
    pub(super) fn include(&mut self, host: ObjectId, value: Span) -> Checked<()> {
        let pieces = self.pieces(value);
        let place = pieces[0].place();
        let path = files::beside(place.path(), &values::text(pieces[0]));
        let mut scale = Vector::repeat(1.0);
        let mut arguments = Vec::new();
        let mut given: Vec<Span> = Vec::new();
        for &piece in &pieces[1..] {
            let (word, rest) = values::split_word(piece);
            if let Some(equals) = mask_quotes(&piece).find('=') {
                let (name, value) = (piece.slice(..equals).trimmed(), piece.slice(equals + 1..).trimmed());
                if let Some(&first) = given.iter().find(|first| first.eq_ignore_ascii_case(&name)) {
                    return Err(given_twice(&format!("`{name}`"), name, first));
                }
                given.push(name);
                let value = self.argument(value, &name, loader::is_robot(&path))?;
                arguments.push(Argument { name: values::text(name), value, place: Some(name.place()) });
            } else if word.eq_ignore_ascii_case("scale") {
                let factors = self.scale(rest)?;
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
        let inner = self.load.include(&path, &arguments, &place)?;
        self.draft.embed(host, &inner.model, &inner.start().values, scale);
        Ok(())
    }

    /// A number. A xacro file also takes a word, or text in quotes.
    fn argument(&self, value: Span, name: &str, takes_text: bool) -> Checked<String> {
        let is_word = is_plain_name(&value) && self.params.number(value, name).is_err();
        let is_text = takes_text && (is_word || value.starts_with(['"', '\'']));
        if is_text { Ok(values::text(value)) } else { self.params.pass_on(value, name) }
    }
}
