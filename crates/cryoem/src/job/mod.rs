//! What a long job keeps on disk. The job itself is driven from `pick.m`.

pub mod checkpoint;
pub mod folders;
