//! What the log says about panics.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// Logs each place's first panic, its tenth, its hundredth and so on, so that one on every frame
/// neither floods the log nor hides another.
pub(super) fn send_to_log() {
    let counts = Mutex::new(BTreeMap::<String, u32>::new());
    std::panic::set_hook(Box::new(move |panic| {
        if is_closed_pipe(panic.payload()) {
            return log::info!("the game closed the connection");
        }
        let place = panic.location().map(ToString::to_string);
        let mut counts = counts.lock().unwrap_or_else(PoisonError::into_inner);
        let count = counts.entry(place.unwrap_or_default()).or_default();
        *count += 1;
        if crate::bot::is_worth_logging(*count) {
            log::error!("{}", panic.to_string().replace('\n', " "));
        }
    }));
}

/// A panic is how rsbwapi reports that the game has gone.
pub(super) fn is_closed_pipe(payload: &(dyn Any + Send)) -> bool {
    let message = payload.downcast_ref::<String>();
    message.is_some_and(|message| message.starts_with("Pipe closed"))
}
