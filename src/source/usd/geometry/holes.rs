//! Faces that a mesh lists but does not show.

use std::sync::Arc;

use crate::clip::{Attribute, Scope, Shape, Topology};
use crate::error::Result;

/// The points stay, since skins and blend shapes number them.
pub fn remove(mut shape: Shape, holes: &[u32]) -> Result<Shape> {
    if holes.is_empty() || shape.topology.corners.is_empty() {
        return Ok(shape);
    }
    let whole = shape.topology.clone();
    let mut is_hole = vec![false; whole.face_count()];
    for &hole in holes {
        if let Some(is_hole) = is_hole.get_mut(hole as usize) {
            *is_hole = true;
        }
    }
    let (mut faces, mut sizes, mut corners) = (Vec::new(), Vec::new(), Vec::new());
    for (face, range) in whole.faces().enumerate().filter(|(face, _)| !is_hole[*face]) {
        faces.push(face);
        sizes.push(range.len() as u32);
        corners.extend(range);
    }
    if faces.is_empty() {
        return Ok(Shape::default());
    }
    let topology =
        Topology::new(&sizes, corners.iter().map(|&corner| whole.corners[corner]).collect(), whole.clockwise)?;
    shape.topology = Arc::new(topology.with_materials(faces.iter().map(|&face| whole.material(face)).collect()));
    for (_, attribute) in &mut shape.attributes {
        let Attribute { scope, arity, ref values } = **attribute;
        let kept = match scope {
            Scope::Face => &faces,
            Scope::Corner => &corners,
            Scope::Object | Scope::Point => continue,
        };
        let values = kept.iter().flat_map(|index| &values[index * arity..][..arity]).copied().collect();
        *attribute = Arc::new(Attribute { scope, arity, values });
    }
    Ok(shape)
}
