//! PC2 and MDD: a header, then every point of every sample.

use std::path::Path;

use glam::Vec3;

use super::Channel;
use crate::animation::Sampling;
use crate::base::cached_file::CachedFile;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::source::open_cached;

pub fn pc2(path: &Path) -> Result<Channel> {
    let file = open_cached(path)?;
    if file.read_vec::<u8>(0, 11)? != b"POINTCACHE2" {
        return Err(Error::input("this is not a PC2 cache", "export it again"));
    }
    let header: Vec<u32> = file.read_vec(16, 16)?;
    let (start, step) = (f64::from(f32::from_bits(header[1])), f64::from(f32::from_bits(header[2])));
    if !(start.abs() < 1e7 && (1e-3..1e3).contains(&step)) {
        return Err(Error::damaged(format!("it starts on frame {start}, with {step} frames a sample")));
    }
    let sampling = Sampling { times: [start].into(), period: Some(step), count: header[3] as usize, in_seconds: false };
    channel(file, 32, header[0], sampling, u32::from_le)
}

pub fn mdd(path: &Path) -> Result<Channel> {
    let file = open_cached(path)?;
    let words = |offset, count: u32| {
        Ok::<_, Error>(file.read_vec::<u32>(offset, 4 * u64::from(count))?.into_iter().map(u32::from_be))
    };
    let header: Vec<u32> = words(0, 2)?.collect();
    let times: Vec<f64> = words(8, header[0])?.map(|bits| f32::from_bits(bits).into()).collect();
    let count = times.len();
    // Some exporters leave the times at zero.
    let sampling = match count > 1 && times.windows(2).all(|pair| pair[0] < pair[1] && pair[1] - pair[0] < 1e6) {
        true => Sampling { times: times.into(), period: None, count, in_seconds: true },
        false => Sampling { times: [0.0].into(), period: Some(1.0), count, in_seconds: false },
    };
    channel(file, 8 + 4 * count as u64, header[1], sampling, u32::from_be)
}

fn channel(file: CachedFile, start: u64, points: u32, sampling: Sampling, order: fn(u32) -> u32) -> Result<Channel> {
    let size = 12 * u64::from(points);
    if size == 0 || sampling.count == 0 {
        return Err(Error::unfinished(
            "the cache has no points or no frames",
            "export it again, or wait for the export",
        ));
    }
    file.check_range(start, size.saturating_mul(sampling.count as u64))?;
    limits::check_points(points as usize)?;
    let read = move |sample: usize| {
        let words: Vec<[u32; 3]> = file.read_vec(start + size * sample as u64, size)?;
        Ok(words.into_iter().map(|point| Vec3::from(point.map(order).map(f32::from_bits))).collect())
    };
    Ok(Channel { name: "points".to_owned(), sampling, read: Box::new(read) })
}
