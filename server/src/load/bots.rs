//! The demo's users, who make small talk and answer whoever writes to them.

use std::net::SocketAddr;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use smol::future::{FutureExt, poll_fn};
use smol::{LocalExecutor, Timer};
use turms_proto::*;

use super::link::{Dialer, Link};

const LINES: [&str; 6] = ["Good morning!", "Lunch at noon?", "On my way.", "Sounds good 👍", "你好!", "See you there."];

pub async fn chat_for_demo(server: SocketAddr, bots: Range<i64>, password: &str, group: i64) -> Result<()> {
    let (dialer, url) = (Dialer::new(None)?, format!("tcp://{server}").parse()?);
    let (bots, executor) = (&bots, LocalExecutor::new());
    for id in bots.clone() {
        // One that is logged out, by an admin or by a visitor with its id, just leaves.
        executor.spawn(chat(Link::log_in(&dialer, &url, id, password).await?, id, bots, group)).detach();
    }
    executor.run(std::future::pending()).await
}

async fn chat(mut link: Link, me: i64, bots: &Range<i64>, group: i64) -> Result<()> {
    let (start, mut next) = (Instant::now(), Timer::after(Duration::ZERO));
    for request_id in 2.. {
        let heard = async { Some(poll_fn(|context| link.poll_next(context)).await) };
        let send = match heard.or(async { ((&mut next).await, None).1 }).await.transpose()? {
            Some(heard) => answer(heard, bots),
            None => {
                // In waves, so that the charts have something to show.
                let pause = 0.6 + 0.45 * (start.elapsed().as_secs_f64() / 4.0).sin();
                next.set_after(Duration::from_secs_f64(pause * (0.5 + fastrand::f64())));
                let recipient_id = Some(fastrand::i64(bots.clone()));
                let (recipient_id, text) =
                    (recipient_id.filter(|id| *id != me), fastrand::choice(LINES).map(Into::into));
                Some(CreateMessageRequest {
                    recipient_id,
                    group_id: recipient_id.is_none().then_some(group),
                    text,
                    ..Default::default()
                })
            }
        };
        send.into_iter()
            .for_each(|it| link.send(&TurmsRequest::new(request_id, RequestKind::CreateMessage(it)).to_bytes()));
    }
    Ok(())
}

fn answer(heard: TurmsNotification, bots: &Range<i64>) -> Option<CreateMessageRequest> {
    let RequestKind::CreateMessage(message) = heard.relayed_request?.kind? else { return None };
    let sender = heard.requester_id.filter(|id| !bots.contains(id) && message.group_id.is_none())?;
    let text = format!("You wrote: {}", String::from_iter(message.text?.chars().take(100)));
    Some(CreateMessageRequest { recipient_id: Some(sender), text: Some(text.into()), ..Default::default() })
}
