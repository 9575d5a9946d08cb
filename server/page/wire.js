// As much of protobuf as the chat needs.

/** @typedef {{ [field: number]: bigint | string | Message }} Message */

/** @param {bigint} value */
function varint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, value);
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return [...bytes, Number(rest)];
}

/** @type {(message: Message) => Uint8Array<ArrayBuffer>} */
export function encode(message) {
  const bytes = Object.entries(message).flatMap(([field, value]) => {
    const tag = BigInt(field) << 3n;
    if (typeof value === 'bigint') return [...varint(tag), ...varint(value)];
    const body = typeof value === 'string' ? new TextEncoder().encode(value) : encode(value);
    return [...varint(tag | 2n), ...varint(BigInt(body.length)), ...body];
  });
  return Uint8Array.from(bytes);
}

/** One level of a message, with a getter for each type. Of a repeated field it keeps the last. */
export class Decoded {
  /** @type {Map<number, bigint>} */
  integers = new Map();
  /** @type {Map<number, Uint8Array>} */
  bodies = new Map();

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    let at = 0;
    const next = () => {
      let value = 0n;
      for (let shift = 0n; at < bytes.length; shift += 7n) {
        value |= BigInt(bytes[at] & 127) << shift;
        if (bytes[at++] < 128) return value;
      }
      throw new Error('a message is cut short');
    };
    while (at < bytes.length) {
      const tag = Number(next());
      const [field, type] = [tag >>> 3, tag & 7];
      if (type === 0) this.integers.set(field, BigInt.asIntN(64, next()));
      else {
        const length = type === 2 ? Number(next()) : type === 1 ? 8 : 4;
        this.bodies.set(field, bytes.subarray(at, at + length));
        at += length;
      }
    }
  }

  /** @param {number} field */
  integer = (field) => this.integers.get(field);

  /** @param {number} field */
  text = (field) => new TextDecoder().decode(this.bodies.get(field));

  /** @param {number} field */
  message(field) {
    const body = this.bodies.get(field);
    return body && new Decoded(body);
  }
}
