//! Structs with their coding, and a method for each request.

use heck::ToLowerCamelCase;
use protox::prost_reflect::Kind;

use crate::NOTICE;
use crate::schema::*;

/// The type, and its default.
fn element(kind: &Kind) -> (String, &'static str) {
    match kind {
        Kind::Int32 => ("Int32".into(), "0"),
        Kind::Int64 => ("Int64".into(), "0"),
        Kind::Float => ("Float".into(), "0"),
        Kind::Double => ("Double".into(), "0"),
        Kind::Bool => ("Bool".into(), "false"),
        Kind::String => ("String".into(), "\"\""),
        Kind::Bytes => ("Data".into(), "Data()"),
        Kind::Enum(it) => (it.name().into(), ".init(rawValue: 0)"),
        Kind::Message(it) => (type_name(it.full_name()), "nil"),
        other => panic!("no {other:?} yet"),
    }
}

fn declaration(Field { name, shape, kind, .. }: &Field) -> String {
    let (value, default) = element(kind);
    match shape {
        Shape::Plain => format!("{name}: {value} = {default}"),
        Shape::Optional => format!("{name}: {value}? = nil"),
        Shape::List => format!("{name}: [{value}] = []"),
        Shape::Map(key) => format!("{name}: [{}: {value}] = [:]", element(key).0),
    }
}

fn enumeration(Enum { name, doc, values }: &Enum) -> String {
    let value = |(it, number): &(String, i32)| {
        format!("  public static let {} = Self(rawValue: {number})\n", it.to_lower_camel_case())
    };
    format!(
        "/// {doc}\npublic struct {name}: RawRepresentable, Hashable, Sendable, WireEnum {{\n  public let rawValue: Int32\n  \
         public init(rawValue: Int32) {{ self.rawValue = rawValue }}\n{}}}\n",
        values.iter().map(value).collect::<String>()
    )
}

fn message(message @ Message { name, doc, .. }: &Message) -> String {
    let properties = message.each("", |it| format!("  public var {}\n", declaration(it)));
    let parameters = message.each(", ", declaration);
    let assignments = message.each("", |Field { name, .. }| format!("    self.{name} = {name}\n"));
    let writes = message.each("", |it| format!("    out.put({}, {})\n", it.number, it.name));
    let reads = message.each("", |it| format!("    case {}: field.read(into: &{})\n", it.number, it.name));
    format!(
        "/// {doc}\npublic struct {name}: Equatable, Sendable, WireMessage {{\n{properties}\n  \
         public init({parameters}) {{\n{assignments}  }}\n\n  \
         static var empty: Self {{ Self() }}\n\n  \
         func writeFields(to out: inout [UInt8]) {{\n{writes}  }}\n\n  \
         mutating func read(_ field: Field) {{\n    switch field.number {{\n{reads}    default: break\n    }}\n  }}\n}}\n"
    )
}

fn request(Request { name, number, message, answer }: &Request) -> String {
    let (parameters, Message { name: kind, doc, .. }) = (message.each(", ", declaration), message);
    let arguments = message.each(", ", |Field { name, .. }| format!("{name}: {name}"));
    let (result, pick) = match answer {
        Answer::Nothing => ("Void".into(), "_ in ()".into()),
        Answer::Any => ("ResponseData".into(), "$0".into()),
        Answer::One(field) => (element(&field.kind).0, format!("$0.{}", field.name)),
    };
    format!(
        "  /// {doc}\n  @discardableResult\n  public func {name}({parameters}) async throws -> Response<{result}> {{\n    \
         try await request({number}, {kind}({arguments})) {{ {pick} }}\n  }}\n"
    )
}

pub fn generate(Schema { enums, messages, requests }: &Schema) -> String {
    let types = Vec::from_iter(enums.iter().map(enumeration).chain(messages.iter().map(message))).join("\n");
    let methods = Vec::from_iter(requests.iter().map(request)).join("\n");
    format!(
        "// swift-format-ignore-file\n{NOTICE}\n\nimport Foundation\n\n{types}\nextension TurmsClient {{\n{methods}}}\n"
    )
}
