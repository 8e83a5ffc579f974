//! Writes tiny exports by the formulas of Houdini's exporter, flaws included.

use half::f16;
use image::{DynamicImage, Rgba32FImage};

use crate::support::*;

const FACES: [[usize; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
const CORNERS: [Vec3; 4] = [Vec3::ZERO, vec3(0.4, 0.0, 0.1), vec3(0.0, 0.3, 0.0), vec3(0.1, 0.0, 0.5)];
const CARD: [Vec2; 3] = [Vec2::ZERO, Vec2::X, Vec2::ONE];

/// A tetrahedron that drifts and turns; as sprites, its four points.
#[derive(Clone, Copy)]
pub struct Export {
    pub name: &'static str,
    pub mode: &'static str,
    pub axes: &'static str,
    pub units: f32,
    /// An extension, or "16.png".
    pub image: &'static str,
    pub hdr: bool,
    pub split: bool,
    pub padded: bool,
    pub frames: usize,
    pub width: usize,
    pub max_z: f32,
    pub first_orientation: Quat,
    pub very_high_pivots: bool,
    pub data_file: bool,
}

pub const SOFT: Export = Export {
    name: "a",
    mode: "soft",
    axes: "left-y",
    units: 1.0,
    image: "exr",
    hdr: true,
    split: false,
    padded: false,
    frames: 5,
    width: 3,
    max_z: 1.5,
    first_orientation: Quat::IDENTITY,
    very_high_pivots: false,
    data_file: true,
};
pub const RIGID: Export = Export { mode: "rigid", ..SOFT };
pub const BYTES: Export = Export { image: "png", hdr: false, ..SOFT };

fn centre(frame: f32) -> Vec3 {
    vec3(0.8, 0.7123, 0.3) + vec3(0.1, -0.05, 0.08) * frame
}

fn turn(frame: f32) -> Quat {
    Quat::from_axis_angle(vec3(0.2, 0.3, 1.0).normalize(), 0.7 * frame)
}

fn point(index: usize, frame: f32) -> Vec3 {
    centre(frame) + turn(frame) * CORNERS[index]
}

fn normal(index: usize) -> Vec3 {
    (CORNERS[index] - CORNERS.iter().sum::<Vec3>() / 4.0).normalize()
}

/// The quaternion with its largest component positive, and which that is.
fn canonical(q: Quat) -> (Vec4, usize) {
    let largest = Vec4::from(q).abs().max_position();
    (Vec4::from(q) * Vec4::from(q)[largest].signum(), largest)
}

impl Export {
    fn vector(&self, v: Vec3) -> Vec3 {
        match self.axes {
            "right-y" => v,
            "right-z" => vec3(v.x, -v.z, v.y),
            "left-y" => vec3(-v.x, v.y, v.z),
            _ => vec3(v.x, v.z, v.y),
        }
    }

    fn rotation(&self, q: Vec4) -> Vec4 {
        let q = match self.axes {
            "right-y" => q,
            "right-z" => vec4(q.x, q.z, -q.y, q.w),
            "left-y" => vec4(q.x, -q.y, -q.z, q.w),
            _ => vec4(-q.x, -q.z, -q.y, q.w),
        };
        if self.hdr { q } else { (q + 1.0) / 2.0 }
    }

    fn slots(&self) -> usize {
        if self.mode == "rigid" { 1 } else { 4 }
    }

    /// Rows per frame, the used size and the image's size.
    fn layout(&self) -> (usize, [usize; 2], [usize; 2]) {
        let rows = self.slots().div_ceil(self.width);
        let used = [self.slots().min(self.width), rows * self.frames];
        (rows, used, used.map(|side| if self.padded { side.next_power_of_two() } else { side }))
    }

    /// In source axes. It holds the soft offsets too, so that 8 bits lose none.
    fn bounds(&self) -> [Vec3; 2] {
        let (rows, used, size) = self.layout();
        let format = 0.5 * f32::from(self.hdr) + 0.25 * f32::from(self.split);
        let unused = |axis: usize| 1.0 - used[axis] as f32 / size[axis] as f32;
        let face = |steps: Vec3, codes: Vec3| steps * self.units / 10.0 + codes * 0.1 * self.units;
        [
            -face(vec3(5.0, 9.0, 2.0), vec3(unused(1), rows as f32 / 100.0, unused(0))),
            face(vec3(17.0, 12.0, (self.max_z * 10.0).round()), vec3(0.0, 0.0, format)),
        ]
    }

    /// Position with alpha, and rotation.
    fn texels(&self, slot: usize, frame: usize) -> [Vec4; 2] {
        let at = frame as f32;
        let (position, alpha, rotation) = match self.mode {
            "soft" => {
                let frame = turn(at) * Quat::from_rotation_arc(Vec3::Y, normal(slot));
                (point(slot, at) - point(slot, 0.0), 1.0, Vec4::from(frame))
            }
            "rigid" => {
                let stored = |at: f32| canonical(turn(at) * self.first_orientation * self.first_orientation);
                let ((mut q, largest), (next, _)) = (stored(at), stored(at + 1.0));
                let spin = q.dot(next).signum() * q.dot(next).abs().acos() / std::f32::consts::PI;
                q[largest] = q.w;
                (centre(at), ((largest + 1) % 4) as f32 / 4.0, q.with_w(spin))
            }
            _ => (point(slot, at), 1.0, Vec4::W),
        };
        let ([zero, one], position) = (self.bounds().map(|v| self.vector(v)), self.vector(position) * self.units);
        [if self.hdr { position } else { (position - zero) / (one - zero) }.extend(alpha), self.rotation(rotation)]
    }

    fn write_image(&self, sandbox: &Sandbox, role: &str, pick: impl Fn([Vec4; 2]) -> Vec4 + Sync) {
        let (rows, used, [width, height]) = self.layout();
        let texel = |x: usize, y: usize| match y % rows * used[0] + x {
            slot if x < used[0] && y < used[1] && slot < self.slots() => pick(self.texels(slot, y / rows)),
            _ => Vec4::ZERO,
        };
        let path = sandbox.path(&format!("in/tex/{}_{role}.{}", self.name, self.image.trim_start_matches("16.")));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let pixel = |x, y| image::Rgba(texel(x as usize, y as usize).to_array());
        let image = DynamicImage::from(Rgba32FImage::from_fn(width as u32, height as u32, pixel));
        match self.image {
            "exr" => {
                exr::prelude::write_rgba_file(path, width, height, |x, y| <(f32, f32, f32, f32)>::from(texel(x, y)))
                    .unwrap()
            }
            "16.png" => image.into_rgba16().save(path).unwrap(),
            _ if self.hdr => image.save(path).unwrap(),
            _ => image.into_rgba8().save(path).unwrap(),
        }
    }

    fn pivot_uvs(&self) -> [Vec2; 2] {
        let pivot = centre(0.0);
        if !self.very_high_pivots {
            return [vec2(pivot.x, 1.0), vec2(pivot.y, 1.0 - pivot.z)];
        }
        let carrier = |shift: u32, tag: u32| {
            let group = pivot.y.to_bits() >> shift & 0x1fff;
            f16::from_bits((group >> 12 << 15 | tag << 13 | (group & 0xfff) << 1) as u16).to_f32()
        };
        [vec2(pivot.x, 1.0 - carrier(19, 2)), vec2(pivot.z, 1.0 - carrier(6, 1))]
    }

    fn fbx(&self) -> String {
        let (_, [width, height], _) = self.layout();
        let mut corners = Vec::new();
        for (face, corner) in (0..4).flat_map(|face| (0..3).map(move |corner| (face, corner))) {
            let index = FACES[face][corner];
            let slot = if self.mode == "sprite" { face } else { index % self.slots() };
            let address =
                (vec2((slot % width) as f32, (slot / width) as f32) + 0.5) / vec2(width as f32, height as f32);
            let [first, second] = self.pivot_uvs();
            let uvs = [CARD[corner], vec2(address.x, 1.0 - address.y), first, second];
            corners.push((point(index, 0.0) * self.units, normal(index), uvs));
        }
        let ([min, max], y, z) = (self.bounds(), Vec3::Y * 0.01 * self.units, Vec3::Z * 0.01 * self.units);
        let debug_plane = [Vec3::ZERO, Vec3::X * 0.1, y].into_iter().zip(CARD);
        let helpers = [max - z, max - y, max, min + z, min + y, min].map(|position| (position, Vec2::ZERO));
        corners
            .extend(debug_plane.chain(helpers).map(|(at, uv)| (at, Vec3::X, [uv, Vec2::ZERO, Vec2::ZERO, Vec2::ZERO])));

        let array = |name: &str, values: Vec<f32>| {
            let texts: Vec<_> = values.iter().map(f32::to_string).collect();
            format!("{name}: *{} {{\na: {}\n}}\n", texts.len(), texts.join(","))
        };
        let layer = |kind: &str, number: usize, values: String| {
            let mapping = "MappingInformationType: \"ByPolygonVertex\"\nReferenceInformationType: \"Direct\"";
            format!("LayerElement{kind}: {number} {{\nName: \"{kind}{number}\"\n{mapping}\n{values}}}\n")
        };
        let indices = (0..corners.len() as i32).map(|index| if index % 3 == 2 { !index } else { index } as f32);
        let mut geometry = array("Vertices", corners.iter().flat_map(|corner| corner.0.to_array()).collect())
            + &array("PolygonVertexIndex", indices.collect())
            + &layer("Normal", 0, array("Normals", corners.iter().flat_map(|corner| corner.1.to_array()).collect()));
        for set in 0..if self.mode == "rigid" { 4 } else { 2 } {
            geometry += &layer("UV", set, array("UV", corners.iter().flat_map(|c| c.2[set].to_array()).collect()));
        }
        format!(
            "; FBX 7.7.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7700\n}}\nObjects: {{\n\
             Geometry: 1, \"Geometry::\", \"Mesh\" {{\n{geometry}}}\nModel: 2, \"Model::MESH\", \"Mesh\" {{\n}}\n\
             Material: 3, \"Material::skin\", \"\" {{\n}}\n}}\nConnections: {{\nC: \"OO\",2,0\nC: \"OO\",1,2\nC: \"OO\",3,2\n}}\n"
        )
    }

    /// Into the folder `in`.
    pub fn write_into(&self, sandbox: &Sandbox) {
        sandbox.write(&format!("in/geo/{}_mesh.fbx", self.name), self.fbx());
        let hundredths = |texel: Vec4| texel.truncate() * 100.0;
        if self.split {
            self.write_image(sandbox, "pos", |[texel, _]| (hundredths(texel).floor() / 100.0).extend(texel.w));
            self.write_image(sandbox, "pos2", |[texel, _]| hundredths(texel).fract_gl().extend(1.0));
        } else {
            self.write_image(sandbox, "pos", |[texel, _]| texel);
        }
        if self.mode != "sprite" {
            self.write_image(sandbox, "rot", |[_, texel]| texel);
        }
        if self.data_file {
            let (hand, up) = self.axes.split_once('-').unwrap();
            let system = format!("{}-Handed {}-Up", if hand == "left" { "Left" } else { "Right" }, up.to_uppercase());
            let data = json!([{ "Axis System": system, "Houdini FPS": 30.0 }]);
            sandbox.write(&format!("in/data/{}_data.json", self.name), data.to_string());
        }
    }

    pub fn write(&self) -> Sandbox {
        let sandbox = Sandbox::empty();
        self.write_into(&sandbox);
        sandbox
    }

    /// Checks one decoded frame against the animation itself; `tolerance` is in metres.
    #[track_caller]
    pub fn assert_frame(&self, sandbox: &Sandbox, arguments: &str, frame: f32, tolerance: f32) {
        sandbox.json(&format!("decode {arguments} --frame {frame} --out pose.obj"));
        let triangles = read_obj(&sandbox.text("pose.obj"));
        assert_eq!(triangles.len(), 4);
        for (face, triangle) in triangles.iter().enumerate() {
            for (number, (corner, index)) in triangle.corners.iter().zip(FACES[face]).enumerate() {
                let (position, normal) = match self.mode {
                    "sprite" => (point(face, frame) + ((CARD[number] - 0.5) * 0.2).extend(0.0), Vec3::Z),
                    _ => (point(index, frame), turn(frame) * normal(index)),
                };
                let misses = (corner.position.distance(position), corner.normal.distance(normal));
                let case = format!("{} {} {} frame {frame}", self.mode, self.axes, self.image);
                assert!(misses.0 <= tolerance && misses.1 < 0.03, "{case}: {misses:?}");
            }
        }
    }

    #[track_caller]
    pub fn assert_plays(&self, sandbox: &Sandbox, arguments: &str, tolerance: f32) {
        (0..self.frames).for_each(|frame| self.assert_frame(sandbox, arguments, frame as f32, tolerance));
    }
}
