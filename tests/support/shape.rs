//! One sample of a mesh or of points, with counter-clockwise faces.

use glam::{Mat4, Vec2, Vec3, vec2, vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Object,
    Face,
    Point,
    Corner,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: &'static str,
    pub scope: Scope,
    pub arity: usize,
    pub values: Vec<f32>,
    pub indices: Option<Vec<u32>>,
}

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub points: Vec<Vec3>,
    pub faces: Vec<Vec<u32>>,
    pub attributes: Vec<Attribute>,
    pub face_sets: Vec<(&'static str, Vec<u32>)>,
    /// Points only; their places in the list if absent.
    pub ids: Option<Vec<u64>>,
}

impl Shape {
    pub fn new(points: Vec<Vec3>, faces: Vec<Vec<u32>>) -> Self {
        Self { points, faces, ..Self::default() }
    }

    pub fn polygon(points: &[Vec3]) -> Self {
        Self::new(points.to_vec(), vec![(0..points.len() as u32).collect()])
    }

    pub fn triangle() -> Self {
        Self::polygon(&[Vec3::ZERO, Vec3::X, Vec3::Y])
    }

    /// A unit cube about the origin. Its faces look along -X, +X, -Y, +Y, -Z and +Z.
    pub fn cube() -> Self {
        let points = (0..8).map(|i| vec3((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) - 0.5).collect();
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        Self::new(points, faces.map(Vec::from).into())
    }

    /// Quads over the unit square of `surface`, whose arguments are also the UVs.
    pub fn grid(columns: u32, rows: u32, surface: impl Fn(Vec2) -> Vec3) -> Self {
        let row = |y| (0..=columns).map(move |x| vec2(x as f32 / columns as f32, y as f32 / rows as f32));
        let uvs: Vec<Vec2> = (0..=rows).flat_map(row).collect();
        let firsts = (0..rows).flat_map(|y| (0..columns).map(move |x| y * (columns + 1) + x));
        let faces = firsts.map(|i| vec![i, i + 1, i + columns + 2, i + columns + 1]).collect();
        Self::new(uvs.iter().map(|&uv| surface(uv)).collect(), faces).with("uv", Scope::Point, uvs)
    }

    /// Points with their ids.
    pub fn cloud(points: impl IntoIterator<Item = (u64, Vec3)>) -> Self {
        let (ids, points) = points.into_iter().unzip();
        Self { points, ids: Some(ids), ..Self::default() }
    }

    /// One mesh that keeps no trace of its parts, nor their attributes.
    pub fn merged(parts: impl IntoIterator<Item = Shape>) -> Self {
        let mut all = Self::default();
        for part in parts {
            let first = all.points.len() as u32;
            all.faces.extend(part.faces.iter().map(|face| face.iter().map(|point| first + point).collect()));
            all.points.extend(part.points);
        }
        all
    }

    /// Moves the points alone; attributes stay as they are.
    pub fn map(mut self, place: impl Fn(Vec3) -> Vec3) -> Self {
        self.points.iter_mut().for_each(|point| *point = place(*point));
        self
    }

    pub fn placed(self, transform: Mat4) -> Self {
        self.map(|point| transform.transform_point3(point))
    }

    /// Sets an attribute of floats or vectors. `N`, `uv`, `.velocities` and `.widths` are Alembic's own.
    pub fn with<T: bytemuck::Pod>(self, name: &'static str, scope: Scope, values: impl IntoIterator<Item = T>) -> Self {
        let values = bytemuck::cast_slice(&values.into_iter().collect::<Vec<T>>()).to_vec();
        let mut shape = self.without(name);
        shape.attributes.push(Attribute { name, scope, arity: size_of::<T>() / 4, values, indices: None });
        shape
    }

    /// Sets a point attribute from each point's position.
    pub fn with_each<T: bytemuck::Pod>(self, name: &'static str, value: impl Fn(Vec3) -> T) -> Self {
        let values: Vec<T> = self.points.iter().map(|&point| value(point)).collect();
        self.with(name, Scope::Point, values)
    }

    /// Makes the latest attribute indexed.
    pub fn indexed(mut self, indices: impl IntoIterator<Item = u32>) -> Self {
        self.attributes.last_mut().unwrap().indices = Some(indices.into_iter().collect());
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.attributes.retain(|attribute| attribute.name != name);
        self
    }

    pub fn face_set(mut self, name: &'static str, faces: impl IntoIterator<Item = u32>) -> Self {
        self.face_sets.push((name, faces.into_iter().collect()));
        self
    }

    /// Alembic's faces are clockwise, so each face's run of values is reversed.
    pub(super) fn clockwise<T: Copy>(&self, per_corner: &[T], arity: usize) -> Vec<T> {
        let (mut values, mut start) = (per_corner.chunks(arity).collect::<Vec<_>>(), 0);
        for face in &self.faces {
            if let Some(run) = values.get_mut(start..start + face.len()) {
                run.reverse();
            }
            start += face.len();
        }
        values.concat()
    }
}

pub fn shift(x: f32, y: f32, z: f32) -> Mat4 {
    Mat4::from_translation(vec3(x, y, z))
}

pub fn turn(axis: Vec3, degrees: f32) -> Mat4 {
    Mat4::from_axis_angle(axis.normalize(), degrees.to_radians())
}

pub fn grow(factor: f32) -> Mat4 {
    Mat4::from_scale(Vec3::splat(factor))
}
