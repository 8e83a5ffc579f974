//! PLY.

use crate::support::*;

fn data() -> Sandbox {
    Sandbox::with_data("exports/ply")
}

#[track_caller]
fn assert_is_tetrahedron(asset: &Asset) {
    let triangles = asset.triangles(0.0);
    assert_eq!(triangles.len(), 4);
    assert_spans(&positions(&triangles), [0.0; 3], [1.0; 3]);
    assert!(triangles.iter().all(|triangle| triangle.area().dot(triangle.centre() - 0.25) > 0.0), "{triangles:?}");
}

#[test]
fn a_header_may_end_its_lines_with_carriage_returns() {
    let sandbox = data();
    assert_is_tetrahedron(&sandbox.bake_source("cr_header.ply"));
    // The first coordinate becomes a tiny number that starts with the byte of a line feed.
    let mut bytes = std::fs::read(sandbox.path("cr_header.ply")).unwrap();
    let start = bytes.windows(11).position(|window| window == b"end_header\r").unwrap() + 11;
    bytes[start] = b'\n';
    sandbox.write("a.ply", bytes);
    assert_is_tetrahedron(&sandbox.bake_source("a.ply"));
}

#[test]
fn normals_that_are_no_numbers_are_dropped() {
    let asset = data().bake_source("nan_normal.ply");
    assert_is_tetrahedron(&asset);
    assert_says(asset.warnings(), &["N is dropped", "not finite"]);
}

#[test]
fn colours_may_have_sixteen_bits_or_be_called_diffuse() {
    for file in ["ushort_colours.ply", "diffuse_colours.ply"] {
        assert_eq!(data().bake_source(file).corners(0.0)[0].color, vec4(1.0, 0.0, 0.0, 1.0), "{file}");
    }
}

#[test]
fn strips_become_triangles() {
    let sandbox = data();
    assert_is_tetrahedron(&sandbox.bake_source("strips.ply"));
    sandbox.edit("strips.ply", "6 0 2 1 3 0 2", "11 0 2 1 3 -1 1 1 1 3 0 2");
    assert_is_tetrahedron(&sandbox.bake_source("strips.ply"));
}

#[test]
fn text_may_be_spaced_and_spelled_loosely() {
    let sandbox = data();
    sandbox.edit("diffuse_colours.ply", "element vertex 4", "Created by hand\n\n\telement  vertex\t4 ");
    sandbox.edit("diffuse_colours.ply", "\n1 0 0 255", "\n\n 1. .0\t+0e0 255.0");
    assert_is_tetrahedron(&sandbox.bake_source("diffuse_colours.ply"));
    sandbox.edit("diffuse_colours.ply", "element face", "elment face");
    sandbox.try_source("diffuse_colours.ply").refuses("input", &["Line 12"]);
}

#[test]
fn faces_whose_list_has_another_name_are_not_taken_for_points() {
    let sandbox = data();
    sandbox.edit("diffuse_colours.ply", "vertex_indices", "corners");
    sandbox.try_source("diffuse_colours.ply").refuses("input", &["vertex_indices"]);
}
