//! Polygons to counter-clockwise triangles.

use std::collections::BTreeMap;

use earcut::Earcut;
use glam::{DVec2, Vec2, Vec3};

use super::monotone;
use crate::base::error::Result;
use crate::base::progress::Progress;

/// Ear cutting costs the square of the corners or more, and cannot be cancelled, so larger polygons are swept.
const MOST_EAR_CORNERS: usize = 256;

/// Appends a polygon's triangles. `normal` is its unit normal, or zero if it has no area.
#[inline]
pub fn triangulate(outline: &[Vec3], normal: Vec3, out: &mut Vec<[usize; 3]>, progress: &Progress) -> Result<()> {
    if outline.len() > MOST_EAR_CORNERS && normal != Vec3::ZERO {
        return monotone::triangulate(&flattened(outline, normal), out, progress);
    }
    cut_polygon(outline, normal, out);
    Ok(())
}

/// Twice the polygon's area, along its normal.
#[inline]
pub fn area_vector(outline: &[Vec3]) -> Vec3 {
    outline[1..].windows(2).map(|edge| (edge[0] - outline[0]).cross(edge[1] - outline[0])).sum()
}

/// As seen against the normal. In f64, since rounding could make close corners cross.
fn flattened(outline: &[Vec3], normal: Vec3) -> Vec<DVec2> {
    let (across, up) = normal.as_dvec3().normalize().any_orthonormal_pair();
    let offsets = outline.iter().map(|point| point.as_dvec3() - outline[0].as_dvec3());
    offsets.map(|offset| DVec2::new(offset.dot(across), offset.dot(up))).collect()
}

/// Appends triangles that keep the outline's direction and use every one of its corners.
fn cut_polygon(outline: &[Vec3], normal: Vec3, out: &mut Vec<[usize; 3]>) {
    let count = outline.len();
    let turn = |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).cross(outline[c] - outline[a]).dot(normal);
    let fan = |hub: usize| (1..count - 1).map(move |step| [hub, (hub + step) % count, (hub + step + 1) % count]);
    if count == 3 || normal == Vec3::ZERO {
        return out.extend(fan(0));
    }
    if count == 4 {
        // A sliver has no reliable normal, so a diagonal that makes one counts as bad as a concave one.
        let smaller = |hub: usize| fan(hub).map(turn).fold(f32::INFINITY, f32::min);
        return out.extend(fan(usize::from(smaller(0) < 0.05 * smaller(1))));
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flat = outline.iter().map(|&point| Vec2::new((point - outline[0]).dot(across), (point - outline[0]).dot(up)));
    let mut indices: Vec<usize> = Vec::new();
    Earcut::new().earcut(flat.map(|point| point.as_dvec2().to_array()), &[], &mut indices);
    if indices.is_empty() {
        return out.extend(fan(0));
    }

    // Ear cutting drops corners on a straight edge, which would open a crack once they move off it.
    let (mut used, start) = (vec![false; count], out.len());
    indices.iter().for_each(|&corner| used[corner] = true);
    let mut pending: Vec<[usize; 3]> = indices.as_chunks().0.to_vec();
    while let Some(mut triangle) = pending.pop() {
        triangle.sort_unstable();
        let [p, q, r] = triangle;
        let skips = |&[a, b, _]: &[usize; 3]| {
            !used[(a + 1) % count] && (1..count).map(|step| (a + step) % count).find(|&corner| used[corner]) == Some(b)
        };
        match [[p, q, r], [q, r, p], [r, p, q]].into_iter().find(skips) {
            Some([a, b, c]) => {
                let dropped = (a + 1) % count;
                used[dropped] = true;
                pending.extend([[a, dropped, c], [dropped, b, c]]);
            }
            // Rising order is the outline's direction, except where a polygon touches itself around a hole.
            None if turn(triangle) < -1e-4 * outline[p].distance_squared(outline[q]) => out.push([p, r, q]),
            None => out.push(triangle),
        }
    }
    // It also misses parts of a polygon that crosses itself, which may untangle on another frame.
    let (covered, area): (f32, f32) = (out[start..].iter().copied().map(turn).sum(), area_vector(outline).dot(normal));
    if (covered - area).abs() > 1e-4 * area {
        let mut closed = out[start..].to_vec();
        closed.iter_mut().for_each(|triangle| triangle.sort_unstable());
        fill_loops(open_edges(count, &closed), &mut closed);
        // More would lie on top of each other, and exceed what the topology has counted.
        if closed.len() <= count - 2 {
            out.splice(start.., closed);
        }
    }
}

/// The edges around whatever the triangles leave uncovered of an outline, each with how often it occurs.
fn open_edges(count: usize, triangles: &[[usize; 3]]) -> BTreeMap<(usize, usize), usize> {
    let outline = (0..count).map(|corner| (corner, (corner + 1) % count));
    let mut open = BTreeMap::new();
    for (from, to) in outline.chain(triangles.iter().flat_map(|&[a, b, c]| [(b, a), (c, b), (a, c)])) {
        match open.get_mut(&(to, from)) {
            Some(times @ 1..) => *times -= 1,
            _ => *open.entry((from, to)).or_default() += 1,
        }
    }
    open.retain(|_, times| *times > 0);
    open
}

/// With a fan for each closed path among the edges.
fn fill_loops(edges: BTreeMap<(usize, usize), usize>, out: &mut Vec<[usize; 3]>) {
    let mut onward = BTreeMap::<usize, Vec<usize>>::new();
    for ((from, to), times) in edges {
        onward.entry(from).or_default().extend(std::iter::repeat_n(to, times));
    }
    for hub in Vec::from_iter(onward.keys().copied()) {
        let mut corner = hub;
        while let Some(next) = onward.get_mut(&corner).and_then(Vec::pop) {
            if corner != hub && next != hub {
                out.push([hub, corner, next]);
            }
            corner = next;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(outline: &[Vec3]) {
        let doubled = area_vector(outline);
        let mut cut = Vec::new();
        cut_polygon(outline, doubled.normalize(), &mut cut);
        let areas = cut.iter().map(|corners| area_vector(&corners.map(|corner| outline[corner])));
        assert!(areas.clone().all(|area| area.dot(doubled) >= -1e-5), "a triangle is reversed in {outline:?}");
        assert!((areas.map(Vec3::length).sum::<f32>() / doubled.length() - 1.0).abs() < 1e-4, "{outline:?}");
        assert!((0..outline.len()).all(|corner| cut.as_flattened().contains(&corner)), "{outline:?}");
    }

    #[test]
    fn random_stars_are_covered_exactly() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let count = random.usize(4..30);
            let tilt = glam::Quat::from_scaled_axis(Vec3::new(random.f32(), random.f32(), random.f32()) * 6.0);
            let corner = |k| Vec2::from_angle(std::f32::consts::TAU * k as f32 / count as f32) * (0.1 + random.f32());
            check(&(0..count).map(corner).map(|point| tilt * point.extend(0.0)).collect::<Vec<_>>());
        }
    }

    #[test]
    fn pentagons_that_cross_themselves_leave_no_gap_and_no_polygon_gets_too_many_triangles() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..1000 {
            let count = if random.bool() { 5 } else { random.usize(6..30) };
            let outline = Vec::from_iter((0..count).map(|_| Vec3::new(random.f32(), random.f32(), 0.0)));
            let mut cut = Vec::new();
            cut_polygon(&outline, area_vector(&outline).normalize(), &mut cut);
            // Wherever the corners go next, the triangles' signed areas add up to the outline's.
            let moved = Vec::from_iter((0..count).map(|_| Vec3::new(random.f32(), random.f32(), random.f32())));
            let sum: Vec3 = cut.iter().map(|corners| area_vector(&corners.map(|corner| moved[corner]))).sum();
            assert!(cut.len() <= count - 2, "{outline:?}: {cut:?}");
            assert!(count > 5 || sum.abs_diff_eq(area_vector(&moved), 1e-4), "{outline:?}: {cut:?}");
        }
    }

    #[test]
    fn darts_straight_edges_and_holes_keep_every_corner() {
        let dart = [(0., 0.), (2., 1.), (0., 2.), (1., 1.)].as_slice();
        let straight = &[(0., 0.), (1., 0.), (2., 0.), (3., 0.), (3., 1.), (3., 2.), (0., 2.)];
        let keyhole =
            &[(0., 0.), (3., 0.), (3., 3.), (0., 3.), (0., 0.), (1., 1.), (1., 2.), (2., 2.), (2., 1.), (1., 1.)];
        for outline in [dart, straight, keyhole] {
            let mut points: Vec<Vec3> = outline.iter().map(|&(x, y)| Vec3::new(x, y, 0.0)).collect();
            for _ in 0..points.len() {
                points.rotate_left(1);
                check(&points);
            }
        }
    }
}
