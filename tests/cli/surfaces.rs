//! Faces, normals, UVs and tangents.

use std::f32::consts::TAU;

use crate::support::*;

const MESH_MODES: [&str; 3] = ["soft", "rigid", "fluid"];

fn bake_as(scene: &Scene, mode: &str) -> Asset {
    bake(scene, &format!("--mode {mode}"))
}

/// A tube about Y with a UV seam, whose two sides share their points.
fn tube(sides: u32) -> Shape {
    let ring = |y: f32| {
        (0..sides).map(move |i| turn(Vec3::Y, 360.0 * i as f32 / sides as f32).transform_point3(vec3(0.0, y, 1.0)))
    };
    let faces = (0..sides).map(|i| vec![i, (i + 1) % sides, sides + (i + 1) % sides, sides + i]);
    let uvs = (0..sides).flat_map(|i| [(i, 0.0), (i + 1, 0.0), (i + 1, 1.0), (i, 1.0)]);
    Shape::new(ring(0.0).chain(ring(1.0)).collect(), faces.collect()).with(
        "uv",
        Scope::Corner,
        uvs.map(|(i, v)| vec2(i as f32 / sides as f32, v)),
    )
}

#[test]
fn hard_edges_survive() {
    let scene = Scene::new(4, [piece("box", Shape::cube(), |t| stock::tumble(1, t))]);
    for mode in MESH_MODES {
        let asset = bake_as(&scene, mode);
        for frame in [0.0, 3.0] {
            let triangles = asset.triangles(frame);
            assert_eq!(triangles.len(), 12);
            for triangle in triangles {
                assert!(
                    triangle.corners.iter().all(|c| degrees(c.normal, triangle.area()) < 2.0),
                    "{mode} {triangle:?}"
                );
            }
        }
    }
}

#[test]
fn generated_normals_are_smooth_up_to_60_degrees() {
    // The faces of these tubes meet at 51 and 72 degrees.
    for (sides, smooth) in [(7, true), (5, false)] {
        for mode in MESH_MODES {
            for triangle in bake_as(&Scene::of(2, move |_| tube(sides)), mode).triangles(1.0) {
                for corner in triangle.corners {
                    let wanted = if smooth { corner.position.with_y(0.0) } else { triangle.area() };
                    assert!(degrees(corner.normal, wanted) < 2.0, "{mode}, {sides} sides: {corner:?}");
                }
            }
        }
    }
}

#[test]
fn the_sources_animated_normals_are_kept() {
    let normal = |p: Vec3, t: f32| vec3(0.5 * p.x - 0.1 * t, 0.3 * p.y, 1.0).normalize();
    let scene = Scene::of(4, move |t| Shape::grid(4, 4, |uv| stock::wave(uv, t)).with_each("N", |p| normal(p, t)));
    for mode in ["soft", "fluid"] {
        let asset = bake_as(&scene, mode);
        for frame in [0.0, 3.0] {
            assert!(asset.corners(frame).iter().all(|c| degrees(c.normal, normal(c.position, frame)) < 2.0), "{mode}");
        }
    }
}

#[test]
fn normals_stay_perpendicular_under_uneven_scale() {
    let slope = Shape::polygon(&[Vec3::X, Vec3::Y, Vec3::Z]).with_each("N", |_| Vec3::ONE.normalize());
    let scene = Scene::new(3, [piece("slope", slope, |t| Mat4::from_scale(vec3(1.0 + 2.0 * t, 1.0, 0.5)))]);
    let asset = bake(&scene, "");
    asset.assert_plays(&scene);
    let triangle = &asset.triangles(2.0)[0];
    assert!(triangle.corners.iter().all(|corner| degrees(corner.normal, triangle.area()) < 2.0), "{triangle:?}");
}

#[test]
fn faces_point_outward_under_mirrored_transforms() {
    let outward = [-Vec3::X, Vec3::X, -Vec3::Y, Vec3::Y, -Vec3::Z, Vec3::Z];
    let with_normals = Shape::cube().with("N", Scope::Corner, outward.into_iter().flat_map(|normal| [normal; 4]));
    for cube in [Shape::cube(), with_normals] {
        for mirror in [vec3(-1.0, 1.0, 1.0), vec3(1.0, -1.0, -1.0), Vec3::NEG_ONE] {
            let inner = piece("box", cube.clone(), |t| turn(Vec3::ONE, 25.0 * t));
            let scene = Scene::new(3, [group("mirror", move |_| Mat4::from_scale(mirror)).child(inner)]);
            for mode in MESH_MODES {
                let asset = bake_as(&scene, mode);
                asset.assert_plays(&scene);
                for triangle in [0.0, 2.0].into_iter().flat_map(|frame| asset.triangles(frame)) {
                    assert!(triangle.area().dot(triangle.centre()) > 0.0, "{mode} {mirror}: a face points inward");
                    assert!(
                        triangle.corners.iter().all(|c| degrees(c.normal, triangle.area()) < 2.0),
                        "{mode} {mirror}"
                    );
                }
            }
        }
    }
}

#[test]
fn uvs_stay_with_their_points() {
    let uv = |p: Vec3| vec2(3.0 * p.x - 1.0, 0.5 * p.y);
    let scene = Scene::of(3, move |t| Shape::grid(5, 4, |uv| uv.extend(0.1 * t)).with_each("uv", uv));
    for mode in ["soft", "rigid"] {
        let corners = bake_as(&scene, mode).corners(2.0);
        assert_eq!(corners.len(), 120);
        assert!(corners.iter().all(|corner| corner.uv.distance(uv(corner.position)) < 0.005), "{mode}");
    }
}

#[test]
fn uv_seams_survive() {
    for mode in ["soft", "rigid"] {
        for triangle in bake_as(&Scene::of(2, |_| tube(12)), mode).triangles(1.0) {
            let middle = (triangle.centre().x.atan2(triangle.centre().z) / TAU).rem_euclid(1.0);
            for corner in triangle.corners {
                assert_near(corner.uv.x, middle, 1.0 / 12.0);
                assert_near(corner.uv.y, corner.position.y, 0.005);
            }
        }
    }
}

#[test]
fn a_soft_slot_is_a_distinct_point_normal_and_tangent() {
    assert_eq!(bake(&stock::cloth(3), "").manifest["slot_count"], 9 * 7);
    let swelling = Scene::of(3, |t| Shape::cube().map(|p| p * vec3(1.0 + t, 1.0, 1.0)));
    assert_eq!(bake(&swelling, "").manifest["slot_count"], 24);
}

/// MikkTSpace's own view of a played surface.
struct Reference {
    triangles: Vec<Triangle>,
    tangents: Vec<[Vec3; 3]>,
}

impl bevy_mikktspace::Geometry for Reference {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.triangles[face].corners[corner].position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.triangles[face].corners[corner].normal.into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.triangles[face].corners[corner].uv.into()
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        self.tangents[face][corner] = space.unwrap().tangent().into();
    }
}

#[track_caller]
fn assert_mikktspace(asset: &Asset, frame: f32, what: &str) {
    let triangles = asset.triangles(frame);
    assert!(!triangles.is_empty());
    let mut reference = Reference { tangents: vec![[Vec3::ZERO; 3]; triangles.len()], triangles };
    bevy_mikktspace::generate_tangents(&mut reference).unwrap();
    let corners = reference.triangles.iter().flat_map(|triangle| triangle.corners);
    let angles = corners.zip(reference.tangents.concat()).map(|(corner, wanted)| degrees(corner.tangent, wanted));
    let worst = angles.fold(0.0, f32::max);
    assert!(worst <= 2.0, "{what}, {} frame {frame}: a tangent is {worst} degrees off", asset.mode);
}

#[test]
fn tangents_follow_mikktspace_on_a_deforming_sheet() {
    type Mapping = fn(Vec3) -> Vec2;
    let mappings: [(&str, Mapping); 4] = [
        ("plain", |p| vec2(p.x, p.y)),
        ("sheared", |p| vec2(0.6 * p.x + 0.8 * p.y, 2.0 * p.y - p.x)),
        ("curved", |p| vec2(p.truncate().length(), p.y.atan2(p.x))),
        ("mirrored down the middle", |p| vec2((p.x - 0.7).abs(), p.y)),
    ];
    for (what, mapping) in mappings {
        let scene = Scene::of(4, move |t| Shape::grid(16, 12, |uv| stock::wave(uv, t)).with_each("uv", mapping));
        let asset = bake(&scene, "");
        [0.0, 1.0, 3.0].into_iter().for_each(|frame| assert_mikktspace(&asset, frame, what));
    }
}

#[test]
fn tangents_follow_mikktspace_across_seams_mirrors_and_generated_uvs() {
    for (what, shape) in [("tube", tube(12)), ("cube", Shape::cube())] {
        for mirror in [1.0, -1.0] {
            let place = move |t| stock::tumble(1, t) * Mat4::from_scale(vec3(mirror, 1.0, 1.0));
            let scene = Scene::new(3, [piece(what, shape.clone(), place)]);
            for mode in ["soft", "rigid"] {
                assert_mikktspace(&bake_as(&scene, mode), 2.0, what);
            }
        }
    }
}

#[test]
fn concave_polygons_are_filled_without_spilling() {
    let outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)];
    for start in [0, 3, 4] {
        let mut points = outline.map(|(x, y)| vec3(x as f32, y as f32, 0.0));
        points.rotate_left(start);
        let scene = Scene::of(2, move |_| Shape::polygon(&points).placed(turn(Vec3::Y, 90.0)));
        for mode in MESH_MODES {
            let triangles = bake_as(&scene, mode).triangles(1.0);
            assert_near(surface_area(&triangles), 7.0, 0.03);
            assert!(triangles.iter().all(|triangle| triangle.area().x > 0.0), "{mode}");
        }
    }
}

#[test]
fn a_concave_quad_is_split_along_its_inner_diagonal() {
    for start in 0..4 {
        let mut dart = [vec3(0.0, 0.0, 0.0), vec3(2.0, 1.0, 0.0), vec3(0.0, 2.0, 0.0), vec3(1.5, 1.0, 0.0)];
        dart.rotate_left(start);
        assert_near(surface_area(&bake(&Scene::of(1, move |_| Shape::polygon(&dart)), "").triangles(0.0)), 0.5, 0.01);
    }
}

#[test]
fn degenerate_faces_do_no_harm() {
    let scene = Scene::of(3, |t| {
        let mut sheet = Shape::grid(2, 2, |uv| uv.extend(0.1 * t));
        sheet.faces.extend([vec![], vec![4], vec![0, 1], vec![3, 3, 3], vec![0, 1, 2], vec![0, 4, 4, 0]]);
        sheet
    });
    for mode in MESH_MODES {
        let asset = bake_as(&scene, mode);
        asset.assert_plays(&scene);
        assert_near(surface_area(&asset.triangles(2.0)), 1.0, 0.01);
        assert!(asset.textures.values().flat_map(|image| &image.texels).all(|texel| texel.is_finite()), "{mode}");
    }
}

#[test]
fn face_sets_become_material_slots() {
    let cube = Shape::cube().face_set("lid", [3]).face_set("sides", [0, 1, 4, 5]);
    let scene = Scene::new(2, [piece("box", cube, |t| shift(0.0, t, 0.0))]);
    for mode in MESH_MODES {
        let asset = bake_as(&scene, mode);
        assert_eq!(asset.manifest["materials"].as_array().unwrap().len(), 3);
        for triangle in asset.triangles(1.0) {
            let up = triangle.area().normalize().y;
            assert_eq!(triangle.material.contains("lid"), up > 0.9, "{mode} {triangle:?}");
            assert_eq!(triangle.material.contains("sides"), up.abs() < 0.1, "{mode} {triangle:?}");
        }
    }
}
