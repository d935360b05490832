import type { NumberArray } from '../core/support/arrays.js';
import { Failure } from '../core/support/errors.js';

const ARRAY_TYPES = {
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
};
type TypeName = keyof typeof ARRAY_TYPES;
const TYPE_NAMES = Object.keys(ARRAY_TYPES) as TypeName[];

const LARGEST_ARRAY_BYTES = 2 ** 31;
const LONGEST_HEADER_BYTES = 2 ** 28;
const NEWLINE = 0x0a;
const OPENING_BRACE = 0x7b;

/** A line of JSON that lists named arrays, and then their little-endian bytes. Saved models use this form too. */
export interface Message {
  type: string;
  arrays?: Record<string, NumberArray>;
  [field: string]: unknown;
}

const bytesOf = (array: NumberArray): Uint8Array => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

function typeOf(name: string, array: NumberArray): string {
  const found = TYPE_NAMES.find((type) => array instanceof ARRAY_TYPES[type]);
  if (found) return found;
  throw new Failure(`The array "${name}" is not a typed array of ${TYPE_NAMES.join(', ')}.`);
}

/** The pieces to write, in order. The arrays are not copied. */
export function encodeMessage(message: Message): Uint8Array[] {
  const { arrays = {} } = message;
  const listed = Object.keys(arrays).map((name) => ({
    name,
    type: typeOf(name, arrays[name]),
    length: arrays[name].length,
  }));
  const header = Buffer.from(`${JSON.stringify(Object.assign({}, message, { arrays: listed }))}\n`);
  return [header, ...listed.map(({ name }) => bytesOf(arrays[name]))];
}

function allocate({ name, type, length }: { name: string; type: TypeName; length: number }): [string, NumberArray] {
  const isValid = Object.hasOwn(ARRAY_TYPES, type) && Number.isInteger(length) && length >= 0;
  if (!isValid || length * ARRAY_TYPES[type].BYTES_PER_ELEMENT > LARGEST_ARRAY_BYTES) throw new RangeError();
  return [name, new ARRAY_TYPES[type](length)];
}

function notAMessage(bytes: Buffer): Failure {
  return new Failure(`${JSON.stringify(bytes.toString('utf8', 0, 200).split('\n', 1)[0])} is not a message`);
}

/** The message that a header announces, and the bytes of its arrays, which are still to be filled in this order. */
function parseHeader(line: Buffer): [Message, Uint8Array[]] {
  try {
    const header = JSON.parse(line.toString());
    if (typeof header.type !== 'string') throw new TypeError();
    const arrays: [string, NumberArray][] = (header.arrays ?? []).map(allocate);
    const unfilled = arrays.map(([, array]) => bytesOf(array)).filter((bytes) => bytes.length > 0);
    header.arrays = Object.fromEntries(arrays);
    return [header, unfilled];
  } catch {
    throw notAMessage(line);
  }
}

/** Turns bytes, cut anywhere, back into messages. Throws at the first byte that cannot belong to one. */
export class MessageDecoder {
  private header: Buffer[] = [];
  private headerBytes = 0;
  private message?: Message;
  private unfilled: Uint8Array[] = [];

  /** The messages that these bytes complete. */
  push(bytes: Buffer): Message[] {
    const complete: Message[] = [];
    for (let rest = bytes; rest.length > 0; ) {
      rest = rest.subarray(this.message ? this.fillArray(rest) : this.readHeader(rest));
      if (!this.message || this.unfilled.length > 0) continue;
      complete.push(this.message);
      this.message = undefined;
    }
    return complete;
  }

  private readHeader(bytes: Buffer): number {
    if (this.headerBytes === 0 && bytes[0] !== OPENING_BRACE) throw notAMessage(bytes);
    const end = bytes.indexOf(NEWLINE);
    const used = end < 0 ? bytes.length : end + 1;
    if (end >= 0 && this.headerBytes === 0) {
      [this.message, this.unfilled] = parseHeader(bytes.subarray(0, used));
      return used;
    }
    this.header.push(Buffer.from(bytes.subarray(0, used)));
    this.headerBytes += used;
    if (this.headerBytes > LONGEST_HEADER_BYTES) throw notAMessage(this.header[0]);
    if (end < 0) return used;
    [this.message, this.unfilled] = parseHeader(Buffer.concat(this.header.splice(0)));
    this.headerBytes = 0;
    return used;
  }

  private fillArray(bytes: Buffer): number {
    const [target] = this.unfilled;
    const used = bytes.copy(target);
    if (used < target.length) this.unfilled[0] = target.subarray(used);
    else this.unfilled.shift();
    return used;
  }
}
