// Instantiates a function with every kind of type and constant that stable Rust can put in a symbol.
#![allow(non_snake_case, uncommon_codepoints, mixed_script_confusables)]
use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

pub struct Größe<T>(T);
pub struct Constants<const N: usize, const I: i64, const B: bool, const C: char>;

pub trait Shape<'a, T> {
    type Side;
    fn provided(&self) {}
}

impl<'a, T> Shape<'a, T> for Größe<T> {
    type Side = T;
}

impl<T> Größe<T> {
    fn 大きさ_of(&self) -> impl Fn() -> usize {
        let outer = || || std::mem::size_of::<T>();
        outer()
    }
}

fn with<T: ?Sized>() {}

pub fn all() -> String {
    with::<(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize)>();
    with::<(f32, f64, bool, char, (), (u8,), &str)>();
    with::<([u8; 300], &[u16], &mut [&u8], *const u8, *mut *const ())>();
    with::<(fn(), fn(u8, u16) -> u32, fn() -> !)>();
    with::<(unsafe extern "C" fn(u8, ...), extern "system" fn())>();
    with::<for<'a, 'b> fn(&'a u8, &'b mut u8, for<'c> fn(&'c u8, &'a u8)) -> &'b u8>();
    with::<dyn Debug + Send + Sync>();
    with::<(&dyn Iterator<Item = u8>, &dyn for<'a> Shape<'a, u8, Side = &'a u8>)>();
    with::<for<'a> fn(&'a (dyn Fn(u8) -> u8 + 'a))>();
    with::<(Constants<0, -7, true, 'x'>, Constants<70000, 9, false, '\n'>)>();
    let value = Größe(1u8);
    value.provided();
    let boxed: Box<dyn FnOnce() -> usize> = Box::new(value.大きさ_of());
    let map: HashMap<String, Vec<usize>> = HashMap::from([(String::new(), vec![boxed()])]);
    format!("{:?}", map.into_iter().collect::<BTreeMap<_, _>>())
}
