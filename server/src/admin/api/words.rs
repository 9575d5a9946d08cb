//! Trying and replacing the dictionary of sensitive words.

use std::sync::Arc;

use super::prelude::*;
use crate::config::Mask;
use crate::words::{Dictionary, mask};

pub(super) fn endpoints() -> Vec<Endpoint> {
    let query = [required("text", Text), param("maxUnwantedWordCount", Int), param("mask", Text)];
    vec![
        endpoint("GET", "/content-moderation/text", Access::AnyAdmin, "Finds sensitive words in a text", check)
            .query(query),
        endpoint(
            "POST",
            "/content-moderation/text/tries",
            "PLUGIN_UPDATE",
            "Replaces the dictionary until a restart",
            replace,
        )
        .files(),
    ]
}

async fn check(call: Call) -> Result<Reply> {
    let (text, most) = (call.query.take::<String>("text"), call.query.get::<i64>("maxUnwantedWordCount"));
    let with = call
        .query
        .get::<String>("mask")
        .map(|it| Mask::parse(&it).ok_or("mask must be an ASCII character or its code"));
    let found = call.service.parts.words.load().as_ref().map(|words| words.find(&text)).unwrap_or_default();
    let masked = match with.transpose().map_err(Refusal::illegal)? {
        Some(Mask(with)) => (!found.is_empty()).then(|| mask(&text, &found, with)),
        None => Some(text.clone()),
    };
    let words = found.iter().take(most.map_or(usize::MAX, |most| most.max(0) as usize)).map(|span| &text[span.clone()]);
    Ok(Reply::Data(json!({"maskedText": masked, "unwantedWords": (!found.is_empty()).then(|| Vec::from_iter(words))})))
}

async fn replace(Call { service, settings, mut files, .. }: Call) -> Result<Reply> {
    legal(settings.antispam.enabled, "turms.plugin.antispam.enabled is off")?;
    legal(files.len() <= 1, "give one file")?;
    let Some(file) = files.pop() else { return Ok(Reply::updated(0, 0)) };
    let parsed = service.compute.run_slow(move || Dictionary::parse(&file, &settings.antispam)).await?;
    let words = parsed.map_err(|error| Refusal::illegal(format!("the dictionary is unusable: {error:#}")))?;
    tracing::info!("a new dictionary of {} words is in use", words.word_count());
    service.parts.words.store(Some(Arc::new(words)));
    Ok(Reply::updated(1, 1))
}
