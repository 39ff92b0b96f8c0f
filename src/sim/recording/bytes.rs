//! Searching and comparing the few bytes of a cell, for which a call to `memchr` or `memcmp`
//! costs more than the work.

/// The place of the first of two bytes, looking at eight at a time.
#[inline(always)]
pub fn find_either(text: &str, first: u8, second: u8) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // Sets the top bit of the lowest byte of `word` that is `byte`, and of none below it.
    let matches = |word: u64, byte: u8| {
        let differences = word ^ (ONES * u64::from(byte));
        differences.wrapping_sub(ONES) & !differences & (ONES << 7)
    };
    let mut rest = text.as_bytes();
    while let Some((word, after)) = rest.split_first_chunk() {
        let word = u64::from_le_bytes(*word);
        match matches(word, first) | matches(word, second) {
            0 => rest = after,
            found => return Some(text.len() - rest.len() + found.trailing_zeros() as usize / 8),
        }
    }
    let place = rest.iter().position(|&byte| byte == first || byte == second)?;
    Some(text.len() - rest.len() + place)
}

/// `a == b`. A short text is covered by its first and last few bytes, which may overlap.
#[inline(always)]
pub fn same(a: &[u8], b: &[u8]) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    a.len() == b.len()
        && match a.len() {
            8..=16 => same_ends::<8>(a, b),
            4..8 => same_ends::<4>(a, b),
            2..4 => same_ends::<2>(a, b),
            _ => a == b,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_ways_agree_with_the_plain_ones() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let letters = ['a', 'a', 'a', 'é', '¬', '-', '#', '\0', ',', '"'];
            let text: String = (0..rng.usize(1..20)).filter_map(|_| rng.choice(letters)).collect();
            assert_eq!(find_either(&text, b',', b'"'), text.find([',', '"']), "{text:?}");
            let mut other = text.clone().into_bytes();
            other[rng.usize(..text.len())] = b'a';
            assert_eq!(same(text.as_bytes(), &other), text.as_bytes() == other, "{text:?}");
        }
    }
}
