//! A worker's messages on their way to the disk. One commit is in flight while the next one gathers, so they are
//! stored and answered in the order in which they were read, and none needs a task.

use std::collections::VecDeque;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use turms_proto::{Code, RequestKind, Value, ValueKind};

use super::dispatch::Asker;
use super::stalls::Stalls;
use crate::model::Draft;
use crate::service::{Caller, Refusal, Relay, Service, client_key};
use crate::store::{Batch, Receipt};

/// What routing spends on each recipient.
const RECIPIENT_BYTES: usize = 16;

pub(super) struct Send {
    pub asker: Asker,
    pub caller: Caller,
    /// A keyed send that is refused waits its turn too, since an earlier one may be using its key.
    pub checked: Result<Relay, (Bytes, Refusal)>,
}

impl Send {
    #[inline]
    pub(super) fn client_key(&self) -> Option<&Bytes> {
        self.checked.as_ref().map_or_else(|(key, _)| Some(key), |relay| client_key(&relay.request))
    }
}

type Commit<'a> = Pin<Box<dyn Future<Output = Vec<Receipt>> + 'a>>;

pub(super) struct Sends<'a> {
    pub stalls: Stalls,
    service: &'a Service,
    waker: Waker,
    /// Oldest first: those with receipts, those in flight, and then one for each of `batches`.
    queue: VecDeque<Send>,
    receipts: std::vec::IntoIter<Receipt>,
    in_flight: Option<Commit<'a>>,
    batches: Vec<Batch>,
    /// Of `batches`, as is whether one of them is a refusal.
    weight: usize,
    has_refusal: bool,
    /// With this much gathered, the worker reads no more until the commit in flight is done.
    max_weight: usize,
}

impl<'a> Sends<'a> {
    pub(super) fn new(service: &'a Service, waker: Waker, max_weight: usize) -> Self {
        let (stalls, queue, receipts, batches, has_refusal) = Default::default();
        Self { stalls, service, waker, queue, receipts, in_flight: None, batches, weight: 0, has_refusal, max_weight }
    }

    #[inline]
    pub(super) fn push(&mut self, asker: Asker, caller: Caller, draft: Draft, relay: Relay) {
        self.weight += weight(&relay);
        self.batches.push(Batch::Message(draft));
        self.queue.push_back(Send { asker, caller, checked: Ok(relay) });
    }

    pub(super) fn push_refused(&mut self, asker: Asker, caller: Caller, key: Bytes, refusal: Refusal) {
        (self.weight, self.has_refusal) = (self.weight + size_of::<(Send, Batch)>(), true);
        // A server that is unavailable does not take on the lookup either.
        let is_unavailable = refusal.code == Code::SERVER_UNAVAILABLE;
        self.batches.push(if is_unavailable { Batch::Nothing } else { Batch::KeyProbe(caller.user, key.clone()) });
        self.queue.push_back(Send { asker, caller, checked: Err((key, refusal)) });
    }

    /// Refuses the gathered sends that are behind a 1201. All earlier ones have their outcome by now.
    fn hold_back(&mut self) {
        let mut stalls = self.stalls.clone();
        for (send, batch) in self.queue.iter_mut().zip(&mut self.batches) {
            let Some(key) = send.client_key().cloned() else { continue };
            if stalls.bars(send.asker.key, &key) {
                let refusal = Refusal::new(Code::SERVER_UNAVAILABLE, "an earlier send was refused; repeat that first");
                (send.checked, *batch) = (Err((key.clone(), refusal)), Batch::Nothing);
            }
            stalls.note(send.asker.key, &key, matches!(batch, Batch::Nothing));
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.weight >= self.max_weight
    }

    pub(super) fn count(&self) -> usize {
        self.queue.len()
    }

    pub(super) fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    /// Starts the next commit, once the last one is dealt with.
    pub(super) fn submit(&mut self) {
        if self.batches.is_empty() || self.batches.len() < self.queue.len() {
            return;
        }
        if std::mem::take(&mut self.has_refusal) || !self.stalls.is_empty() {
            self.hold_back();
        }
        let next = Vec::with_capacity(self.batches.len());
        self.in_flight = Some(Box::pin(self.service.store.commit_all(std::mem::replace(&mut self.batches, next))));
        self.weight = 0;
        if self.poll() {
            self.waker.wake_by_ref();
        }
    }

    /// Whether the commit in flight has just ended.
    pub(super) fn poll(&mut self) -> bool {
        let polled = self.in_flight.as_mut().map(|commit| commit.as_mut().poll(&mut Context::from_waker(&self.waker)));
        let Some(Poll::Ready(receipts)) = polled else { return false };
        (self.in_flight, self.receipts) = (None, receipts.into_iter());
        true
    }

    pub(super) fn has_stored(&self) -> bool {
        self.receipts.len() > 0
    }

    #[inline]
    pub(super) fn next_stored(&mut self) -> Option<(Receipt, Send)> {
        Some((self.receipts.next()?, self.queue.pop_front()?))
    }

    /// Gives back what a burst has left allocated.
    pub(super) fn trim(&mut self) {
        if self.is_idle() {
            (self.queue, self.receipts, self.batches) = Default::default();
        }
    }
}

/// The memory that a send holds until it is relayed. Decoded, a small request of many empty items is large.
#[inline]
fn weight(relay: &Relay) -> usize {
    let content = match &relay.request.kind {
        Some(RequestKind::CreateMessage(message)) => {
            let records: usize = message.records.iter().map(|record| 2 * size_of::<Bytes>() + record.len()).sum();
            message.text.as_ref().map_or(0, |text| text.len()) + records + weight_of_values(&message.custom_attributes)
        }
        _ => 0,
    };
    let recipients = relay.recipients.estimate() * RECIPIENT_BYTES;
    size_of::<(Send, Batch)>() + content + weight_of_values(&relay.request.custom_attributes) + recipients
}

fn weight_of_values(values: &[Value]) -> usize {
    let content = |value: &Value| match &value.kind {
        Some(ValueKind::BytesValue(bytes)) => bytes.len(),
        Some(ValueKind::StringValue(text)) => text.len(),
        _ => 0,
    };
    values.iter().map(|value| size_of::<Value>() + content(value) + weight_of_values(&value.list_value)).sum()
}
