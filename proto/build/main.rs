//! Compiles `schema/*.proto` in pure Rust and declares each type through the macros of `src/declare.rs`.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use heck::ToUpperCamelCase;
use protox::prost_reflect::{EnumDescriptor, FieldDescriptor, FileDescriptor, Kind, MessageDescriptor};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    println!("cargo::rerun-if-changed=schema");
    let mut compiler = protox::Compiler::new(["schema"])?;
    compiler.include_source_info(true).include_imports(true).open_files(["turms.proto", "file.proto"])?;
    let pool = compiler.descriptor_pool();

    let mut code = String::new();
    for descriptor in pool.all_enums() {
        declare_enum(&mut code, &descriptor)?;
    }
    let messages: Vec<_> = pool.all_messages().filter(|message| !message.is_map_entry()).collect();
    for descriptor in &messages {
        declare_message(&mut code, descriptor)?;
    }
    let all: String = messages.iter().map(|m| format!("({:?}, {})", m.full_name(), rust_name(m.full_name()))).collect();
    writeln!(code, "#[cfg(test)] macro_rules! with_all_messages {{ ($then:ident) => {{ $then! {{ {all} }} }}; }}")?;
    writeln!(code, "#[cfg(test)] pub(crate) use with_all_messages;")?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("messages.rs"), code)?)
}

fn declare_enum(code: &mut String, descriptor: &EnumDescriptor) -> Result {
    let doc = comment(&descriptor.parent_file(), descriptor.path());
    let values: String = descriptor.values().map(|value| format!("{} = {},", value.name(), value.number())).collect();
    Ok(writeln!(code, "proto_enum! {{ #[doc = {doc:?}] {} {{ {values} }} }}", descriptor.name())?)
}

fn declare_message(code: &mut String, descriptor: &MessageDescriptor) -> Result {
    let name = rust_name(descriptor.full_name());
    let doc = comment(&descriptor.parent_file(), descriptor.path());
    let (mut fields, mut variants) = (String::new(), String::new());
    for field in descriptor.fields() {
        let (number, element) = (field.number(), rust_type(&field.kind()));
        if field.containing_oneof().is_some_and(|oneof| !oneof.is_synthetic()) {
            let variant = field.name().strip_suffix("_request").unwrap_or(field.name()).to_upper_camel_case();
            write!(variants, "{number} => {variant}({element}),")?;
        } else {
            let (label, holder) = label_and_holder(&field, &element);
            write!(fields, "{number} => {label} r#{}: {holder},", field.name())?;
        }
    }
    let oneof = if variants.is_empty() {
        String::new()
    } else {
        format!("kind: {}Kind {{ {variants} }}", name.trim_start_matches("Turms"))
    };
    // A request is relayed inside a notification, which its recipients must be able to read.
    let depth = u32::from(name == "TurmsRequest");
    Ok(writeln!(code, "message! {{ #[doc = {doc:?}] {name} at {depth} {{ {fields} }} {oneof} }}")?)
}

/// The module of `src/field.rs` that codes the field, and the type that holds it.
fn label_and_holder(field: &FieldDescriptor, element: &str) -> (&'static str, String) {
    match field.kind() {
        Kind::Message(entry) if field.is_map() => {
            let [key, value] = [entry.map_entry_key_field(), entry.map_entry_value_field()];
            ("map", format!("BTreeMap<{}, {}>", rust_type(&key.kind()), rust_type(&value.kind())))
        }
        _ if field.is_list() => ("repeated", format!("Vec<{element}>")),
        _ if field.supports_presence() => ("optional", format!("Option<{element}>")),
        _ => ("plain", element.to_owned()),
    }
}

fn rust_type(kind: &Kind) -> String {
    match kind {
        Kind::Int32 => "i32".into(),
        Kind::Int64 => "i64".into(),
        Kind::Float => "f32".into(),
        Kind::Double => "f64".into(),
        Kind::Bool => "bool".into(),
        Kind::String => "ByteString".into(),
        Kind::Bytes => "Bytes".into(),
        Kind::Enum(descriptor) => descriptor.name().into(),
        Kind::Message(descriptor) => rust_name(descriptor.full_name()),
        other => panic!("the codec has no {other:?} yet"),
    }
}

/// `im.turms.proto.File.Description` becomes `FileDescription`.
fn rust_name(full_name: &str) -> String {
    full_name.trim_start_matches("im.turms.proto.").replace("TurmsNotification.", "").replace('.', "")
}

fn comment(file: &FileDescriptor, path: &[i32]) -> String {
    let mut places = file.file_descriptor_proto().source_code_info.iter().flat_map(|info| &info.location);
    places.find(|place| place.path == path).map(|place| place.leading_comments().trim().to_owned()).unwrap_or_default()
}
