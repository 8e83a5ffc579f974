//! Takes a texture's rows from an encoder as it finishes them.

use std::ops::Range;
use std::sync::Arc;

use super::bands::{BandFormat, Packer};
use super::{Packed, Role, Store, Texture};
use crate::asset::Precision;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::table::TableWriter;

pub struct TextureWriter {
    role: Role,
    precision: Precision,
    uses_alpha: bool,
    bytes: TableWriter<u8>,
    packing: Option<Packing>,
}

struct Packing {
    packer: Packer,
    /// The rows of a band that is not yet whole.
    pending: Vec<u8>,
    places: Vec<Range<usize>>,
}

impl TextureWriter {
    pub fn new(role: Role, precision: Precision, uses_alpha: bool) -> Self {
        Self { role, precision, uses_alpha, bytes: TableWriter::default(), packing: None }
    }

    /// For one that is to be an EXR file of this size. It must then get all its rows.
    pub fn packing(self, size: [usize; 2], zip: bool) -> Self {
        let packer = Packer::new(BandFormat { size, precision: self.precision, uses_alpha: self.uses_alpha, zip });
        Self { packing: Some(Packing { packer, pending: Vec::new(), places: Vec::new() }), ..self }
    }

    pub fn precision(&self) -> Precision {
        self.precision
    }

    pub fn append(&mut self, mut bytes: &[u8], progress: &Progress) -> Result<()> {
        let Some(Packing { packer, pending, places }) = &mut self.packing else {
            return self.bytes.append(bytes).map(drop);
        };
        let (band_bytes, keep) = (packer.format.band_bytes(), |band: Vec<u8>| self.bytes.append(&band));
        if !pending.is_empty() {
            pending.extend(bytes.split_off(..bytes.len().min(band_bytes - pending.len())).unwrap_or_default());
            if pending.len() < band_bytes {
                return Ok(());
            }
            places.extend(packer.pack(pending, progress, keep)?);
            pending.clear();
        }
        let (whole, rest) = bytes.split_at(bytes.len() / band_bytes * band_bytes);
        places.extend(packer.pack(whole, progress, keep)?);
        pending.extend(rest);
        Ok(())
    }

    pub fn finish(self, [width, height]: [usize; 2], progress: &Progress) -> Result<Texture> {
        let Self { role, precision, uses_alpha, bytes, packing } = self;
        let Some(Packing { mut packer, pending, mut places }) = packing else {
            return Ok(Texture::new(role, [width, height], precision, bytes)?.with_alpha(uses_alpha));
        };
        places.extend(packer.pack(&pending, progress, |band| bytes.append(&band))?);
        let store = Store::Packed(Arc::new(Packed::new(packer.format, bytes.finish()?, places)));
        Ok(Texture { role, width, height, uses_alpha, precision, store })
    }
}
