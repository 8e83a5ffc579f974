//! Hidden objects, which vanish without changing the mode.

use crate::support::*;

fn hidden_on_2_to_4(t: f32) -> i8 {
    if (2.0..5.0).contains(&t) { 0 } else { 1 }
}

/// The first object of `scene` under a parent that hides, and a copy beside it that stays.
fn with_hiding_parent(scene: &Scene) -> Scene {
    let object = || scene.objects[0].clone();
    let hiding = group("parent", |_| Mat4::IDENTITY).visible(hidden_on_2_to_4).child(object());
    Scene::new(7, [hiding, group("other", |_| shift(0.0, 3.0, 1.0)).child(object())])
}

#[test]
fn a_parent_hidden_for_three_frames_hides_its_children() {
    for (mode, scene) in stock::all(7) {
        let scene = with_hiding_parent(&scene);
        let asset = bake(&scene, "");
        assert_eq!(asset.mode, mode);
        asset.assert_plays(&scene);
    }
}

#[test]
fn the_nearest_explicit_visibility_wins() {
    let child = |i: usize| piece(&format!("p{i}"), Shape::cube(), move |t| stock::tumble(i, t));
    let parent = group("parent", |_| Mat4::IDENTITY).visible(hidden_on_2_to_4);
    let scene = Scene::new(7, [parent.child(child(0).visible(|_| -1)).child(child(1).visible(|_| 1)).child(child(2))]);
    let asset = bake(&scene, "");
    assert_eq!([1.0, 2.0, 4.0, 5.0].map(|frame| asset.triangles(frame).len()), [36, 12, 12, 36]);
    asset.assert_plays(&scene);
}

#[test]
fn an_object_hidden_on_the_first_frame_appears_later() {
    let mut scene = stock::debris(4);
    scene.objects[1] = scene.objects[1].clone().visible(|t| i8::from(t >= 2.0));
    for mode in ["rigid", "soft"] {
        let asset = bake(&scene, &format!("--mode {mode}"));
        assert_eq!([0.0, 1.0, 2.0].map(|frame| asset.triangles(frame).len()), [24, 24, 36], "{mode}");
        asset.assert_plays(&scene);
    }
}
