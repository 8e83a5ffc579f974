//! A texture whose bands are ready for its file. Most are never read again, so a band is unpacked only when it is.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use super::bands::{BAND_ROWS, BandFormat};
use crate::base::cached_file::{CachedFile, PAGE};
use crate::base::error::Result;
use crate::base::progress::abandon;
use crate::base::table::{self, Table};

pub struct Packed {
    pub format: BandFormat,
    bytes: Table<u8>,
    bands: Vec<Band>,
    /// The texels of the bands that have been read. Each band starts a page, so that none is cached before it is written.
    unpacked: OnceLock<CachedFile>,
}

struct Band {
    place: Range<usize>,
    is_unpacked: OnceLock<()>,
}

impl Packed {
    /// `places` say where each band is among the `bytes`.
    pub(super) fn new(format: BandFormat, bytes: Table<u8>, places: Vec<Range<usize>>) -> Self {
        let bands = places.into_iter().map(|place| Band { place, is_unpacked: OnceLock::new() }).collect();
        Self { format, bytes, bands, unpacked: OnceLock::new() }
    }

    pub fn band_lengths(&self) -> impl Iterator<Item = usize> {
        self.bands.iter().map(|band| band.place.len())
    }

    pub fn bands(&self) -> impl Iterator<Item = Cow<'_, [u8]>> {
        self.bands.iter().map(|band| self.bytes.slice(band.place.clone()))
    }

    pub(super) fn read(&self, mut offset: usize, mut bytes: &mut [u8]) {
        let band_bytes = self.format.band_bytes();
        let stride = band_bytes.next_multiple_of(PAGE);
        let file = self.unpacked.get_or_init(|| {
            let file = table::temporary_file().and_then(|file| table::for_reading(file, stride * self.bands.len()));
            file.unwrap_or_else(|error| abandon(error))
        });
        while !bytes.is_empty() {
            let (number, within) = (offset / band_bytes, offset % band_bytes);
            self.bands[number]
                .is_unpacked
                .get_or_init(|| self.unpack(number, file, number * stride).unwrap_or_else(|error| abandon(error)));
            let (now, later) = bytes.split_at_mut(bytes.len().min(band_bytes - within));
            table::read(file, number * stride + within, now);
            (offset, bytes) = (offset + now.len(), later);
        }
    }

    fn unpack(&self, number: usize, file: &CachedFile, offset: usize) -> Result<()> {
        let rows = BAND_ROWS.min(self.format.size[1] - number * BAND_ROWS);
        let texels = self.format.unpack(&self.bytes.slice(self.bands[number].place.clone()), rows)?;
        table::write(file.file(), offset, &texels)
    }
}
