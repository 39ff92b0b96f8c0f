//! What Ctrl-C does, and the other signals that end a process.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::SIGINT;

use crate::sim::Observer;

static IS_CTRL_C_CAUGHT: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C has been pressed. As an observer, it stops a run of ticks.
#[derive(Default)]
pub struct CtrlC(Arc<AtomicBool>);

impl CtrlC {
    /// From now on Ctrl-C is noted here, and does not end the process.
    pub fn catch(&self) {
        let is_caught = signal_hook::flag::register(SIGINT, self.0.clone()).is_ok();
        IS_CTRL_C_CAUGHT.store(is_caught, Ordering::Relaxed);
    }

    pub fn is_pressed(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

impl Observer for CtrlC {
    fn is_interrupted(&self) -> bool {
        self.is_pressed()
    }
}

/// From now on a signal that ends the process removes its half-written files first. This takes a
/// thread, so it is put off until there is something to write.
pub fn guard_writes() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(system::start_watching);
}

#[cfg(windows)]
mod system {
    use std::time::Duration;

    use signal_hook::low_level::emulate_default_handler;

    use super::*;
    use crate::files;

    /// Windows has no way to wait for a signal, so the thread looks at a flag.
    pub fn start_watching() {
        let ctrl_c = CtrlC::default();
        let flag = ctrl_c.0.clone();
        let watch = move || loop {
            std::thread::sleep(Duration::from_millis(20));
            if ctrl_c.is_pressed() && !IS_CTRL_C_CAUGHT.load(Ordering::Relaxed) {
                files::abandon_writes(|| _ = emulate_default_handler(SIGINT));
            }
        };
        if std::thread::Builder::new().spawn(watch).is_ok() {
            _ = signal_hook::flag::register(SIGINT, flag);
        }
    }
}

#[cfg(unix)]
mod system {
    use std::sync::mpsc;

    use signal_hook::consts::{SIGHUP, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    use super::*;
    use crate::files;

    pub fn start_watching() {
        let (ready, is_ready) = mpsc::channel::<()>();
        // The thread takes over the signals itself, so that they are left alone if it cannot start.
        _ = std::thread::Builder::new().spawn(move || {
            let signals = Signals::new(ending_signals());
            drop(ready);
            let Ok(mut signals) = signals else { return };
            for signal in signals.forever() {
                if signal != SIGINT || !IS_CTRL_C_CAUGHT.load(Ordering::Relaxed) {
                    files::abandon_writes(|| _ = emulate_default_handler(signal));
                }
            }
        });
        _ = is_ready.recv();
    }

    /// A signal that was being ignored, as under `nohup`, has to stay so.
    fn ending_signals() -> Vec<i32> {
        let Some(ignored) = ignored_signals() else { return vec![SIGINT, SIGTERM] };
        let is_heeded = |signal: &i32| ignored & (1 << (signal - 1)) == 0;
        [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_heeded).collect()
    }

    /// A bit for each signal. Only Linux tells.
    fn ignored_signals() -> Option<u64> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let bits = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u64::from_str_radix(bits.trim(), 16).ok()
    }
}
