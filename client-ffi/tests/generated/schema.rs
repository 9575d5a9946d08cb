//! The .proto files, as far as the bindings need them.

use std::path::Path;

use heck::ToLowerCamelCase;
use protox::prost_reflect::{FieldDescriptor, FileDescriptor, Kind, MessageDescriptor};

/// The field of the answer's data that each request fills. 0 is any of them.
const ANSWERS: &[(u32, &[u32])] = &[
    (0, &[9, 900, 904]),
    (1, &[8, 200, 201, 300, 501, 502]),
    (3, &[207, 303, 402, 503]),
    (4, &[1001, 1002]),
    (5, &[5]),
    (9, &[100, 403]),
    (10, &[102, 2003]),
    (11, &[206]),
    (12, &[208]),
    (13, &[209]),
    (14, &[101]),
    (15, &[507]),
    (16, &[500]),
    (17, &[508]),
    (18, &[509]),
    (19, &[13]),
    (20, &[302, 304]),
    (40, &[902]),
    (50, &[1003]),
    (200, &[1101]),
    (400, &[108]),
    (2000, &[2000, 2002]),
    (2001, &[2001]),
];

pub struct Schema {
    pub enums: Vec<Enum>,
    pub messages: Vec<Message>,
    pub requests: Vec<Request>,
}

pub struct Enum {
    pub name: String,
    pub doc: String,
    pub values: Vec<(String, i32)>,
}

pub struct Message {
    pub name: String,
    pub doc: String,
    /// The alternatives of a oneof are optional fields.
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub number: u32,
    pub shape: Shape,
    pub kind: Kind,
}

pub enum Shape {
    Plain,
    Optional,
    List,
    /// With the kind of its keys.
    Map(Kind),
}

pub struct Request {
    pub name: String,
    pub number: u32,
    pub message: Message,
    pub answer: Answer,
}

pub enum Answer {
    Nothing,
    Any,
    One(Field),
}

/// `im.turms.proto.File.Description` becomes `FileDescription`.
pub fn type_name(full_name: &str) -> String {
    full_name.trim_start_matches("im.turms.proto.").replace("TurmsNotification.", "Response").replace('.', "")
}

fn comment(file: &FileDescriptor, path: &[i32]) -> String {
    let mut places = file.file_descriptor_proto().source_code_info.iter().flat_map(|info| &info.location);
    Vec::from_iter(places.find(|place| place.path == path).unwrap().leading_comments().split_whitespace()).join(" ")
}

fn field(field: FieldDescriptor) -> Field {
    let (shape, kind) = match field.kind() {
        Kind::Message(entry) if field.is_map() => {
            (Shape::Map(entry.map_entry_key_field().kind()), entry.map_entry_value_field().kind())
        }
        kind if field.is_list() => (Shape::List, kind),
        kind => (if field.supports_presence() { Shape::Optional } else { Shape::Plain }, kind),
    };
    Field { name: field.name().to_lower_camel_case(), number: field.number(), shape, kind }
}

fn message(it: MessageDescriptor) -> Message {
    let (name, doc) = (type_name(it.full_name()), comment(&it.parent_file(), it.path()));
    Message { name, doc, fields: it.fields().map(field).collect() }
}

pub fn read(folder: &Path) -> Schema {
    let mut compiler = protox::Compiler::new([folder]).unwrap();
    compiler.include_source_info(true).include_imports(true).open_files(["turms.proto"]).unwrap();
    let pool = compiler.descriptor_pool();
    let [envelope, data] = ["TurmsRequest", "TurmsNotification.Data"]
        .map(|name| pool.get_message_by_name(&format!("im.turms.proto.{name}")).unwrap());
    let request = |it: FieldDescriptor| Request {
        name: it.name().strip_suffix("_request").unwrap().to_lower_camel_case(),
        number: it.number(),
        message: message(it.kind().as_message().unwrap().clone()),
        answer: match ANSWERS.iter().find(|(_, requests)| requests.contains(&it.number())) {
            None => Answer::Nothing,
            Some((0, _)) => Answer::Any,
            Some((number, _)) => Answer::One(field(data.get_field(*number).unwrap())),
        },
    };
    let enums = pool.all_enums().map(|it| Enum {
        name: type_name(it.full_name()),
        doc: comment(&it.parent_file(), it.path()),
        values: it.values().map(|value| (value.name().into(), value.number())).collect(),
    });
    Schema {
        enums: enums.collect(),
        messages: pool.all_messages().filter(|it| !it.is_map_entry()).map(message).collect(),
        requests: envelope.oneofs().find(|it| it.name() == "kind").unwrap().fields().map(request).collect(),
    }
}

impl Message {
    /// The text for each field, with `separator` between them.
    pub fn each(&self, separator: &str, text: impl Fn(&Field) -> String) -> String {
        Vec::from_iter(self.fields.iter().map(text)).join(separator)
    }
}
