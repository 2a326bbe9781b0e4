#![no_std]

#[inline(never)]
pub fn mix(a: u32, b: u32) -> u32 {
    a ^ b
}
