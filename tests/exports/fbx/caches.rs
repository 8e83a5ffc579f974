//! Point caches, of an FBX file or with `--mesh`.

use super::samples;
use crate::support::*;

#[test]
fn the_only_channel_of_a_cache_is_taken_whatever_its_name() {
    let asset = samples().bake_source("garment.fbx --precision float");
    let (low, high) = bounds(&asset.points(4.0));
    assert_eq!(asset.manifest["frame_count"], 5);
    assert!(low.truncate().abs_diff_eq(vec2(4.0, 0.0), 2e-3) && high.truncate().abs_diff_eq(vec2(5.0, 5.0), 2e-3));
}

#[test]
fn a_cache_that_holds_the_scale_of_its_node_is_not_scaled_again() {
    let sandbox = samples();
    let plain = sandbox.bake_source("garment.fbx --precision float").points(4.0);
    let points = "0,0,0,1,0,0,0,1,0,0,0,1,0,0,2,1,0,2,0,1,2,0,0,3,0,0,4,1,0,4,0,1,4,0,0,5";
    sandbox.edit("garment.fbx", points, &Vec::from_iter(points.split(',').map(|digit| format!("0.{digit}"))).join(","));
    let property = "P: \"DefaultAttributeIndex\"";
    sandbox.edit(
        "garment.fbx",
        property,
        &format!("P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",10,10,10\n{property}"),
    );
    sandbox.bake_source("garment.fbx --precision float").assert_shows(4.0, &plain, 1e-3);
}

#[test]
fn a_cache_of_one_sample_is_refused_and_so_is_a_choice_of_channels_that_the_file_does_not_make() {
    let sandbox = samples();
    let (description, data) = (sandbox.text("garment.xml"), std::fs::read(sandbox.path("garment.mc")).unwrap());
    // A header, and then a group of one size for each of 5 samples.
    let (header, samples) = data.split_at(48);
    sandbox.edit("garment.xml", "EndTime=\"1000\"", "EndTime=\"0\"");
    sandbox.write("garment.mc", [header, &samples[..samples.len() / 5]].concat());
    sandbox.try_source("garment.fbx").refuses("input", &["/tet has a geometry cache", "--frames 0"]);
    assert_eq!(sandbox.bake_source("garment.fbx --frames 0").manifest["frame_count"], 1);

    let mut second = samples.to_vec();
    while let Some(at) = second.windows(8).position(|word| word == b"Pattern1") {
        second[at + 7] = b'2';
    }
    let channel = description.lines().find(|line| line.contains("channel0")).unwrap();
    let both = format!("{channel}\n{}", channel.replace("channel0", "channel1").replace("Pattern1", "Pattern2"));
    sandbox.write("garment.xml", description.replace(channel, &both));
    sandbox.write("garment.mc", [&data[..], &second].concat());
    sandbox.try_source("garment.fbx").refuses("input", &["Pattern1Shape, Pattern2Shape"]);
}

#[test]
fn a_maya_cache_of_a_few_points_is_read_and_is_named_when_cut() {
    let sandbox = samples();
    let info = sandbox.json("inspect tiny.xml");
    assert_eq!((&info["frame_count"], &info["point_count"]), (&json!(5), &json!(4)));
    let whole = std::fs::read(sandbox.path("tiny.mc")).unwrap();
    for cut in (1..whole.len()).rev().step_by(13).take(12) {
        sandbox.write("tiny.mc", &whole[..cut]);
        sandbox.try_source("tiny.xml --mode sprite").refuses("input", &["tiny.mc", "cut short"]);
    }
}

#[test]
fn a_point_cache_keeps_the_normals_of_its_mesh() {
    let (sandbox, leaning) = (Sandbox::empty(), vec3(0.0, 0.6, 0.8));
    sandbox.write("rest.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0.6 0.8\nf 1//1 2//1 3//1\n");
    let poses = [Mat4::IDENTITY, turn(Vec3::Y, 60.0) * grow(2.0)];
    sandbox.write("a.pc2", pc2(&poses.map(|pose| Shape::triangle().placed(pose))));
    let asset = sandbox.bake_source("a.pc2 --mesh rest.obj --mode soft");
    for (frame, pose) in [0.0, 1.0].into_iter().zip(poses) {
        for corner in asset.corners(frame) {
            assert!(degrees(corner.normal, pose.transform_vector3(leaning)) < 1.0, "{corner:?}");
        }
    }
}
