//! Sorting for lists that a schedule's length keeps short.

pub(crate) trait Few<T> {
    /// Stable. Each use of the standard sort adds 5 KB to the page.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Few<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        for next in 1..self.len() {
            let own = key(&self[next]);
            let place = self[..next].partition_point(|earlier| key(earlier) <= own);
            (place..next).rev().for_each(|at| self.swap(at, at + 1));
        }
    }
}
