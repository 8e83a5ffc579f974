//! Reads the OBJ files that `decode` writes.

use glam::{Vec3, Vec4, vec2};

use super::{Corner, Triangle};

pub fn read_obj(text: &str) -> Vec<Triangle> {
    let rows =
        |tag: &'static str| text.lines().filter_map(move |line| line.strip_prefix(tag)).map(str::split_whitespace);
    let numbers = |tag| -> Vec<Vec<f32>> { rows(tag).map(|row| row.map(|n| n.parse().unwrap()).collect()).collect() };
    let (points, uvs, normals) = (numbers("v "), numbers("vt "), numbers("vn "));
    let corner = |reference: &str| {
        let index: Vec<usize> = reference.split('/').map(|n| n.parse::<usize>().unwrap() - 1).collect();
        let (point, uv) = (&points[index[0]], &uvs[index[1]]);
        Corner {
            position: Vec3::from_slice(point),
            normal: Vec3::from_slice(&normals[index[2]]),
            tangent: Vec3::ZERO,
            uv: vec2(uv[0], uv[1]),
            color: point.get(3..6).map_or(Vec4::ZERO, |rgb| Vec3::from_slice(rgb).extend(1.0)),
        }
    };
    let corners = rows("f ").map(|row| row.map(corner).collect::<Vec<_>>().try_into().expect("three corners"));
    corners.map(|corners| Triangle { corners, material: String::new() }).collect()
}
