//! What runs on a schedule, on the `turms-health` thread. A job that waits holds up no other.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::{Timestamp, ZonedDateTime};
use smol::{LocalExecutor, Timer};

use crate::config::Cron;
use crate::health::{Fault, Judge, Load, Probe};
use crate::model::{FRIEND_REQUEST, INVITATION, JOIN_REQUEST};
use crate::runtime::{self, Budget, Threads};
use crate::service::{self, Service};
use crate::transport::tls::Identity;

const SECOND: Duration = Duration::from_secs(1);
/// With less left, a flood could use it all up between two ordinary checks.
const SCARCE_MEMORY_BYTES: u64 = 512 << 20;
const SCARCE_MEMORY_INTERVAL: Duration = Duration::from_millis(100);
const TIDY_INTERVAL: Duration = Duration::from_secs(5);

pub(super) fn start(
    service: Arc<Service>,
    probe: Probe,
    budget: Budget,
    identities: Vec<Arc<Identity>>,
) -> io::Result<Threads> {
    let mut thread = Threads::default();
    thread.spawn_async("turms-health".into(), async move || {
        let settings = service.settings().clone();
        let hourly = Cron::hourly();
        let (service, jobs) = (&*service, LocalExecutor::new());
        jobs.spawn(every(SECOND, async || drop(service.save_blocks().await))).detach();
        jobs.spawn(every(60 * SECOND, async || service.sweep_limits())).detach();
        jobs.spawn(every(2 * SECOND, async || identities.iter().for_each(|identity| reload(identity)))).detach();
        let sweep = async || {
            if service.runs_jobs() {
                service.sweep().await
            }
        };
        jobs.spawn(async move { (sweep().await, every(60 * SECOND, sweep).await) }).detach();
        let (users, groups) = (&settings.user, &settings.group);
        jobs.spawn(at(service, &users.friend_request.cleanup_cron, || {
            service.delete_expired_petitions::<FRIEND_REQUEST>()
        }))
        .detach();
        jobs.spawn(at(service, &groups.invitation.cleanup_cron, || service.delete_expired_petitions::<INVITATION>()))
            .detach();
        jobs.spawn(at(service, &groups.join_request.cleanup_cron, || {
            service.delete_expired_petitions::<JOIN_REQUEST>()
        }))
        .detach();
        jobs.spawn(at(service, &settings.message.expired_messages_cleanup_cron, || service.erase_old_messages()))
            .detach();
        jobs.spawn(at(service, &hourly, || service.delete_expired_files())).detach();
        jobs.spawn(tidy(service)).detach();
        jobs.spawn(log_online_users(service)).detach();
        jobs.spawn(end_a_stuck_shutdown(service)).detach();
        jobs.run(check_health(service, &probe, budget)).await;
    })?;
    Ok(thread)
}

async fn every(interval: Duration, mut job: impl AsyncFnMut()) {
    loop {
        Timer::after(interval).await;
        job().await;
    }
}

/// On the leader, in the host's time zone. It looks at the clock each minute at least, since that may be set.
async fn at<F: Future<Output = service::Result>>(service: &Service, cron: &Cron, job: impl Fn() -> F) {
    while let Ok(due) = cron.schedule.find_next_occurrence(&ZonedDateTime::now(), false) {
        while let Ok(wait) = Duration::try_from(Timestamp::now().duration_until(due.timestamp())) {
            Timer::after(wait.min(60 * SECOND)).await;
        }
        if service.runs_jobs()
            && let Err(error) = job().await
        {
            tracing::warn!("a scheduled clean-up has failed: {error}");
        }
    }
}

async fn check_health(service: &Service, probe: &Probe, budget: Budget) {
    let settings = service.settings().clone();
    let (mut judge, workers) = (Judge::new(&settings.health_check, budget), &service.workers);
    let (mut last_check, mut last_cpu_time) = (None, probe.cpu_time());
    loop {
        let (memory, now) = (probe.memory(), Instant::now());
        judge.on_memory(&service.health, memory, now);
        let elapsed = last_check.map_or(judge.interval(), |last| now - last);
        if elapsed >= judge.interval() {
            let cpu_time = probe.cpu_time();
            let cores = probe.cores.min(budget.workers as f64);
            let share = cpu_time.saturating_sub(last_cpu_time).as_secs_f64() / elapsed.as_secs_f64() / cores;
            let (lent, ceiling) = (workers.sum(|it| &it.pool_lent_bytes), workers.sum(|it| &it.pool_ceiling_bytes));
            let load = Load {
                cpu_percentage: ((100.0 * share) as usize).min(100),
                wait: Duration::from_millis(workers.meters.iter().map(|it| it.wait_millis.get()).max().unwrap_or(0)),
                buffers_lent_percentage: (100 * lent / ceiling.max(1)) as usize,
                free_disk_bytes: runtime::disk_bytes(&settings.data_dir).map_or(u64::MAX, |disk| disk.free),
            };
            judge.on_load(&service.health, load);
            (last_check, last_cpu_time) = (Some(now), cpu_time);
        }
        let left = memory.available_bytes.min(budget.limit_bytes.saturating_sub(memory.resident_bytes));
        Timer::after(if left < SCARCE_MEMORY_BYTES { SCARCE_MEMORY_INTERVAL } else { SECOND }).await;
    }
}

/// Gives memory back when it is short, and once the load has fallen to a tenth of its peak.
async fn tidy(service: &Service) {
    let (mut answered, mut peak, mut ticks) = (0, 0, 0);
    every(SECOND, async || {
        ticks += 1;
        let mut is_due = service.health.has(Fault::Memory);
        if ticks % TIDY_INTERVAL.as_secs() == 0 {
            let recent = service.workers.sum(|it| &it.successes) - answered;
            answered += recent;
            is_due |= recent <= peak / 10;
            peak = if is_due { recent } else { peak.max(recent) };
        }
        if is_due {
            service.tidy().await;
            // For the checkpoint that this may have started.
            Timer::after(SECOND).await;
            runtime::release_memory();
        }
    })
    .await;
}

fn reload(identity: &Identity) {
    match identity.reload() {
        Ok(false) => {}
        Ok(true) => tracing::info!("a new TLS certificate is in use"),
        Err(error) => tracing::warn!("keeping the old TLS certificate: {error}"),
    }
}

async fn log_online_users(service: &Service) {
    let mut logged = 0;
    every(60 * SECOND, async || {
        let online = service.presence.crowd().len_here();
        if service.settings().log_online_users_number && std::mem::replace(&mut logged, online) != online {
            tracing::info!("{online} users are online");
        }
    })
    .await;
}

async fn end_a_stuck_shutdown(service: &Service) {
    while !service.health.has(Fault::Stopping) {
        Timer::after(SECOND).await;
    }
    Timer::after(Duration::from_millis(service.settings().shutdown_timeout_millis.into())).await;
    // All that was answered is on disk.
    std::process::exit(1);
}
