//! Triangles that remember which polygon corners they came from.

use glam::Vec3;

/// The faces of several objects as one mesh. Triangle `t` owns the corners `3t` to `3t + 2`.
#[derive(Clone, Default)]
pub struct Triangles {
    /// Each corner's index into the frame's world points.
    pub points: Vec<u32>,
    /// Each corner's number among those of its object.
    pub corners: Vec<u32>,
    /// Per triangle: its object, and its face of that.
    pub faces: Vec<[u32; 2]>,
    pub point_starts: Vec<usize>,
    /// What `points` was before any were merged; else empty.
    pub unmerged: Vec<u32>,
    /// Per triangle: its material slot, and the unit normal of the polygon that it came from (zero without area).
    pub materials: Vec<u32>,
    pub polygon_normals: Vec<Vec3>,
}

impl Triangles {
    /// Puts each corner on its point's host. Its site stays its own.
    pub fn merge_points(&mut self, hosts: &[u32]) {
        let merged = self.points.iter().map(|&point| hosts[point as usize]).collect();
        self.unmerged = std::mem::replace(&mut self.points, merged);
    }

    pub fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        fn kept<T: Copy>(values: &[T], each: usize, keeps: impl Fn(usize) -> bool) -> Vec<T> {
            values.iter().enumerate().filter(|(index, _)| keeps(index / each)).map(|(_, value)| *value).collect()
        }
        (self.points, self.corners) = (kept(&self.points, 3, &keeps), kept(&self.corners, 3, &keeps));
        (self.faces, self.unmerged) = (kept(&self.faces, 1, &keeps), kept(&self.unmerged, 3, &keeps));
        (self.materials, self.polygon_normals) =
            (kept(&self.materials, 1, &keeps), kept(&self.polygon_normals, 1, &keeps));
    }

    #[inline]
    pub fn site(&self, corner: usize) -> Site {
        let [object, face] = self.faces[corner / 3];
        let point = self.unmerged.get(corner).unwrap_or(&self.points[corner]);
        Site { object, face, corner: self.corners[corner], point: point - self.point_starts[object as usize] as u32 }
    }

    pub fn sites(&self) -> impl ExactSizeIterator<Item = Site> {
        (0..self.points.len()).map(|corner| self.site(corner))
    }

    pub fn len(&self) -> usize {
        self.materials.len()
    }

    pub fn triples(&self) -> &[[u32; 3]] {
        self.points.as_chunks().0
    }
}

/// A polygon corner of one object, by which any of its attributes can be read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    pub object: u32,
    pub face: u32,
    pub corner: u32,
    pub point: u32,
}
