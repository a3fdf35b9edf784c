//! From a header to a recording's channels, and the channel that each column fills.

use super::header::Header;
use super::headings::{Heading, suggest};
use crate::diagnostic::{Checked, Report, list};
use crate::kinematics::{Channels, Mechanism};
use crate::model::{DofId, Model, Quantity};
use foldhash::{HashMap, HashSet};

#[derive(Clone, Copy)]
pub enum ColumnUse {
    Skipped,
    Time,
    /// A joint's value, or else one of the root's.
    Value {
        channel: usize,
        joint: Option<DofId>,
        is_angle: bool,
    },
    /// A part of the quaternion with this index.
    Quaternion(usize, usize),
}

pub struct RowLayout {
    pub channels: Channels,
    pub columns: Vec<ColumnUse>,
    /// What each channel holds until a cell fills it.
    pub start: Vec<f64>,
}

impl RowLayout {
    /// It warns of the columns that name nothing.
    pub fn new(mechanism: &Mechanism, name: String, header: &Header, warnings: &mut Report) -> Checked<Self> {
        let model = &*mechanism.model;
        check(model, header)?;
        if let (columns, names @ [_, ..]) = (header.unknown().0, &header.unknown().1[..]) {
            let fault = match names {
                [only] => format!("the column `{only}` names no joint that moves, so it is skipped"),
                _ => {
                    format!("the columns {} name no joint that moves, so they are skipped", list(names.iter().copied()))
                }
            };
            warnings.add(suggest(header.record.error(columns[0], fault), model, names).warning());
        }

        // Of a ring of links, one column is enough, and its leader's comes first.
        let mut driving = HashMap::default();
        for (column, heading) in header.headings.iter().enumerate() {
            if let &Heading::Joint(id) = heading {
                let leader = model.driver(id)?.variable;
                let first = driving.entry(leader).or_insert(column);
                *first = if id == leader { column } else { *first };
            }
        }
        let (mut dofs, mut balls) = (Vec::new(), Vec::new());
        let mut columns = vec![ColumnUse::Skipped; header.headings.len()];
        for (column, &heading) in header.headings.iter().enumerate() {
            match heading {
                Heading::Joint(id) if driving[&model.driver(id)?.variable] == column => {
                    let is_angle = model.dofs[id].quantity == Quantity::Angle;
                    columns[column] = ColumnUse::Value { channel: dofs.len(), joint: Some(id), is_angle };
                    dofs.push(model.driver(id)?.variable);
                }
                Heading::Quaternion(ball, 0) => {
                    balls.push((ball, dofs.len()));
                    dofs.extend(ball.into_iter().flatten());
                }
                _ => {}
            }
        }
        let indices: HashMap<_, _> = balls.iter().enumerate().map(|(index, &(ball, _))| (ball, index)).collect();
        for (column, &heading) in columns.iter_mut().zip(&header.headings) {
            *column = match heading {
                Heading::Time => ColumnUse::Time,
                Heading::Root(nth) => ColumnUse::Value { channel: dofs.len() + nth, joint: None, is_angle: nth >= 3 },
                Heading::Quaternion(ball, nth) => ColumnUse::Quaternion(indices[&ball], nth),
                _ => *column,
            };
        }
        let channels = Channels {
            name,
            joints: dofs.iter().map(|&id| model.dofs[id].name.clone()).collect(),
            has_root: header.headings.iter().any(|own| matches!(own, Heading::Root(_) | Heading::Quaternion(None, _))),
            quaternions: balls.iter().map(|&(ball, first)| ball.map_or(dofs.len() + 3, |_| first)).collect(),
            is_timed: header.headings.contains(&Heading::Time),
        };
        let state = mechanism.start();
        let mut start: Vec<_> = dofs.iter().map(|&id| state.value(id)).collect();
        start.resize(channels.count(), 0.0);
        Ok(Self { channels, columns, start })
    }
}

/// Refuses columns that say one thing twice, and a quaternion that is not whole.
fn check(model: &Model, Header { record, headings, .. }: &Header) -> Checked<()> {
    let mut all = HashSet::default();
    if let Some(column) = headings.iter().position(|&heading| heading.is_read() && !all.insert(heading)) {
        let name = if let Heading::Joint(id) = headings[column] {
            &model.dofs[id].name
        } else {
            record.cells.iter().nth(column).unwrap_or_default()
        };
        return Err(record.error(column, format!("there are two columns for `{name}`")));
    }
    for (column, &heading) in headings.iter().enumerate() {
        let Heading::Quaternion(ball, _) = heading else { continue };
        if !(0..4).all(|nth| all.contains(&Heading::Quaternion(ball, nth))) {
            return Err(record.error(column, "a quaternion needs all of `.qx`, `.qy`, `.qz` and `.qw`".into()));
        }
        let angles = ball.map_or([3, 4, 5].map(Heading::Root), |angles| angles.map(Heading::Joint));
        if angles.iter().any(|angle| all.contains(angle)) {
            return Err(record.error(column, "this rotation is given both as a quaternion and as angles".into()));
        }
    }
    Ok(())
}
