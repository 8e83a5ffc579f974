//! Static meshes as FBX files, in source axes.

mod arrays;
mod nodes;
pub mod read;
pub mod write;

pub use read::{cancelling, read};
pub use write::write;

/// Unity derives a mesh's id from its name, so another name would break every reference to it.
const MESH_NAME: &str = "MESH";

/// Unity makes a LOD group of nodes whose names end like this.
pub fn mesh_name(level: usize, levels: usize) -> String {
    if levels == 1 { MESH_NAME.to_owned() } else { format!("{MESH_NAME}_LOD{level}") }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;
    use crate::asset::{Mesh, Submesh};
    use crate::base::progress::Progress;

    /// Vertex 0 has no normal and vertex 5 is unused.
    fn awkward_mesh() -> Mesh {
        let each = || (0..7).map(|index| index as f32);
        Mesh {
            positions: each().map(|i| Vec3::new(i * 0.1, i * i, -500.3)).collect(),
            normals: each().map(|i| Vec3::Y * i.min(1.0)).collect(),
            tangents: each().map(|i| Vec3::X.extend(if i % 2.0 == 0.0 { -1.0 } else { 1.0 })).collect(),
            colors: Vec::new(),
            uv_sets: (1..5).map(|set| each().map(|i| Vec2::new(i / 7.0, set as f32 / 3.0)).collect()).collect(),
            submeshes: vec![
                Submesh { slot: 2, triangles: vec![[6, 4, 3], [1, 1, 2]] },
                Submesh { slot: 0, triangles: vec![[2, 1, 0]] },
            ],
        }
    }

    #[test]
    fn ufbx_reads_back_the_same_mesh_and_survives_damage() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("a.fbx");
        let lods = [awkward_mesh(), Mesh { colors: vec![glam::Vec4::new(0.25, 0.5, 2.0, 0.0); 7], ..awkward_mesh() }];
        write(&path, &lods, &["a", "旗", "c"].map(String::from), 1.0, true, &Progress::default()).unwrap();
        assert_eq!(read(&path, &Progress::default()).unwrap().lods[0], lods[0]);
        assert_eq!(read(&path, &Progress::default()).unwrap().lods[1].colors[..5], lods[1].colors[..5]);
        let bytes = std::fs::read(&path).unwrap();
        assert!(ufbx::load_memory(&bytes, ufbx::LoadOpts { strict: true, ..Default::default() }).is_ok());
        for at in (0..bytes.len()).step_by(13) {
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x85;
            std::fs::write(&path, damaged).unwrap();
            read(&path, &Progress::default()).ok();
        }
    }

    #[test]
    fn ufbx_reads_a_large_mesh_the_same_from_a_file_of_under_half_the_size() {
        let (dir, mut random, count) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(24), 72_000);
        let mesh = Mesh {
            positions: (0..count).map(|_| Vec3::new(random.f32(), random.f32(), random.f32())).collect(),
            normals: vec![Vec3::Y; count],
            tangents: vec![Vec3::X.extend(1.0); count],
            colors: Vec::new(),
            uv_sets: vec![(0..count).map(|vertex| Vec2::splat((vertex / 50) as f32)).collect()],
            submeshes: vec![Submesh {
                slot: 0,
                triangles: (0..count as u32).step_by(3).map(|a| [a, a + 1, a + 2]).collect(),
            }],
        };
        let [plain, zipped] = [false, true].map(|zip| {
            let path = dir.path().join("a.fbx");
            write(&path, std::slice::from_ref(&mesh), &["a".into()], 1.0, zip, &Progress::default()).unwrap();
            assert!(read(&path, &Progress::default()).unwrap().lods[0] == mesh);
            path.metadata().unwrap().len()
        });
        assert!(2 * zipped < plain, "{zipped} of {plain}");
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn houdini_exports_are_read() {
        let exports = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/houdini-vat3");
        for (file, uv_sets) in
            [("bonjour-soft-unity/geo/Pistil150_mesh.fbx", 2), ("bonjour-rigid-unity/geo/RBD_Fracture.fbx", 4)]
        {
            let mesh = read(&exports.join(file), &Progress::default()).unwrap().lods.remove(0);
            assert!(mesh.uv_sets.len() >= uv_sets && mesh.triangles().count() > 100);
            assert!(mesh.uv_sets.iter().all(|set| set.len() == mesh.positions.len()));
        }
    }
}
