//! A worker's messages on their way to the disk. One commit is in flight while the next one gathers, so they are
//! stored and answered in the order in which they were read, and none needs a task.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use turms_proto::{RequestKind, Value, ValueKind};

use super::dispatch::Asker;
use crate::model::Draft;
use crate::service::{Caller, Relay, Service};
use crate::store::{Batch, Receipt};

/// With this much gathered, the worker reads no more until the commit in flight is done.
const MAX_WEIGHT: usize = 8 << 20;
/// What routing spends on each recipient.
const RECIPIENT_BYTES: usize = 16;

pub(super) struct Send {
    pub asker: Asker,
    pub caller: Caller,
    pub relay: Relay,
}

type Commit<'a> = Pin<Box<dyn Future<Output = Vec<Receipt>> + 'a>>;

pub(super) struct Sends<'a> {
    service: &'a Service,
    waker: Waker,
    gathered: Vec<Send>,
    /// One for each of `gathered`.
    batches: Vec<Batch>,
    weight: usize,
    in_flight: Option<(Vec<Send>, Commit<'a>)>,
    /// The receipts of `in_flight`, once they have come.
    receipts: Option<Vec<Receipt>>,
}

impl<'a> Sends<'a> {
    pub(super) fn new(service: &'a Service, waker: Waker) -> Self {
        Self { service, waker, gathered: Vec::new(), batches: Vec::new(), weight: 0, in_flight: None, receipts: None }
    }

    #[inline]
    pub(super) fn push(&mut self, asker: Asker, caller: Caller, draft: Draft, relay: Relay) {
        self.weight += weight(&relay);
        self.batches.push(draft.into());
        self.gathered.push(Send { asker, caller, relay });
    }

    pub(super) fn is_full(&self) -> bool {
        self.weight >= MAX_WEIGHT
    }

    pub(super) fn is_idle(&self) -> bool {
        self.gathered.is_empty() && self.in_flight.is_none()
    }

    /// Starts the next commit, unless one is in flight.
    pub(super) fn submit(&mut self) {
        if self.in_flight.is_some() || self.gathered.is_empty() {
            return;
        }
        let commit: Commit<'a> = Box::pin(self.service.store_messages(std::mem::take(&mut self.batches)));
        (self.in_flight, self.weight) = (Some((std::mem::take(&mut self.gathered), commit)), 0);
        if self.poll() {
            self.waker.wake_by_ref();
        }
    }

    fn poll(&mut self) -> bool {
        if let (Some((_, commit)), None) = (&mut self.in_flight, &self.receipts)
            && let Poll::Ready(receipts) = commit.as_mut().poll(&mut Context::from_waker(&self.waker))
        {
            self.receipts = Some(receipts);
        }
        self.receipts.is_some()
    }

    /// The sends of the commit in flight, once it is done.
    pub(super) fn take_stored(&mut self) -> impl Iterator<Item = (Send, Receipt)> + use<> {
        let sends = if self.poll() { self.in_flight.take().map(|(sends, _)| sends) } else { None };
        sends.unwrap_or_default().into_iter().zip(self.receipts.take().unwrap_or_default())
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
    let recipients = relay.recipients.users().size_hint().0 * RECIPIENT_BYTES;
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
