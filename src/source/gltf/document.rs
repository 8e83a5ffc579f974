//! A glTF file's JSON and buffers, and the numbers behind its accessors.

use std::path::Path;

use base64::Engine;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};

use crate::clip::Facts;
use crate::error::{Error, Result};
use crate::source::{beside, contents, missing_link};
use crate::{limits, text};

/// Extensions that change no geometry, or only what is read here anyway.
const HARMLESS: [&str; 6] =
    ["KHR_mesh_quantization", "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "MSFT_texture_"];

pub struct Document {
    pub root: Root,
    buffers: Vec<Vec<u8>>,
}

pub struct Numbers {
    pub arity: usize,
    pub values: Vec<f64>,
}

impl Numbers {
    pub fn floats(&self) -> Vec<f32> {
        self.values.iter().map(|&value| value as f32).collect()
    }
}

pub fn name(root: &Root, node: usize) -> String {
    root.nodes[node].name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("node{node}"))
}

impl Document {
    pub fn read(path: &Path, facts: &mut Facts) -> Result<Self> {
        let bytes = contents(path)?;
        let (json, mut embedded) = match bytes.get(8..12).filter(|_| bytes.starts_with(b"glTF")) {
            Some(&[..12, 0, 0, 0]) => return Err(Error::cut_short("its header is incomplete")),
            Some(_) => gltf::Glb::from_slice(&bytes).map(|glb| (glb.json, glb.bin)).map_err(Error::cut_short)?,
            None => (bytes.as_slice().into(), None),
        };
        let json: serde_json::Value =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&json).0).map_err(Error::cut_short)?;
        refuse_extensions(&json, facts)?;
        let root: Root = serde_json::from_value(json)
            .map_err(|cause| Error::input(format!("this is not glTF 2: {cause}"), "export it again"))?;
        let mut buffers = Vec::new();
        for buffer in &root.buffers {
            let (data, file) = match buffer.uri.as_deref().map(|uri| (uri, uri.strip_prefix("data:"))) {
                None => (embedded.take().unwrap_or_default().into_owned(), path.to_owned()),
                Some((_, Some(inline))) => {
                    let encoded = inline.split_once(',').map_or("", |(_, encoded)| encoded);
                    (base64::prelude::BASE64_STANDARD.decode(encoded).map_err(Error::damaged)?, path.to_owned())
                }
                Some((uri, None)) => {
                    let decoded = beside(path, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
                    // Some exporters do not escape the name.
                    let file = [decoded.clone(), beside(path, uri)].into_iter().find(|file| file.exists());
                    let file = file.ok_or_else(|| missing_link(&decoded, path))?;
                    facts.link(file.clone());
                    (contents(&file)?, file)
                }
            };
            if (data.len() as u64) < buffer.byte_length.0 {
                let cause = format!("a buffer has {} of its {} bytes", data.len(), buffer.byte_length.0);
                return Err(Error::cut_short(cause).in_file(&file));
            }
            buffers.push(data);
        }
        Ok(Self { root, buffers })
    }

    /// `arities` are the numbers per value that will do.
    pub fn numbers(&self, index: Index<Accessor>, arities: &[usize]) -> Result<Numbers> {
        let numbers = self.root.get(index).and_then(|accessor| self.accessor(accessor));
        let numbers = numbers.filter(|numbers| arities.contains(&numbers.arity));
        numbers.ok_or_else(|| {
            Error::damaged(format!("accessor {} is of the wrong type or lies outside its buffer", index.value()))
        })
    }

    fn accessor(&self, accessor: &Accessor) -> Option<Numbers> {
        let (Valid(GenericComponentType(kind)), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return None;
        };
        let (arity, count) = (shape.multiplicity(), usize::try_from(accessor.count.0).ok()?);
        let mut values = match accessor.buffer_view {
            Some(view) => self.view(view, accessor.byte_offset.map_or(0, |offset| offset.0), kind, arity, count)?,
            // Only a sparse accessor may lack data, and no count that is worth anything is larger than this.
            None => vec![
                0.0;
                Some(count.checked_mul(arity)?).filter(|&size| size <= 3 * limits::POINTS_PER_FRAME
                    && accessor.sparse.is_some()
                    || size < 1 << 24)?
            ],
        };
        if let Some(sparse) = &accessor.sparse {
            let (Valid(IndexComponentType(index_kind)), changed) =
                (sparse.indices.component_type, sparse.count.0 as usize)
            else {
                return None;
            };
            let places = self.view(sparse.indices.buffer_view, sparse.indices.byte_offset.0, index_kind, 1, changed)?;
            let changes = self.view(sparse.values.buffer_view, sparse.values.byte_offset.0, kind, arity, changed)?;
            for (place, change) in places.into_iter().zip(changes.chunks(arity)) {
                values.chunks_mut(arity).nth(place as usize)?.copy_from_slice(change);
            }
        }
        let largest = match kind {
            ComponentType::I8 => 127.0,
            ComponentType::U8 => 255.0,
            ComponentType::I16 => 32767.0,
            ComponentType::U16 => 65535.0,
            ComponentType::U32 | ComponentType::F32 => 0.0,
        };
        if accessor.normalized && largest > 0.0 {
            values.iter_mut().for_each(|value| *value = (*value / largest).max(-1.0));
        }
        Some(Numbers { arity, values })
    }

    fn view(
        &self,
        index: Index<View>,
        offset: u64,
        kind: ComponentType,
        arity: usize,
        count: usize,
    ) -> Option<Vec<f64>> {
        let (view, size) = (self.root.get(index)?, kind.size() * arity);
        let stride = Some(view.byte_stride.map_or(size, |stride| stride.0)).filter(|stride| *stride >= size)?;
        let start = usize::try_from(view.byte_offset.map_or(0, |start| start.0)).ok()?;
        let bytes =
            self.buffers.get(view.buffer.value())?.get(start..)?.get(..usize::try_from(view.byte_length.0).ok()?)?;
        let length = count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(size))?;
        let elements = bytes.get(usize::try_from(offset).ok()?..)?.get(..length)?.chunks(stride);
        let number = |b: &[u8]| match kind {
            ComponentType::I8 => f64::from(b[0] as i8),
            ComponentType::U8 => f64::from(b[0]),
            ComponentType::I16 => f64::from(i16::from_le_bytes([b[0], b[1]])),
            ComponentType::U16 => f64::from(u16::from_le_bytes([b[0], b[1]])),
            ComponentType::U32 => f64::from(u32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            ComponentType::F32 => f64::from(f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
        };
        Some(elements.flat_map(|element| element[..size].chunks(kind.size()).map(number)).collect())
    }
}

fn refuse_extensions(json: &serde_json::Value, facts: &mut Facts) -> Result<()> {
    let listed = |key: &str| json[key].as_array().into_iter().flatten().filter_map(serde_json::Value::as_str);
    let lacking = Vec::from_iter(
        listed("extensionsRequired").filter(|name| !HARMLESS.iter().any(|start| name.starts_with(start))),
    );
    if !lacking.is_empty() {
        let message = format!("the file requires {}, which vatkit lacks", text::some_of(lacking));
        return Err(Error::input(message, "export it without compression, instancing or other extensions"));
    }
    for name in
        listed("extensionsUsed").filter(|name| ["EXT_mesh_gpu_instancing", "KHR_node_visibility"].contains(name))
    {
        facts.warn(format!("the file uses {name}, which is ignored; export it without"));
    }
    Ok(())
}
