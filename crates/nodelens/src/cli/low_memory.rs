//! Turns a failed allocation into a refusal.
//!
//! Large tables are checked against the memory before they are made, but no estimate covers every
//! small one. Under `ulimit -v`, one of those would else abort the program and leave its
//! temporary files behind.

#![allow(unsafe_code, reason = "stable Rust has no other hook for a failed allocation")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use super::FAILURE;

static RAN_OUT: AtomicBool = AtomicBool::new(false);

/// The system's allocator, except that it ends the program with an error when memory runs out.
#[derive(Debug)]
pub struct RefusingAllocator;

// SAFETY: every call goes to the system's allocator unchanged, and none unwinds.
unsafe impl GlobalAlloc for RefusingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's duties are the same.
        or_refuse(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        or_refuse(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        or_refuse(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn or_refuse(block: *mut u8) -> *mut u8 {
    if block.is_null() { refuse() } else { block }
}

/// This thread may hold any lock, so the signal handler's thread removes the unfinished files.
#[cold]
fn refuse() -> ! {
    const MESSAGE: &str = "error: this takes more than the limit of the memory that this process \
        may use; raise the limit, or ask for fewer --threads or a smaller --dim\n";
    if !RAN_OUT.swap(true, SeqCst) {
        // SAFETY: the pointer and the length are those of a constant.
        unsafe { libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len()) };
        // SAFETY: it only sends a signal.
        unsafe { libc::raise(libc::SIGTERM) };
    }
    std::thread::sleep(Duration::from_secs(2));
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(FAILURE.into()) }
}

/// Whether an allocation has failed.
pub(super) fn ran_out() -> bool {
    RAN_OUT.load(SeqCst)
}

/// glibc reserves 64 MB of addresses for each thread, which `ulimit -v` counts as if they were
/// used. Under such a limit, all threads share one heap.
pub(super) fn spare_addresses() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if nodelens_graph_core::limits::address_limit().is_some() {
        // SAFETY: it changes a setting of the allocator, before the program starts any thread.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}
