//! Finding the events in a body.

use hyper::StatusCode;
use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::Verdict;
use super::event::{Event, Node};

/// An event, or why what stands in its place is none.
pub(super) type Item<'a> = Result<Event<'a>, String>;

fn malformed(problem: impl ToString) -> Verdict {
    Verdict::refusal(StatusCode::BAD_REQUEST, problem.to_string())
}

pub(super) fn text(body: &[u8]) -> Result<&str, String> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    str::from_utf8(body).map_err(|error| format!("the body is not UTF-8 at byte {}", error.valid_up_to()))
}

pub(super) fn object(text: &str) -> Item<'_> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}

fn item(json: &str) -> Item<'_> {
    object(json).map_err(|_| "an event is a JSON object".into())
}

/// One object, an array, or objects in a row. Only in JSON lines is there a way on after bad JSON.
pub(super) fn events<'a>(text: &'a str, mut take: impl FnMut(Item<'a>) -> Result<(), Verdict>) -> Result<(), Verdict> {
    if text.trim_ascii_start().starts_with('[') {
        return array(text, take);
    }
    let (mut stream, mut count) = (Deserializer::from_str(text).into_iter::<Event<'_>>(), 0);
    let error = loop {
        match stream.next() {
            Some(Ok(event)) => take(Ok(event)).map(|()| count += 1)?,
            Some(Err(error)) => break error,
            None => return if count > 0 { Ok(()) } else { Err(malformed("the body is empty")) },
        }
    };
    let lines = || text.split('\n').zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
    let is_whole =
        |(line, _): &(&str, usize)| line.starts_with('{') && serde_json::from_str::<IgnoredAny>(line).is_ok();
    let (whole_before, is_first_whole) =
        (lines().take(count).filter(is_whole).count(), lines().next().as_ref().is_some_and(is_whole));
    if whole_before < count || !is_first_whole && 2 * lines().filter(is_whole).count() < lines().count() {
        return Err(malformed(error));
    }
    let place = |problem: String, number| problem.replace(" at line 1 column ", &format!(" at line {number} column "));
    lines().skip(count).try_for_each(|(line, number)| take(object(line).map_err(|problem| place(problem, number))))
}

/// Nearly always every item is an object, and one pass does. Otherwise a second one goes on where that has stopped.
fn array<'a>(text: &'a str, mut take: impl FnMut(Item<'a>) -> Result<(), Verdict>) -> Result<(), Verdict> {
    let mut count = 0;
    if each(text, |event| take(Ok(event)).map(|()| count += 1))?.is_ok() {
        return Ok(());
    }
    let mut places = 0..;
    let rest = |json: &'a RawValue| if places.next() < Some(count) { Ok(()) } else { take(item(json.get())) };
    each(text, rest)?.map_err(malformed)
}

/// Streams an array's items, so that a long one is refused before it is all in memory.
fn each<'a, T: serde::Deserialize<'a>>(
    text: &'a str,
    take: impl FnMut(T) -> Result<(), Verdict>,
) -> Result<serde_json::Result<()>, Verdict> {
    struct Items<'s, F, T>(F, &'s mut Option<Verdict>, std::marker::PhantomData<T>);

    impl<'a, T: serde::Deserialize<'a>, F: FnMut(T) -> Result<(), Verdict>> serde::de::Visitor<'a> for Items<'_, F, T> {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("an array of events")
        }

        fn visit_seq<S: serde::de::SeqAccess<'a>>(mut self, mut items: S) -> Result<(), S::Error> {
            while self.1.is_none()
                && let Some(item) = items.next_element()?
            {
                *self.1 = self.0(item).err();
            }
            Ok(())
        }
    }

    let (mut json, mut refusal) = (Deserializer::from_str(text), None);
    let read = serde::Deserializer::deserialize_seq(&mut json, Items(take, &mut refusal, std::marker::PhantomData));
    refusal.map_or_else(|| Ok(read.and_then(|()| json.end())), Err)
}

/// Each event of the `batch` gets what the envelope says for all, unless it says otherwise itself.
pub(super) fn segment_batch<'a>(
    envelope: &mut Event<'a>,
    mut take: impl FnMut(Item<'a>) -> Result<(), Verdict>,
) -> Result<(), Verdict> {
    let Some(&mut Node::Given(batch)) = envelope.get(&["batch"]) else {
        return Err(malformed("the body has no `batch`"));
    };
    let shared = ["context", "integrations", "sentAt"].map(|name| Some((name, envelope.get(&[name])?.open().clone())));
    let complete = |mut event: Event<'a>| {
        for (name, shared) in shared.iter().flatten() {
            match (event.get(&[name]).map(Node::open), shared) {
                (Some(Node::Object(own)), Node::Object(shared)) => own.inherit(shared),
                (Some(_), _) => {}
                (None, _) => event.set(&[name], shared.clone())?,
            }
        }
        Ok(event.without_write_key())
    };
    array(batch, |item| take(item.and_then(complete)))
}
