//! Work for the other cores, beside a thread that holds something which cannot leave it.

/// Runs `elsewhere` on the pool and `here` on this thread, and waits for both.
pub fn beside<A: Send, B>(
    elsewhere: impl FnOnce() -> A + Send,
    here: impl FnOnce() -> B,
) -> (A, B) {
    let mut result = None;
    let done = rayon::in_place_scope(|scope| {
        scope.spawn(|_| result = Some(elsewhere()));
        here()
    });
    (result.expect("the scope has waited for it"), done)
}

/// For a value that is made of many small allocations.
pub fn drop_aside(value: impl Send + 'static) {
    rayon::spawn(move || drop(value));
}
