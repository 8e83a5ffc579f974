//! Exports that Houdini really wrote. `tests/rigs/play_exports.py` judges their poses.

use crate::support::*;

/// A copy in the folder `in`.
fn copy(set: &str, with_metas: bool) -> Sandbox {
    let (sandbox, folder) = (Sandbox::empty(), in_repository("../shared/data/houdini-vat3").join(set));
    for file in files_below(&folder).iter().filter(|file| with_metas || file.extension().unwrap() != "meta") {
        sandbox.write(&format!("in/{}", file.strip_prefix(&folder).unwrap().display()), std::fs::read(file).unwrap());
    }
    sandbox
}

#[test]
#[ignore = "needs ../shared"]
fn every_set_is_described_and_decoded() {
    for (set, mode, frames, flaws) in [
        ("bonjour-rigid-unity", "rigid", 200, &["frozen first frame"][..]),
        ("bonjour-soft-unity", "soft", 300, &[]),
        ("fw-fluid-png", "fluid", 94, &["wide texture"]),
        ("fw-rigid-exr", "rigid", 150, &["HDR code"]),
        ("fw-soft-png", "soft", 120, &["clamped offsets"]),
        ("fw-sprite-png", "sprite", 240, &["short lives"]),
        ("horse-soft-unity-png", "soft", 11, &["mirrored X", "clamped offsets"]),
        ("td-fluid-alphabet", "fluid", 36, &["unrecorded axes", "unknown rate"]),
        ("td-soft-walk", "soft", 61, &["unrecorded axes", "unknown rate"]),
    ] {
        let sandbox = copy(set, true);
        let info = sandbox.json("inspect in");
        assert_eq!((&info["mode"], &info["frame_count"]), (&json!(mode), &json!(frames)), "{set}");
        assert_ne!(sandbox.json(&format!("decode in --frame {} --out a.obj", frames / 2))["triangle_count"], 0);
        assert_says(&sandbox.run("verify in").stderr, flaws);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn inference_agrees_with_the_files_that_it_does_without() {
    for set in ["bonjour-rigid-unity", "bonjour-soft-unity", "fw-fluid-png", "fw-rigid-exr", "fw-soft-png"] {
        let sandbox = copy(set, false);
        let stated = sandbox.json("inspect in");
        for file in ["material", "data"].iter().filter_map(|key| stated[key].as_str()) {
            std::fs::remove_file(sandbox.path("in").join(file)).unwrap();
        }
        let inferred = sandbox.json("inspect in");
        assert_eq!([&inferred["mode"], &inferred["axes"]], [&stated["mode"], &stated["axes"]], "{set}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn adopted_exports_pass() {
    for (set, with_metas) in
        [("bonjour-soft-unity", false), ("bonjour-soft-unity", true), ("bonjour-rigid-unity", true)]
    {
        let sandbox = copy(set, with_metas);
        let guids = || {
            let texts = files_below(&sandbox.path("in")).into_iter().filter_map(|f| std::fs::read_to_string(f).ok());
            let is_identity = |line: &&str| line.starts_with("guid:") || line.contains("m_Shader:");
            texts.filter_map(|text| text.lines().find(is_identity).map(String::from)).collect::<Vec<_>>()
        };
        let before = guids();
        if !with_metas {
            sandbox.run("verify in").exits(1);
        }
        sandbox.json("adopt in");
        sandbox.json("verify in");
        let (after, adopted) = (guids(), sandbox.snapshot("in"));
        assert!(!before.is_empty() && before.iter().all(|guid| after.contains(guid)));
        sandbox.json("adopt in");
        assert_eq!(sandbox.snapshot("in"), adopted);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn what_cannot_be_played_is_refused() {
    copy("vat2-rigid-keijiro", true).run("inspect in --json").refuses("input", &["VAT 2"]);
    for set in ["bonjour-sprite", "godot-rigid", "gourmet-fluid"] {
        copy(&format!("metadata-only/{set}"), true).run("inspect in --json").refuses("input", &["no position texture"]);
    }
    let (sandbox, mesh) = (copy("horse-soft-unity-png", true), "in/geo/Horse_Gallop.glb");
    let bytes = std::fs::read(sandbox.path(mesh)).unwrap();
    for at in (0..4000).filter(|&at| at < 20 || bytes[at].is_ascii_digit() && at % 3 == 0) {
        let mut damaged = bytes.clone();
        damaged[at] = if bytes[at] == b'9' { b'0' } else { b'9' };
        sandbox.write(mesh, damaged);
        assert!(matches!(sandbox.run("inspect in").status, Some(0 | 1)));
    }
}
