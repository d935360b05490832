import { copyCells, FEW } from './copy.js';

const PAGE_BYTES = 65_536;
const ALIGNMENT = 64;
/** Leaves room for a module's static data. */
const FIRST_ADDRESS = PAGE_BYTES;
/** Each growth brings the next full garbage collection nearer, while pages that are never touched cost nothing. */
const MOST_DOUBLED_BYTES = 2 ** 26;

const compiled = new Map<string, WebAssembly.Module>();

/**
 * One instance of a kernel module with a stack allocator over its memory.
 * `allocate` may grow the memory, which empties every view taken before it.
 */
export class Heap<Kernels> {
  readonly kernels: Kernels;
  /** The next free address. Setting it back to an earlier value frees everything allocated since. */
  top = FIRST_ADDRESS;
  private readonly memory: WebAssembly.Memory;
  private buffer: ArrayBuffer;
  private floats: Float32Array;
  private shorts: Int16Array;
  private doubles: Float64Array;

  /** `wasm` is the base64 text that the build writes to `generated/`. */
  constructor(wasm: string) {
    const module = compiled.get(wasm) ?? new WebAssembly.Module(Buffer.from(wasm, 'base64'));
    compiled.set(wasm, module);
    const { exports } = new WebAssembly.Instance(module);
    this.kernels = exports as Kernels;
    this.memory = exports.memory as WebAssembly.Memory;
    this.buffer = this.memory.buffer;
    this.floats = new Float32Array(this.buffer);
    this.shorts = new Int16Array(this.buffer);
    this.doubles = new Float64Array(this.buffer);
  }

  /** Returns the address of `bytes` bytes that may hold anything. A vector load may run past their end. */
  allocate(bytes: number): number {
    const address = this.top;
    this.top += Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    const lacking = this.top + ALIGNMENT - 4 * this.floats.length;
    if (lacking > 0) {
      const spare = this.top < MOST_DOUBLED_BYTES ? this.top : 0;
      this.memory.grow(Math.ceil((lacking + spare) / PAGE_BYTES));
      this.buffer = this.memory.buffer;
      this.floats = new Float32Array(this.buffer);
      this.shorts = new Int16Array(this.buffer);
      this.doubles = new Float64Array(this.buffer);
    }
    return address;
  }

  allocateZeros(bytes: number): number {
    const address = this.allocate(bytes);
    this.fillFloats(address, 0, Math.ceil(bytes / 4));
    return address;
  }

  /** Copies an array that lies outside this heap into it. */
  put(values: ArrayBufferView): number {
    const address = this.allocate(values.byteLength);
    if (values instanceof Float64Array) this.doubles.set(values, address >>> 3);
    else if (values instanceof Float32Array) this.floats.set(values, address >>> 2);
    else this.u8(address, values.byteLength).set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    return address;
  }

  /** Copies `count` values from `values[start]`. */
  copyFloats(address: number, values: Float32Array, start: number, count: number): void {
    copyCells(this.floats, address >>> 2, values, start, count);
  }

  /** Copies `count` labels from `labels[start]`. */
  copyLabels(address: number, labels: Int16Array | Uint16Array, start: number, count: number): void {
    copyCells<Int16Array | Uint16Array>(this.shorts, address >>> 1, labels, start, count);
  }

  float(address: number): number {
    return this.floats[address >>> 2];
  }

  fillFloats(address: number, value: number, count: number): void {
    const { floats } = this;
    const first = address >>> 2;
    if (count > FEW) floats.fill(value, first, first + count);
    else for (let at = 0; at < count; at++) floats[first + at] = value;
  }

  /** Copies `count` values out to `target[start]`, as the type that it holds. */
  copyOut(target: Float64Array | Float32Array | Int16Array, start: number, address: number, count: number): void {
    if (target instanceof Float32Array) copyCells(target, start, this.floats, address >>> 2, count);
    else if (target instanceof Int16Array) copyCells(target, start, this.shorts, address >>> 1, count);
    else copyCells(target, start, this.doubles, address >>> 3, count);
  }

  /** Frees everything. */
  reset(): void {
    this.top = FIRST_ADDRESS;
  }

  u8(address: number, length: number): Uint8Array {
    return new Uint8Array(this.buffer, address, length);
  }

  u16(address: number, length: number): Uint16Array {
    return new Uint16Array(this.buffer, address, length);
  }

  i16(address: number, length: number): Int16Array {
    return new Int16Array(this.buffer, address, length);
  }

  i32(address: number, length: number): Int32Array {
    return new Int32Array(this.buffer, address, length);
  }

  u32(address: number, length: number): Uint32Array {
    return new Uint32Array(this.buffer, address, length);
  }

  f32(address: number, length: number): Float32Array {
    return new Float32Array(this.buffer, address, length);
  }

  f64(address: number, length: number): Float64Array {
    return new Float64Array(this.buffer, address, length);
  }
}

/** The smallest multiple of `multiple` that is at least `count`: the length of a row padded for SIMD. */
export function padded(count: number, multiple: number): number {
  return Math.ceil(count / multiple) * multiple;
}
