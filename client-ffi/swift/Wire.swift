// Protobuf. All that is decoded here was encoded by the native library, and so is well formed.

import Foundation

enum WireType: UInt64 {
  case varint = 0
  case fixed64 = 1
  case delimited = 2
  case fixed32 = 5
}

struct Field {
  var number: UInt64 = 0
  var type: WireType
  var bits: UInt64 = 0
  var bytes: ArraySlice<UInt8> = []

  func read<T: WireValue>(into value: inout T) { value = T(self) }

  func read<T: WireValue>(into value: inout T?) { value = T(self) }

  func read<T: WireValue>(into values: inout [T]) {
    guard type != T.wireType else { return values.append(T(self)) }
    var packed = bytes
    while !packed.isEmpty { values.append(T(packed.take(T.wireType))) }
  }

  func read<Key: WireValue, T: WireValue>(into map: inout [Key: T]) {
    var entry = bytes
    if let key = entry.takeField(), let value = entry.takeField() { map[Key(key)] = T(value) }
  }
}

extension ArraySlice<UInt8> {
  private mutating func takeVarint() -> UInt64 {
    var (value, shift) = (UInt64(0), 0)
    while let byte = popFirst() {
      value |= UInt64(byte & 0x7F) << shift
      if byte < 0x80 { break }
      shift += 7
    }
    return value
  }

  fileprivate mutating func take(_ type: WireType) -> Field {
    if type == .varint { return Field(type: type, bits: takeVarint()) }
    let length = type == .delimited ? Int(takeVarint()) : type == .fixed64 ? 8 : 4
    let bytes = prefix(length)
    self = dropFirst(bytes.count)
    if type == .delimited { return Field(type: type, bytes: bytes) }
    return Field(type: type, bits: bytes.reversed().reduce(0) { $0 << 8 | UInt64($1) })
  }

  fileprivate mutating func takeField() -> Field? {
    let tag = takeVarint()
    guard tag != 0, let type = WireType(rawValue: tag & 7) else { return nil }
    var field = take(type)
    field.number = tag >> 3
    return field
  }
}

extension [UInt8] {
  fileprivate mutating func putVarint(_ value: UInt64) {
    var rest = value
    while rest >= 0x80 {
      append(UInt8(truncatingIfNeeded: rest) | 0x80)
      rest >>= 7
    }
    append(UInt8(rest))
  }

  fileprivate mutating func putDelimited(_ bytes: some Collection<UInt8>) {
    putVarint(UInt64(bytes.count))
    append(contentsOf: bytes)
  }

  fileprivate mutating func putNested(_ fill: (inout [UInt8]) -> Void) {
    var nested = [UInt8]()
    nested.reserveCapacity(160)
    fill(&nested)
    putDelimited(nested)
  }

  mutating func put<T: WireValue>(_ number: UInt64, _ value: T?) {
    guard let value else { return }
    putVarint(number << 3 | T.wireType.rawValue)
    value.write(to: &self)
  }

  mutating func put<T: WireValue>(_ number: UInt64, _ values: [T]) {
    for value in values { put(number, value) }
  }

  mutating func put<Key: WireValue, T: WireValue>(_ number: UInt64, _ map: [Key: T]) {
    for (key, value) in map {
      putVarint(number << 3 | WireType.delimited.rawValue)
      putNested {
        $0.put(1, key)
        $0.put(2, value)
      }
    }
  }
}

protocol WireValue {
  static var wireType: WireType { get }
  init(_ field: Field)
  func write(to out: inout [UInt8])
}

extension WireValue where Self: SignedInteger {
  static var wireType: WireType { .varint }
  init(_ field: Field) { self.init(truncatingIfNeeded: field.bits) }
  func write(to out: inout [UInt8]) { out.putVarint(UInt64(truncatingIfNeeded: self)) }
}

extension Int32: WireValue {}

extension Int64: WireValue {}

extension Bool: WireValue {
  static var wireType: WireType { .varint }
  init(_ field: Field) { self = field.bits != 0 }
  func write(to out: inout [UInt8]) { out.append(self ? 1 : 0) }
}

extension Float: WireValue {
  static var wireType: WireType { .fixed32 }
  init(_ field: Field) { self.init(bitPattern: UInt32(truncatingIfNeeded: field.bits)) }
  func write(to out: inout [UInt8]) { withUnsafeBytes(of: bitPattern.littleEndian) { out += $0 } }
}

extension Double: WireValue {
  static var wireType: WireType { .fixed64 }
  init(_ field: Field) { self.init(bitPattern: field.bits) }
  func write(to out: inout [UInt8]) { withUnsafeBytes(of: bitPattern.littleEndian) { out += $0 } }
}

extension String: WireValue {
  static var wireType: WireType { .delimited }
  init(_ field: Field) { self.init(decoding: field.bytes, as: UTF8.self) }
  func write(to out: inout [UInt8]) {
    var text = self
    text.withUTF8 { out.putDelimited($0) }
  }
}

extension Data: WireValue {
  static var wireType: WireType { .delimited }
  init(_ field: Field) { self.init(field.bytes) }
  func write(to out: inout [UInt8]) { out.putDelimited(self) }
}

protocol WireEnum: WireValue {
  init(rawValue: Int32)
  var rawValue: Int32 { get }
}

extension WireEnum {
  static var wireType: WireType { .varint }
  init(_ field: Field) { self.init(rawValue: Int32(field)) }
  func write(to out: inout [UInt8]) { rawValue.write(to: &out) }
}

protocol WireMessage: WireValue {
  static var empty: Self { get }
  mutating func read(_ field: Field)
  func writeFields(to out: inout [UInt8])
}

extension WireMessage {
  static var wireType: WireType { .delimited }

  init(_ field: Field) {
    self = .empty
    var bytes = field.bytes
    while let field = bytes.takeField() { read(field) }
  }

  func write(to out: inout [UInt8]) { out.putNested(writeFields) }
}
