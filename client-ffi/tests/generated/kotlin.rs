//! Data classes, their codecs, and a function for each request.

use protox::prost_reflect::Kind;

use crate::NOTICE;
use crate::schema::*;

/// The type, and its default.
fn element(kind: &Kind) -> (String, String) {
    let (name, default) = match kind {
        Kind::Int32 => ("Int", "0"),
        Kind::Int64 => ("Long", "0"),
        Kind::Float => ("Float", "0f"),
        Kind::Double => ("Double", "0.0"),
        Kind::Bool => ("Boolean", "false"),
        Kind::String => ("String", "\"\""),
        Kind::Bytes => ("ByteArray", "ByteArray(0)"),
        Kind::Enum(it) => return (it.name().into(), format!("{}(0)", it.name())),
        Kind::Message(it) => return (type_name(it.full_name()), "null".into()),
        other => panic!("no {other:?} yet"),
    };
    (name.into(), default.into())
}

fn parameter(Field { name, shape, kind, .. }: &Field) -> String {
    let (value, default) = element(kind);
    match shape {
        Shape::Plain => format!("{name}: {value} = {default}"),
        Shape::Optional => format!("{name}: {value}? = null"),
        Shape::List => format!("{name}: List<{value}> = emptyList()"),
        Shape::Map(key) => format!("{name}: Map<{}, {value}> = emptyMap()", element(key).0),
    }
}

/// The method of `Writer` and `Fields`, and the arguments that they share.
fn access(Field { number, shape, kind, .. }: &Field) -> String {
    let value = element(kind).0;
    match shape {
        Shape::Plain | Shape::Optional => format!("one({number}, {value}Codec"),
        Shape::List => format!("list({number}, {value}Codec"),
        Shape::Map(key) => format!("map({number}, {}Codec, {value}Codec", element(key).0),
    }
}

fn enumeration(Enum { name, doc, values }: &Enum) -> String {
    let values: String = values.iter().map(|(it, number)| format!("        val {it} = {name}({number})\n")).collect();
    format!(
        "/** {doc} */\n@JvmInline\nvalue class {name}(val number: Int) {{\n    companion object {{\n{values}    }}\n}}\n\n\
         private val {name}Codec = varint({{ {name}(it.toInt()) }}, {{ it.number.toLong() }})\n"
    )
}

fn message(message @ Message { name, doc, .. }: &Message) -> String {
    let properties = message.each("", |it| format!("    val {},\n", parameter(it)));
    let writes = message.each("", |it| format!("        out.{}, value.{})\n", access(it), it.name));
    let reads = message.each("", |it| match it.shape {
        Shape::Plain => format!("        fields.{}) ?: {},\n", access(it), element(&it.kind).1),
        _ => format!("        fields.{}),\n", access(it)),
    });
    format!(
        "/** {doc} */\ndata class {name}(\n{properties})\n\ninternal object {name}Codec : StructCodec<{name}>() {{\n    \
         override fun writeFields(out: Writer, value: {name}) {{\n{writes}    }}\n\n    \
         override fun readFields(fields: Fields) = {name}(\n{reads}    )\n}}\n"
    )
}

fn request(Request { name, number, message, answer }: &Request) -> String {
    let parameters = message.each("", |it| format!("    {},\n", parameter(it)));
    let (arguments, Message { name: kind, doc, .. }) = (message.each(", ", |it| it.name.clone()), message);
    let (result, pick) = match answer {
        Answer::Nothing => ("Unit".into(), String::new()),
        Answer::Any => ("ResponseData".into(), "it".into()),
        Answer::One(field) => (element(&field.kind).0, format!("it.{}", field.name)),
    };
    format!(
        "/** {doc} */\nsuspend fun TurmsClient.{name}(\n{parameters}): Response<{result}> =\n    \
         request({number}, {kind}Codec, {kind}({arguments})) {{ {pick} }}\n"
    )
}

pub fn generate(Schema { enums, messages, requests }: &Schema) -> String {
    let parts = enums.iter().map(enumeration).chain(messages.iter().map(message)).chain(requests.iter().map(request));
    format!("{NOTICE}\n\npackage im.turms.client\n\n{}", Vec::from_iter(parts).join("\n"))
}
