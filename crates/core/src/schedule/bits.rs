//! Small sets of numbers, held as bit masks.

/// The members of a mask, lowest first.
pub(crate) fn members(mask: impl Into<u64>) -> impl Iterator<Item = u32> + Clone {
    let mut rest = mask.into();
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then(|| rest.trailing_zeros())?;
        rest &= rest - 1;
        Some(lowest)
    })
}

/// The mask of `first..=last`, both below 64.
pub(crate) const fn range(first: u32, last: u32) -> u64 {
    (u64::MAX << first) & (u64::MAX >> (63 - last))
}

/// The mask of `first..=last` on a dial of `size` positions, going round if `last` is lower.
pub(crate) const fn cyclic_range(first: u32, last: u32, size: u32) -> u64 {
    if first <= last { range(first, last) } else { range(first, size - 1) | range(0, last) }
}

/// The stretches of consecutive members, as (first, last).
pub(crate) fn stretches(mask: impl Into<u64>) -> impl Iterator<Item = (u32, u32)> + Clone {
    let mask = mask.into();
    members(mask & !(mask << 1)).zip(members(mask & !(mask >> 1)))
}

/// (first, last, step), if there are two or more members and they are evenly spaced.
pub(crate) fn progression(mask: impl Into<u64>) -> Option<(u32, u32, u32)> {
    let mut rest = members(mask);
    let (first, second) = (rest.next()?, rest.next()?);
    let step = second - first;
    let last = rest.try_fold(second, |last, next| (next - last == step).then_some(next))?;
    Some((first, last, step))
}
