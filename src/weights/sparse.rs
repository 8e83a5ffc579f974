//! A symmetric positive definite system, factorised once and solved many times.

use crate::error::{Error, Result};

/// Columns and their values, by rising column.
pub type Row = Vec<(usize, f64)>;

/// L D Lᵀ of the matrix in an order that keeps L sparse.
pub struct Factors {
    order: Vec<usize>,
    starts: Vec<u32>,
    indices: Vec<u32>,
    values: Vec<f64>,
    inverse_diagonal: Vec<f64>,
}

fn compressed(rows: impl Iterator<Item = Row>) -> (Vec<u32>, Vec<u32>, Vec<f64>) {
    let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in rows {
        indices.extend(row.iter().map(|&(column, _)| column as u32));
        values.extend(row.iter().map(|&(_, value)| value));
        starts.push(indices.len() as u32);
    }
    (starts, indices, values)
}

impl Factors {
    pub fn new(rows: &[Row]) -> Result<Self> {
        let remedy = "clean or reduce the mesh, or use --transfer-method closest";
        let (count, unsolvable) = (rows.len(), || Error::input("the weights cannot be inpainted on this mesh", remedy));
        let (starts, indices, _) = compressed(rows.iter().cloned());
        let [starts, indices] =
            [starts, indices].map(|list| Vec::from_iter(list.into_iter().map(|index| index as usize)));
        let (order, place, _) =
            amd::order(count, &starts, &indices, &amd::Control::default()).map_err(|_| unsolvable())?;
        let upper = |&row: &usize| {
            rows[row]
                .iter()
                .map(|&(column, value)| (place[column], value))
                .filter(|&(column, _)| column <= place[row])
                .collect()
        };
        let (a_starts, a_indices, a_values) = compressed(order.iter().map(upper));

        let (mut work, mut lengths, mut tree) = (vec![0; 3 * count], vec![0; count], vec![None; count]);
        let size = ldl::etree(count as u32, &a_starts, &a_indices, &mut work, &mut lengths, &mut tree)
            .map_err(|_| unsolvable())? as usize;
        let too_large = |()| Error::limit(format!("there is no memory to inpaint {count} vertices"), remedy);
        let (indices, values) =
            (bytemuck::try_zeroed_vec(size).map_err(too_large)?, bytemuck::try_zeroed_vec(size).map_err(too_large)?);
        let mut own = Self { order, starts: vec![0; count + 1], indices, values, inverse_diagonal: vec![0.0; count] };
        let (mut diagonal, mut marks, mut sums) =
            (vec![0.0; count], vec![ldl::Marker::Unused; count], vec![0.0; count]);
        let Self { starts, indices, values, inverse_diagonal, .. } = &mut own;
        ldl::factor(
            count as u32,
            &a_starts,
            &a_indices,
            &a_values,
            starts,
            indices,
            values,
            &mut diagonal,
            inverse_diagonal,
            &lengths,
            &tree,
            &mut marks,
            &mut work,
            &mut sums,
        )
        .map_err(|_| unsolvable())?;
        Ok(own)
    }

    pub fn solve(&self, sums: &[f64]) -> Vec<f64> {
        let (mut ordered, mut solution) =
            (Vec::from_iter(self.order.iter().map(|&row| sums[row])), vec![0.0; sums.len()]);
        ldl::solve(sums.len() as u32, &self.starts, &self.indices, &self.values, &self.inverse_diagonal, &mut ordered);
        self.order.iter().zip(ordered).for_each(|(&row, value)| solution[row] = value);
        solution
    }
}
