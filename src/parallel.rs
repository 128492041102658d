//! Work for the other cores, beside a thread that holds something which cannot leave it.

/// Counts this thread as one of the pool's, so that it has a core to itself in [`beside`], and
/// helps the others once its own work is done. A pool that has already started stays as it is.
pub fn join_the_pool() {
    let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
}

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
