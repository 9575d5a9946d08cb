use std::time::Duration;

/// `None` if the time is up first. The work is then dropped.
pub async fn within<T>(patience: Duration, work: impl Future<Output = T>) -> Option<T> {
    let late = async {
        smol::Timer::after(patience).await;
        None
    };
    smol::future::or(async { Some(work.await) }, late).await
}
