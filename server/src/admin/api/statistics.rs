//! Counts over spans of time.

use std::collections::HashSet;
use std::ops::Range;

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use super::prelude::*;
use crate::admin::field::Criteria;
use crate::store::{AuditScope, Record};

const HOUR: Millis = 3_600_000;
/// On average.
const MONTH: Millis = 2_629_746_000;
const ALL_TIME: Range<Millis> = Millis::MIN..Millis::MAX;

type Distinct = fn(&MessageHead) -> Option<i64>;

#[derive(Clone, Copy)]
enum Counted {
    Users(fn(&User) -> Option<Millis>),
    Groups(fn(&Group) -> Option<Millis>),
    Sent,
    /// What is distinct among the messages, and then the result from their number and the number of those.
    Messages(Distinct, fn(usize, usize) -> usize),
}

/// The prefix of its parameters, its field, and what it counts. An endpoint's first is its default.
type Measure = (&'static str, &'static str, Counted);

const OF_USERS: &[Measure] = &[
    ("registered", "registeredUsers", Counted::Users(|it| Some(it.registration_date))),
    ("deleted", "deletedUsers", Counted::Users(|it| it.deletion_date)),
    (
        "sentMessage",
        "usersWhoSentMessages",
        Counted::Messages(|it| (!it.is_system()).then_some(it.sender_id), |_, users| users),
    ),
];
const OF_GROUPS: &[Measure] = &[
    ("created", "createdGroups", Counted::Groups(|it| it.deletion_date.is_none().then_some(it.creation_date))),
    ("deleted", "deletedGroups", Counted::Groups(|it| it.deletion_date)),
    ("sentMessage", "groupsThatSentMessages", Counted::Messages(|it| it.target.group(), |_, groups| groups)),
];
const OF_MESSAGES: &[Measure] = &[
    ("sent", "sentMessages", Counted::Sent),
    (
        "sentOnAverage",
        "sentMessagesOnAverage",
        Counted::Messages(|it| Some(it.sender_id), |all, users| all / users.max(1)),
    ),
];

fn date_names(prefix: &str) -> [String; 2] {
    ["Start", "End"].map(|end| format!("{prefix}{end}Date"))
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    let counter = |what: &str, permission, measures: &'static [Measure]| {
        endpoint("GET", format!("/{what}/count"), permission, format!("Counts {what}"), async move |call| {
            report(&call, measures).await
        })
        .query(measures.iter().flat_map(|(prefix, ..)| date_names(prefix)).map(|name| param(name, Date)))
        .query([param("divideBy", Choice(&["NOOP", "HOUR", "DAY", "MONTH"]))])
    };
    vec![
        counter("users", "USER_QUERY", OF_USERS),
        counter("groups", "GROUP_QUERY", OF_GROUPS),
        counter("messages", "MESSAGE_QUERY", OF_MESSAGES)
            .query([param("areGroupMessages", Bool), param("areSystemMessages", Bool)]),
    ]
}

async fn report(call: &Call, measures: &[Measure]) -> Result<Reply> {
    let (unit, mut report) = (call.query.get::<String>("divideBy").filter(|unit| unit != "NOOP"), Value::Null);
    for &(prefix, field, counted) in measures {
        match (call.query.dates(&date_names(prefix))?, &unit) {
            (Some(dates), None) => report[field] = count(call, counted, &[dates]).await?[0].into(),
            (Some(dates), Some(unit)) if dates.start > Millis::MIN && dates.end < Millis::MAX => {
                let buckets = divide(call, dates, unit)?;
                let totals = buckets.iter().zip(count(call, counted, &buckets).await?);
                report[format!("{field}Records")] =
                    totals.map(|(it, total)| json!({"date": date(it.start), "total": total})).collect();
            }
            _ => {}
        }
    }
    if let (Value::Null, Some(&(_, field, counted))) = (&report, measures.first()) {
        legal(unit.is_none(), "divideBy needs a start date and an end date")?;
        report[field] = count(call, counted, &[ALL_TIME]).await?[0].into();
    }
    Ok(Reply::Data(report))
}

/// By the calendar in UTC. A last part that is not whole is left out.
fn divide(call: &Call, dates: Range<Millis>, unit: &str) -> Result<Vec<Range<Millis>>> {
    let limits = &call.settings.admin_api;
    let (step, length, most) = match unit {
        "HOUR" => (Span::new().hours(1), HOUR, limits.max_hour_difference_per_count_request),
        "DAY" => (Span::new().days(1), 24 * HOUR, limits.max_day_difference_per_count_request),
        _ => (Span::new().months(1), MONTH, limits.max_month_difference_per_count_request),
    };
    if dates.end - dates.start > length * most.0 as Millis {
        return Err(Refusal::new(
            Code::ADMIN_REQUESTS_TOO_FREQUENT,
            format!("a count by {unit} spans at most {}", most.0),
        ));
    }
    let after = |start| {
        let end = Timestamp::from_millisecond(start).ok()?.to_zoned_datetime(TimeZone::UTC).checked_add(step).ok()?;
        Some(start..end.timestamp().as_millisecond()).filter(|bucket| bucket.end <= dates.end)
    };
    Ok(std::iter::successors(after(dates.start), |bucket| after(bucket.end)).collect())
}

fn bucket_of(buckets: &[Range<Millis>], date: Millis) -> Option<usize> {
    Some(buckets.partition_point(|bucket| bucket.end <= date))
        .filter(|at| buckets.get(*at).is_some_and(|it| it.start <= date))
}

async fn count(call: &Call, counted: Counted, buckets: &[Range<Millis>]) -> Result<Vec<usize>> {
    let (subject, result): (Distinct, fn(usize, usize) -> usize) = match counted {
        Counted::Users(date) => return count_records(call, date, buckets).await,
        Counted::Groups(date) => return count_records(call, date, buckets).await,
        Counted::Sent => (|_| None, |all, _| all),
        Counted::Messages(subject, result) => (subject, result),
    };
    let criteria = Criteria::new(&super::messages::fields(), &call.query)?;
    if matches!(counted, Counted::Sent) && buckets == [ALL_TIME] && criteria.admit_all() {
        return Ok(vec![call.service.store.message_total().await?]);
    }
    let Some((first, last)) = buckets.first().zip(buckets.last()) else { return Ok(Vec::new()) };
    let mut tallies = vec![(0, HashSet::new()); buckets.len()];
    let mut audit = call.service.store.audit(AuditScope::All, first.start..last.end, false);
    while let Some(chunk) = audit.next().await? {
        for message in chunk.iter().filter(|message| criteria.admit(message, call)) {
            let Some((all, distinct)) = bucket_of(buckets, message.head.delivery_date).map(|at| &mut tallies[at])
            else {
                continue;
            };
            *all += 1;
            distinct.extend(subject(&message.head));
        }
    }
    Ok(tallies.iter().map(|(all, distinct)| result(*all, distinct.len())).collect())
}

async fn count_records<R: Record>(
    call: &Call,
    date: fn(&R) -> Option<Millis>,
    buckets: &[Range<Millis>],
) -> Result<Vec<usize>> {
    let (mut scan, mut totals) = (call.service.store.scan(Source::<R>::all()), vec![0; buckets.len()]);
    while let Some(chunk) = scan.next().await? {
        chunk.iter().filter_map(|record| bucket_of(buckets, date(record)?)).for_each(|at| totals[at] += 1);
    }
    Ok(totals)
}
