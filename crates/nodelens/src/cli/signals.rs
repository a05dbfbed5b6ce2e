//! Ends the program cleanly on Ctrl-C, a hang-up or a request to terminate.

const INTERRUPTED: i32 = 130;

/// Has those signals remove half-written files first. One that was ignored stays so, as `nohup`
/// and a shell's background jobs expect.
pub(super) fn stop_cleanly() {
    keeping_ignored(|| {
        // If another handler is in place, stopping is up to it.
        ctrlc::set_handler(|| {
            nodelens_graph_io::discard_unfinished();
            #[cfg(unix)]
            if super::low_memory::ran_out() {
                std::process::exit(super::FAILURE.into());
            }
            std::process::exit(INTERRUPTED);
        })
        .ok();
    });
}

#[cfg(unix)]
fn keeping_ignored(install: impl FnOnce()) {
    let mut signals = vec![libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
    signals.retain(|&signal| ignore(signal));
    install();
    signals.into_iter().for_each(|signal| _ = ignore(signal));
}

/// Ignores `signal`, and tells whether it was ignored before.
#[cfg(unix)]
#[allow(unsafe_code, reason = "neither std nor ctrlc can tell whether a signal is ignored")]
fn ignore(signal: libc::c_int) -> bool {
    // SAFETY: SIG_IGN installs no code, and the earlier handler is only compared, never called.
    unsafe { libc::signal(signal, libc::SIG_IGN) == libc::SIG_IGN }
}

#[cfg(not(unix))]
fn keeping_ignored(install: impl FnOnce()) {
    install();
}
