//! A mesh's triangles in nested boxes, which are fitted again for each pose.

use std::f32::consts::PI;

use glam::{DVec3, Vec3, Vec3A};

use crate::clip::nearest::distance_squared;
use crate::error::Result;
use crate::progress::Progress;

const LEAF: usize = 4;

/// Which triangles share a box. That suits every pose, since neighbours stay neighbours.
pub struct Tree {
    /// In the order of the leaves.
    pub triangles: Vec<[u32; 3]>,
    /// Each with its range of triangles and its second child, which is 0 for a leaf. The first child is the next node.
    nodes: Vec<(u32, u32, u32)>,
}

#[derive(Clone, Copy, Default)]
struct Fit {
    low: Vec3A,
    high: Vec3A,
    /// The sum of the triangles' areas along their normals, which stands in for them from afar.
    area: Vec3A,
    /// Whether a triangle inside has a vertex of interest.
    is_live: bool,
}

pub struct Posed<'a> {
    pub tree: &'a Tree,
    pub places: &'a [Vec3],
    fits: Vec<Fit>,
}

impl Tree {
    pub fn new(triangles: Vec<[u32; 3]>, places: &[Vec3], progress: &Progress) -> Result<Self> {
        let mut tree = Self { triangles, nodes: Vec::new() };
        tree.split(0, tree.triangles.len(), places, progress)?;
        Ok(tree)
    }

    fn split(&mut self, start: usize, end: usize, places: &[Vec3], progress: &Progress) -> Result<()> {
        progress.check()?;
        let node = self.nodes.len();
        self.nodes.push((start as u32, end as u32, 0));
        if end - start > LEAF {
            let centre = |triangle: &[u32; 3]| triangle.iter().map(|&vertex| places[vertex as usize]).sum::<Vec3>();
            let own = &mut self.triangles[start..end];
            let axis = crate::clip::Aabb::of(own.iter().map(centre)).size().max_position();
            own.select_nth_unstable_by((end - start) / 2, |a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
            self.split(start, start.midpoint(end), places, progress)?;
            self.nodes[node].2 = self.nodes.len() as u32;
            self.split(start.midpoint(end), end, places, progress)?;
        }
        Ok(())
    }

    /// Crossings are looked for only where a vertex `is_live`.
    pub fn posed<'a>(&'a self, places: &'a [Vec3], is_live: impl Fn(u32) -> bool) -> Posed<'a> {
        let mut fits = vec![Fit::default(); self.nodes.len()];
        let of_triangle = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| Vec3A::from(places[vertex as usize]));
            Fit {
                low: a.min(b).min(c),
                high: a.max(b).max(c),
                area: (b - a).cross(c - a) / 2.0,
                is_live: triangle.iter().any(|&vertex| is_live(vertex)),
            }
        };
        let both = |a: Fit, b: Fit| Fit {
            low: a.low.min(b.low),
            high: a.high.max(b.high),
            area: a.area + b.area,
            is_live: a.is_live || b.is_live,
        };
        for (node, &(start, end, second)) in self.nodes.iter().enumerate().rev() {
            fits[node] = match second {
                0 => self.triangles[start as usize..end as usize]
                    .iter()
                    .map(of_triangle)
                    .reduce(both)
                    .unwrap_or_default(),
                _ => both(fits[node + 1], fits[second as usize]),
            };
        }
        Posed { tree: self, places, fits }
    }
}

/// Where the segment passes through the triangle, as a share of its length. Exact, since floats are multiplied in f64.
#[inline]
pub fn pierces([from, to]: [Vec3; 2], corners: [Vec3; 3]) -> Option<f32> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3() - from.as_dvec3());
    let (way, normal) = (to.as_dvec3() - from.as_dvec3(), (b - a).cross(c - a));
    let (before, after) = (normal.dot(a), normal.dot(a - way));
    if before * after >= -1e-24 * normal.length_squared() * way.length_squared() {
        return None;
    }
    let side = |p: DVec3, q: DVec3| way.dot(p.cross(q)) * before >= 0.0;
    (side(a, b) && side(b, c) && side(c, a)).then(|| (before / (before - after)) as f32)
}

impl Posed<'_> {
    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.tree.triangles[triangle].map(|vertex| self.places[vertex as usize])
    }

    pub fn normal(&self, triangle: usize) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a).normalize_or_zero()
    }

    fn children(&self, node: usize) -> std::result::Result<[usize; 2], std::ops::Range<usize>> {
        let (start, end, second) = self.tree.nodes[node];
        if second == 0 { Err(start as usize..end as usize) } else { Ok([node + 1, second as usize]) }
    }

    /// Visits the triangles of each leaf that is reached through boxes that `enters` accepts.
    fn walk<S>(&self, state: &mut S, enters: impl Fn(&mut S, &Fit) -> bool, visit: impl Fn(&mut S, usize)) {
        let mut pending = vec![0];
        while let Some(node) = pending.pop() {
            match self.children(node) {
                _ if !enters(state, &self.fits[node]) => {}
                Ok(children) => pending.extend(children),
                Err(triangles) => triangles.for_each(|triangle| visit(state, triangle)),
            }
        }
    }

    /// Calls `found` with each pair of triangles, one from here and one from `other`, whose boxes meet. Within one
    /// mesh each pair comes once.
    pub fn near_pairs(&self, other: &Posed, progress: &Progress, mut found: impl FnMut(usize, usize)) -> Result<()> {
        let is_same = std::ptr::eq(self, other);
        let bounds = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(Vec3A::from);
            (a.min(b).min(c), a.max(b).max(c))
        };
        let meet = |a: (Vec3A, Vec3A), b: (Vec3A, Vec3A)| (a.0.cmple(b.1) & b.0.cmple(a.1)).all();
        let is_near = |ours: usize, theirs: usize| {
            let (a, b) = (&self.fits[ours], &other.fits[theirs]);
            (a.is_live | b.is_live) & meet((a.low, a.high), (b.low, b.high))
        };
        let mut pending = Vec::from_iter(is_near(0, 0).then_some((0, 0)));
        while let Some((ours, theirs)) = pending.pop() {
            progress.check()?;
            let is_one = is_same && ours == theirs;
            let mut visit = |ours: usize, theirs: usize| {
                if is_near(ours, theirs) {
                    pending.push((ours, theirs));
                }
            };
            match (self.children(ours), other.children(theirs)) {
                (Ok([a, b]), _) if is_one => [(a, a), (a, b), (b, b)].into_iter().for_each(|(a, b)| visit(a, b)),
                (Ok([a, b]), Ok([c, d])) => [(a, c), (a, d), (b, c), (b, d)].into_iter().for_each(|(a, b)| visit(a, b)),
                (Ok(ours), Err(_)) => ours.into_iter().for_each(|ours| visit(ours, theirs)),
                (Err(_), Ok(theirs)) => theirs.into_iter().for_each(|theirs| visit(ours, theirs)),
                (Err(ours), Err(theirs)) => {
                    let mut rooms = [(Vec3A::ZERO, Vec3A::ZERO); LEAF];
                    rooms.iter_mut().zip(theirs.clone()).for_each(|(room, their)| *room = bounds(other.corners(their)));
                    for own in ours {
                        let room = bounds(self.corners(own));
                        for (their, &their_room) in theirs.clone().zip(&rooms) {
                            if (!is_one | (own < their)) & meet(room, their_room) {
                                found(own, their);
                            }
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// How many times the surface wraps a point: 1 inside a closed mesh, and 0 outside (Jacobson et al. 2013).
    pub fn winding(&self, point: Vec3) -> f32 {
        let (point, mut angle) = (Vec3A::from(point), 0.0);
        let is_near = |angle: &mut f32, fit: &Fit| {
            let way = fit.low.midpoint(fit.high) - point;
            let is_near = way.length_squared() <= 1.5 * fit.low.distance_squared(fit.high);
            *angle += if is_near { 0.0 } else { fit.area.dot(way) / (way.length_squared() * way.length()) };
            is_near
        };
        self.walk(&mut angle, is_near, |angle, triangle| {
            let [a, b, c] = self.corners(triangle).map(|corner| Vec3A::from(corner) - point);
            let [la, lb, lc] = [a, b, c].map(Vec3A::length);
            *angle +=
                2.0 * a.dot((b - a).cross(c - a)).atan2(la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb);
        });
        angle / (4.0 * PI)
    }

    /// The first triangle that the segment passes through and that `counts`, with the share of the way to it.
    pub fn first_hit(&self, [from, to]: [Vec3; 2], counts: impl Fn(usize) -> bool) -> Option<(usize, f32)> {
        let (start, rate, mut best) = (
            Vec3A::from(from),
            Vec3A::from((to - from).map(|lane| if lane == 0.0 { 1e30 } else { lane.recip() })),
            None,
        );
        let is_on_way = |best: &mut Option<(usize, f32)>, fit: &Fit| {
            let (a, b) = ((fit.low - start) * rate, (fit.high - start) * rate);
            let is_flat_on =
                |lane: usize| from[lane] == to[lane] && (fit.low[lane]..=fit.high[lane]).contains(&from[lane]);
            let exits = Vec3A::from([0, 1, 2].map(|lane| if is_flat_on(lane) { 1.0 } else { a[lane].max(b[lane]) }));
            a.min(b).max_element().max(0.0) <= 1.0001 * exits.min_element().min(best.map_or(1.0, |best| best.1))
        };
        self.walk(&mut best, is_on_way, |best, triangle| {
            if let Some(share) = pierces([from, to], self.corners(triangle))
                .filter(|&share| best.is_none_or(|best| share < best.1) && counts(triangle))
            {
                *best = Some((triangle, share));
            }
        });
        best
    }

    pub fn nearest(&self, point: Vec3) -> usize {
        let reach = |node: usize| {
            Vec3A::from(point).clamp(self.fits[node].low, self.fits[node].high).distance_squared(point.into())
        };
        let (mut pending, mut best) = (vec![0], (0, f32::INFINITY));
        while let Some(node) = pending.pop() {
            match self.children(node) {
                _ if reach(node) >= best.1 => {}
                Ok([a, b]) => pending.extend(if reach(a) < reach(b) { [b, a] } else { [a, b] }),
                Err(triangles) => {
                    let distances =
                        triangles.map(|triangle| (triangle, distance_squared(point, self.corners(triangle))));
                    best = distances.fold(best, |best, own| if own.1 < best.1 { own } else { best });
                }
            }
        }
        best.0
    }
}
