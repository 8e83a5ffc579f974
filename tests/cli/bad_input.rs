//! Sources that are wrong, damaged or not caches at all.

use crate::support::*;

#[track_caller]
fn assert_refused(bytes: &[u8], words: &[&str]) {
    let sandbox = Sandbox::empty();
    sandbox.write("a.abc", bytes);
    sandbox.try_bake("").refuses("input", &[&["a.abc"], words].concat());
    assert!(sandbox.snapshot("out").is_empty());
}

#[test]
fn a_missing_file_is_reported_with_a_remedy() {
    let outcome = Sandbox::empty().run("bake gone.abc").exits(1);
    assert_eq!(outcome.stdout, "");
    assert_says(&outcome.stderr, &["error: gone.abc: ", "\nhelp: "]);
}

#[test]
fn empty_and_foreign_files_are_refused() {
    assert_refused(b"", &["empty"]);
    assert_refused(b"X:1\nT:A tune in ABC notation\nK:D\n", &[]);
}

#[test]
fn hdf5_is_recognised_and_refused_with_the_remedy() {
    assert_refused(&[&b"\x89HDF\r\n\x1a\n"[..], &[0; 600]].concat(), &["HDF5", "Ogawa"]);
}

#[test]
fn a_git_lfs_pointer_is_named_as_such() {
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 941242\n", "0".repeat(64));
    assert_refused(pointer.as_bytes(), &["LFS"]);
}

#[test]
fn truncated_files_are_refused() {
    let whole = stock::cloth(4).alembic();
    for length in [3, 5, 8, 15, 16, 100, whole.len() / 2, whole.len() - 1] {
        assert_refused(&whole[..length], &[]);
    }
}

#[test]
fn a_file_that_is_still_being_written_is_refused() {
    let mut bytes = stock::cloth(2).alembic();
    bytes[5] = 0;
    assert_refused(&bytes, &["unfinished"]);
}

#[test]
fn a_file_with_nothing_to_draw_is_refused() {
    assert_refused(&Scene::new(3, []).alembic(), &[]);
    assert_refused(&Scene::new(3, [group("null", |t| shift(t, 0.0, 0.0))]).alembic(), &[]);
    assert_refused(&Scene::of(3, |_| Shape::default()).alembic(), &[]);
}

#[test]
fn a_position_that_is_not_finite_is_named_by_object_point_and_frame() {
    for bad in [f32::NAN, f32::INFINITY] {
        let shape = move |t: f32| {
            let mut sheet = Shape::grid(6, 6, |uv| stock::wave(uv, t));
            sheet.points[37].y = if t == 3.0 { bad } else { 1.0 };
            sheet
        };
        for object in [mesh("cape", shape), points("cape", move |t| shape(t).without("uv"))] {
            let scene = Scene { first_frame: 1001, ..Scene::new(5, [object]) };
            assert_refused(&scene.alembic(), &["/cape", "point 37", "frame 1004"]);
        }
    }
}

#[test]
fn a_transform_that_is_not_finite_is_named() {
    let scene = Scene::new(4, [piece("rock", Shape::cube(), |t| shift(if t == 2.0 { f32::NAN } else { t }, 0.0, 0.0))]);
    assert_refused(&scene.alembic(), &["/rock", "frame 3"]);
}

#[test]
fn a_face_beyond_the_points_is_refused() {
    let scene = Scene::of(2, |_| Shape { faces: vec![vec![0, 1, 9]], ..Shape::triangle() });
    assert_refused(&scene.alembic(), &["/shape", "9"]);
}

#[test]
fn an_inconsistent_attribute_is_dropped_with_a_warning() {
    type Spoil = fn(Shape) -> Shape;
    let cases: [(&str, Spoil); 4] = [
        ("uv", |sheet| sheet.with("uv", Scope::Corner, [Vec2::ONE; 5])),
        ("uv", |sheet| sheet.with("uv", Scope::Point, [Vec2::ONE; 2]).indexed(0..16)),
        ("N", |sheet| sheet.with_each("N", |_| Vec3::NAN)),
        ("Cd", |sheet| sheet.with("Cd", Scope::Face, [Vec3::X; 2])),
    ];
    for (name, spoil) in cases {
        let scene = Scene::of(3, move |t| spoil(Shape::grid(3, 3, |uv| stock::wave(uv, t))));
        let sandbox = Sandbox::with(&scene);
        let stderr = sandbox.run("bake a.abc --out out").exits(0).stderr;
        assert_eq!(stderr.matches("warning: ").count(), 1, "{stderr}");
        let asset = Asset::open(&sandbox.path("out"));
        assert_says(asset.warnings(), &["/shape", name]);
        asset.assert_plays(&scene);
        assert!(asset.corners(1.0).iter().all(|corner| corner.normal.z > 0.7 && corner.uv.is_finite()));
        assert!(!asset.textures.contains_key("_colTexture"));
    }
}

/// Overwrites a few places with noise, or with the counts and offsets that break readers.
fn damage(bytes: &mut [u8], random: &mut fastrand::Rng) {
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len() - 8);
        match random.u8(..4) {
            0 => bytes[at] ^= 1 << random.u8(..8),
            1 => bytes[at] = random.u8(..),
            2 => bytes[at..at + 4].fill(random.choice([0, 0x7f, 0xff]).unwrap()),
            _ => {
                let offset = random.u64(..bytes.len() as u64);
                bytes[at..at + 8].copy_from_slice(&offset.to_le_bytes());
            }
        }
    }
}

#[track_caller]
fn assert_survived(outcome: &Outcome, case: &str) {
    let clean = matches!(outcome.status, Some(0 | 1)) && outcome.json()["error"]["code"] != "internal";
    assert!(clean, "{case}: {outcome:?}");
}

#[test]
fn damaged_caches_never_crash_or_hang() {
    let fixtures =
        ["transforms", "attributes"].map(|name| std::fs::read(in_repository(&format!("tests/data/{name}.abc"))));
    let caches = stock::all(3).map(|(_, scene)| scene.alembic()).into_iter().chain(fixtures.map(Result::unwrap));
    for (index, whole) in caches.enumerate() {
        for seed in 0..50 {
            let (sandbox, mut bytes) = (Sandbox::empty(), whole.clone());
            damage(&mut bytes, &mut fastrand::Rng::with_seed(seed));
            sandbox.write("a.abc", bytes);
            for line in ["inspect a.abc --json", "bake a.abc --json"] {
                assert_survived(&sandbox.run(line), &format!("cache {index}, seed {seed}, {line}"));
            }
        }
    }
}

#[test]
fn damaged_bakes_never_crash_or_hang() {
    for (mode, scene) in stock::all(3) {
        let sandbox = Sandbox::with(&scene);
        sandbox.bake("");
        let files = files_below(&sandbox.path("out"));
        for seed in 0..30 {
            let path = &files[seed % files.len()];
            let whole = std::fs::read(path).unwrap();
            let mut bytes = whole.clone();
            damage(&mut bytes, &mut fastrand::Rng::with_seed(seed as u64));
            std::fs::write(path, bytes).unwrap();
            for line in ["verify out --json", "decode out --frame 1 --out x.obj --force --json"] {
                assert_survived(&sandbox.run(line), &format!("{mode}, seed {seed}, {path:?}, {line}"));
            }
            std::fs::write(path, whole).unwrap();
        }
    }
}

#[test]
fn a_baked_mesh_without_normals_or_tangents_is_refused() {
    for (_, scene) in stock::all(3) {
        let sandbox = Sandbox::with(&scene);
        sandbox.try_bake("").exits(0);
        let whole = std::fs::read(sandbox.path("out/geo/a_mesh.fbx")).unwrap();
        for name in ["LayerElementNormal", "LayerElementTangent"] {
            let mut bytes = whole.clone();
            bytes[whole.windows(name.len()).position(|window| window == name.as_bytes()).unwrap()] = b'X';
            sandbox.write("out/geo/a_mesh.fbx", bytes);
            sandbox.run("decode out --out a.obj --json").refuses("input", &["a_mesh.fbx", "normals or tangents"]);
        }
    }
}
