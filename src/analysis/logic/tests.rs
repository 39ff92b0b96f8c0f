use super::*;
use crate::analysis::Undecided;

const LEVELS: Level = 4;

/// The set whose members are the set bits of `table`.
fn from_table(logic: &Logic, table: u16) -> Set {
    let number = Number((0..LEVELS).collect());
    let rows = (0..16).filter(|row| table >> row & 1 == 1);
    logic.any(rows.map(|row| Ok(number.exactly(logic, row)?.set()))).unwrap()
}

#[test]
fn operations_agree_with_truth_tables() -> Decided<()> {
    let logic = Logic::new(Budget::new(u64::MAX));
    let even = logic.cube([(0, false), (2, false)])?;
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (a, b) = (rng.u16(..) & rng.u16(..), rng.u16(..) & rng.u16(..));
        let set = |table| from_table(&logic, table);
        assert_eq!(logic.and(set(a), set(b))?, set(a & b));
        assert_eq!(logic.or(set(a), set(b))?, set(a | b));
        assert_eq!(logic.minus(set(a), set(b))?, set(a & !b));
        assert_eq!(logic.xor(set(a), set(b))?, set(a ^ b));
        assert_eq!(logic.meets(set(a), set(b))?, a & b != 0);

        // The rows that are related to a row of `a` which differs only in the even bits.
        let related = |relation: fn(u16, u16) -> bool| {
            let has = |row: u16| {
                (0..16)
                    .any(|old| a >> old & 1 == 1 && (old ^ row) & 0b1010 == 0 && relation(old, row))
            };
            set((0..16).filter(|&row| has(row)).map(|row| 1 << row).sum())
        };
        assert_eq!(logic.exists(set(a), even)?, related(|_, _| true));
        assert_eq!(logic.given(set(a), even)?, related(|old, _| old & 0b101 == 0));
        assert_eq!(logic.upward_closure(set(a), even)?, related(|old, row| old & !row == 0));
        assert_eq!(logic.downward_closure(set(a), even)?, related(|old, row| row & !old == 0));

        let changes = logic.cheapest_way_into(set(a), &|_| Bit { value: false, price: Some(1) })?;
        let fewest = (0..16_u16).filter(|row| a >> row & 1 == 1).map(u16::count_ones).min();
        assert_eq!(changes.map(|levels| levels.len() as u32), fewest);
    }
    Ok(())
}

#[test]
fn a_shift_saturates() -> Decided<()> {
    let logic = Logic::new(Budget::new(u64::MAX));
    let (now, next) = (Number(vec![6, 4, 2, 0]), Number(vec![7, 5, 3, 1]));
    for shift in [-20, -3, 0, 1, 5, 20].map(|add| Shift { add, least: 2, most: 11 }) {
        let relation = now.shifted_to(&logic, &next, shift)?;
        for value in 0..16 {
            let expected = next.exactly(&logic, shift.apply(value) as u64)?.set();
            assert_eq!(logic.given(relation, now.exactly(&logic, value as u64)?)?, expected);
        }
    }
    Ok(())
}

#[test]
fn a_runaway_operation_fails_within_the_budget() {
    // Pairs that lie far apart in the order make a diagram of 2^40 nodes.
    let logic = Logic::new(Budget::new(10_000));
    let pairs = (0..40).map(|level| logic.and(logic.bit(level)?, logic.bit(level + 40)?));
    assert_eq!(logic.any(pairs), Err(Undecided::OutOfBudget));
}

#[test]
fn a_set_before_a_sum_holds_where_the_sum_lands_in_it() {
    let logic = Logic::new(Budget::new(u64::MAX));
    let number = Number(vec![4, 3, 2, 1]);
    let rng = &mut fastrand::Rng::with_seed(7);
    for _ in 0..200 {
        let shift = Shift { add: rng.i64(-20..=20), least: rng.i64(0..=5), most: rng.i64(5..=15) };
        // One bit above the number, and one below it.
        let case = |(value, above, below): (u64, bool, bool)| {
            logic.cube(number.bits_of(value).chain([(0, above), (5, below)])).unwrap().set()
        };
        let cases: Vec<_> = (0..64).map(|it| (it / 4, it & 1 == 1, it & 2 == 2)).collect();
        let set = logic.any(cases.iter().filter(|_| rng.bool()).map(|&it| Ok(case(it)))).unwrap();
        let before = number.before(&logic, shift, set).unwrap();
        for &(value, above, below) in &cases {
            let after = case((shift.apply(value as i64) as u64, above, below));
            assert_eq!(
                logic.meets(before, case((value, above, below))),
                logic.meets(set, after),
                "{shift:?}"
            );
        }
    }
}
