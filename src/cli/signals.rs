//! What a signal does to a command that writes files.

/// Makes Ctrl-C and SIGTERM remove half-written files. Call it before writing any.
///
/// SIGHUP is left as it is, or `nohup` would not protect a long build.
#[cfg(unix)]
pub fn clean_up_on_interrupt() -> anyhow::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    std::thread::spawn(move || {
        // With SIGXFSZ caught, a write past `ulimit -f` fails as one to a full disk does.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            pivot::discard_unfinished_files();
            // A shell stops its script only if the command died of the signal.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

/// Makes Ctrl-C remove half-written files. Call it before writing any.
#[cfg(windows)]
pub fn clean_up_on_interrupt() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        pivot::discard_unfinished_files();
        std::process::exit(130);
    })?)
}
