//! Finding the formats other than Alembic, and following the files that they refer to.

use crate::project::*;

fn sheets(count: usize) -> Vec<Shape> {
    (0..count).map(|frame| Shape::grid(8, 6, |uv| stock::wave(uv, frame as f32))).collect()
}

#[test]
fn animations_are_found_and_their_parts_are_not() {
    let (sandbox, frames) = (project(&[]), sheets(4));
    for (number, shape) in frames.iter().enumerate() {
        sandbox.write(&format!("in/sim/flag.{number}.obj"), shape.obj());
        sandbox.write(&format!("in/sim/hull{number}.stl"), shape.stl(true));
        sandbox.write(&format!("in/sim/taken_{number}.ply"), shape.ply(true));
    }
    sandbox.write("in/sim/stage.usda", usda(&frames));
    sandbox.write("in/rest.obj", frames[0].obj());
    sandbox.write("in/cloth.pc2", pc2(&frames));
    sandbox.write("in/notes.xml", "<notes/>");
    sandbox.write("in/cached.vatkit", r#"{"source": "cloth.pc2", "mesh": "rest.obj"}"#);
    sandbox.write("in/named.vatkit", r#"{"source": "sim/taken_$F.ply"}"#);
    Gltf::morphing(&frames).save(&sandbox, "in");
    assert_eq!(
        sandbox.build(),
        ["a.gltf", "cached.vatkit", "named.vatkit", "sim/flag.####.obj", "sim/hull####.stl", "sim/stage.usda"]
    );
    for out in ["a", "cached", "named", "sim/flag", "sim/hull", "sim/stage"] {
        Asset::open(&sandbox.path(&format!("out/{out}"))).assert_plays(&stock::cloth(4));
    }
    assert_eq!(sandbox.build(), NONE);

    let mut buffer = Gltf::morphing(&frames).buffer;
    buffer[1200] ^= 1;
    sandbox.write("in/data.bin", buffer);
    sandbox.write("in/rest.obj", frames[1].obj());
    assert_eq!(sandbox.build(), ["a.gltf", "cached.vatkit"]);
}

#[test]
fn a_layer_outside_the_folder_is_followed_from_missing_to_changed() {
    let sandbox = project(&[]);
    sandbox.write("layers/other.txt", "");
    sandbox.write("in/shot.usda", "#usda 1.0\n(\nsubLayers = [@../layers/cloth.usda@]\n)\n");
    let mut daemon = Daemon::start(sandbox.command(WATCH));
    assert_says(&daemon.next_of("waiting", "shot.usda"), &["missing"]);
    for frames in [3, 5] {
        sandbox.write("layers/cloth.usda", usda(&sheets(frames)));
        assert_eq!(daemon.baked("shot.usda"), frames as u64);
    }
    daemon.catch_up(&sandbox);
    assert_eq!((daemon.count("finished", "shot.usda"), daemon.count("cancelled", "shot.usda")), (2, 0));
}

#[test]
fn a_layer_that_is_too_long_is_followed_until_it_fits() {
    let sandbox = project(&[]);
    sandbox.write("layers/cloth.usda", usda(&sheets(70)));
    sandbox.write("layers/shot.usda", "#usda 1.0\n(\nsubLayers = [@cloth.usda@]\n)\n");
    sandbox.write_json("in/shot.vatkit", json!({ "source": "../layers/shot.usda", "max_texture_size": 64 }));
    let mut daemon = Daemon::start(sandbox.command(WATCH));
    assert_says(&daemon.next_of("failed", "shot.vatkit"), &["70 frames"]);
    sandbox.write("layers/cloth.usda", usda(&sheets(5)));
    assert_eq!(daemon.baked("shot.vatkit"), 5);
}

#[test]
fn a_garment_and_a_collider_are_followed() {
    let sandbox = project(&[]);
    let sheet = |columns: u32, height: f32| Shape::grid(columns, 2, |uv| vec3(uv.x, height, -uv.y)).obj();
    let baked = |name: &str| Asset::open(&sandbox.path(&format!("out/{name}"))).manifest;
    sandbox.write("parts/body.gltf", include_bytes!("../../fuzz/seeds/skin.gltf"));
    sandbox.write("parts/cape.obj", sheet(2, 0.0));
    sandbox.write("parts/sheet.obj", Shape::grid(2, 2, |uv| vec3(uv.x, uv.y, -uv.y)).obj());
    sandbox.write("parts/floor.obj", sheet(2, -1.0));
    let dressed = json!({ "source": "../parts/body.gltf", "garment": ["../parts/cape.obj"], "without_body": true, "mode": "soft" });
    sandbox.write_json("in/dressed.vatkit", dressed);
    let mut daemon = Daemon::start(sandbox.command(WATCH));
    daemon.baked("dressed.vatkit");
    assert_eq!(baked("dressed")["slot_count"], 9);
    sandbox.write("parts/cape.obj", sheet(3, 0.0));
    daemon.baked("dressed.vatkit");
    assert_eq!(baked("dressed")["slot_count"], 12);

    sandbox
        .write_json("in/resting.vatkit", json!({ "source": "../parts/sheet.obj", "collider": ["../parts/floor.obj"] }));
    let height = || baked("resting")["bounds"]["min"][1].as_f64().unwrap();
    daemon.baked("resting.vatkit");
    assert_eq!(height(), 0.0);
    sandbox.write("parts/floor.obj", sheet(2, 0.01));
    daemon.baked("resting.vatkit");
    assert!(height() >= 0.01, "{}", height());
}
