//! Query strings, in the spellings that Turms' admin API takes. Unknown names are ignored.

use std::collections::BTreeSet;
use std::ops::Range;
use std::str::FromStr;

use crate::config::AdminApi;
use crate::service::{Refusal, Result};

pub(super) struct Query(Vec<(String, String)>);

impl Query {
    pub(super) fn new(text: &str) -> Self {
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    /// From `ids=1,2`, `ids=1&ids=2`, `ids[]=1` or `ids[0]=1`. `None` if the name is absent.
    pub(super) fn list<T: FromStr + Ord>(&self, name: &str) -> Result<Option<BTreeSet<T>>> {
        let is_index = |rest: &str| {
            rest.strip_prefix('[')
                .and_then(|it| it.strip_suffix(']'))
                .is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()))
        };
        let is_named = |key: &str| key.strip_prefix(name).is_some_and(|rest| rest.is_empty() || is_index(rest));
        let mut values = self.0.iter().filter(|(key, _)| is_named(key)).peekable();
        let is_present = values.peek().is_some();
        let items = values.flat_map(|(_, value)| value.split(',')).filter(|item| !item.is_empty());
        let items: std::result::Result<_, _> = items.map(str::parse).collect();
        Ok(Some(items.map_err(|_| Refusal::illegal(format!("{name} has a bad value")))?).filter(|_| is_present))
    }

    pub(super) fn required_list<T: FromStr + Ord>(&self, name: &str) -> Result<BTreeSet<T>> {
        self.list(name)?.ok_or_else(|| Refusal::illegal(format!("{name} is required")))
    }

    /// An empty value counts as absent.
    pub(super) fn one<T: FromStr + Ord>(&self, name: &str) -> Result<Option<T>> {
        let mut values = self.list(name)?.unwrap_or_default();
        let first = values.pop_first();
        if values.is_empty() { Ok(first) } else { Err(Refusal::illegal(format!("{name} takes one value"))) }
    }

    /// The places of the records that `page` and `size` ask for.
    pub(super) fn page(&self, settings: &AdminApi) -> Result<Range<usize>> {
        let size = self.one::<i32>("size")?.filter(|size| *size > 0).map(|size| size as usize);
        let size = size.unwrap_or(settings.default_available_records_per_request.0);
        let size = size.min(settings.max_available_records_per_request.0);
        let start = self.one::<u32>("page")?.unwrap_or(0) as usize * size;
        Ok(start..start + size)
    }
}

#[test]
fn a_list_has_many_spellings() {
    for text in ["ids=1,2", "ids=2%2c1&idsx=3", "ids=1&ids=2", "ids[]=1&ids%5B%5D=2", "ids[0]=1&ids[1]=2&size="] {
        assert_eq!(Query::new(text).list("ids"), Ok(Some([1, 2].into())));
        assert_eq!(Query::new(text).page(&AdminApi::default()), Ok(0..10));
        assert!(Query::new(text).one::<i64>("ids").is_err());
    }
    assert_eq!(Query::new("page=2&size=5000").page(&AdminApi::default()), Ok(2000..3000));
    assert!(Query::new("page=-1").page(&AdminApi::default()).is_err());
}
