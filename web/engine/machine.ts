// The WebAssembly instance: its memory, the arrays and records in it, and calls of its kernels.
import type { Archive } from "./archive.ts";
import type { Contents, Kernels, Kind } from "./data.ts";

const PAGE = 1 << 16;
// The memory never grows, so no view of it goes stale. Pages that are not touched cost nothing.
const PAGES = 1536;
const STACK_TOP = 1 << 20;
const RESULT = STACK_TOP;
const EXCEPTION = RESULT + 64;
const HEAP = EXCEPTION + 64;
const MOST_KEPT = 16 << 20;
const ALIGNMENT = 64;

const VIEWS = {
  u1: Uint8Array,
  i1: Int8Array,
  u2: Uint16Array,
  i2: Int16Array,
  u4: Uint32Array,
  i4: Int32Array,
  i8: BigInt64Array,
  f4: Float32Array,
  f8: Float64Array,
};
/** NumPy's code for a type of number. */
export type Element = keyof typeof VIEWS;
type View<E extends Element> = E extends "i8" ? BigInt64Array : Float64Array | Int32Array;
export type Argument = number | bigint | boolean | Block | readonly Argument[];

/** An array or a record in the instance's memory. */
export class Block {
  constructor(
    readonly machine: Machine,
    readonly address: number,
    readonly element: string,
    readonly shape: readonly number[],
  ) {}

  get length(): number {
    return this.shape[0];
  }

  get bytes(): Uint8Array {
    return new Uint8Array(this.machine.buffer, this.address, bytesOf(this.element, this.shape));
  }
}

export class Numbers<E extends Element = Element> extends Block {
  get data(): View<E> {
    const View = VIEWS[this.element as Element];
    return new View(this.machine.buffer, this.address, countOf(this.shape)) as View<E>;
  }

  rows(start: number, end: number): Numbers<E> {
    const row = this.shape.slice(1);
    const address = this.address + start * bytesOf(this.element, row);
    return new Numbers(this.machine, address, this.element, [end - start, ...row]);
  }
}

/** One record if its shape is empty, and otherwise an array of them. */
export class Records extends Block {
  constructor(
    machine: Machine,
    address: number,
    readonly type: string,
    shape: readonly number[],
  ) {
    super(machine, address, `V${machine.layout(type).size}`, shape);
  }

  at(index: number): Records {
    const address = this.address + index * bytesOf(this.element, []);
    return new Records(this.machine, address, this.type, []);
  }

  /** A field. One that holds inner records is seen as the numbers that `as` names. */
  field<E extends Element = "i4">(name: string, as?: E): Numbers<E> {
    const found = this.machine.layout(this.type).fields[name];
    if (!found) throw new Error(`the record ${this.type} has no field ${name}`);
    const [offset, element, shape] = found;
    const seen = as ? [bytesOf(element, shape) / bytesOf(as, [])] : shape;
    return new Numbers(this.machine, this.address + offset, as ?? element, seen);
  }

  get(name: string): number {
    return Number(this.field(name).data[0]);
  }

  list(name: string): number[] {
    return Array.from(this.field(name).data, Number);
  }

  set(name: string, value: number | boolean): void {
    const field = this.field<Element>(name);
    field.data[0] = field.element === "i8" ? BigInt(value) : Number(value);
  }

  fill(archive: Archive<unknown>, contents: Contents, prefix = ""): this {
    for (const [name, stored] of Object.entries(contents)) {
      this.field(prefix + name).bytes.set(archive.bytes(stored));
    }
    return this;
  }
}

function countOf(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

function bytesOf(element: string, shape: readonly number[]): number {
  return Number(element.slice(1)) * countOf(shape);
}

/** Memory is a stack. What a request takes is freed at its end, but for what is `kept`. */
export class Machine {
  readonly buffer: ArrayBuffer;
  private top = HEAP;
  private keptTop = HEAP;
  private readonly cache = new Map<string, unknown>();

  private constructor(
    memory: WebAssembly.Memory,
    private readonly exports: WebAssembly.Exports,
    private readonly kernels: Kernels,
    private readonly constants: Record<string, unknown>,
  ) {
    this.buffer = memory.buffer;
  }

  static async start(archive: Archive<Kernels>, constants: object): Promise<Machine> {
    const memory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES });
    const stack = new WebAssembly.Global({ value: "i32", mutable: true }, STACK_TOP);
    const env = { __linear_memory: memory, __stack_pointer: stack };
    const { tree } = archive;
    const { instance } = await WebAssembly.instantiate(archive.bytes(tree.code), { env });
    return new Machine(memory, instance.exports, tree, { ...tree.constants, ...constants });
  }

  /** A constant of the Python package, as `module.NAME`. */
  constant<Value = number>(name: string): Value {
    if (!(name in this.constants)) throw new Error(`the engine has no constant ${name}`);
    return this.constants[name] as Value;
  }

  layout(type: string): Kernels["records"][string] {
    return this.kernels.records[type];
  }

  /** An array whose contents are left as they were. */
  empty<E extends Element>(element: E, ...shape: number[]): Numbers<E> {
    return new Numbers(this, this.take(bytesOf(element, shape)), element, shape);
  }

  zeros<E extends Element>(element: E, ...shape: number[]): Numbers<E> {
    const array = this.empty(element, ...shape);
    array.bytes.fill(0);
    return array;
  }

  array<E extends Element>(element: E, values: ArrayLike<number | bigint>, ...shape: number[]) {
    const array = this.empty(element, ...(shape.length ? shape : [values.length]));
    const data: View<Element> = array.data;
    for (let at = 0; at < values.length; at++) {
      data[at] = element === "i8" ? BigInt(values[at]) : values[at];
    }
    return array;
  }

  /** A zeroed record, or an array of them. */
  record(type: string, ...shape: number[]): Records {
    const address = this.take(this.layout(type).size * countOf(shape));
    const record = new Records(this, address, type, shape);
    record.bytes.fill(0);
    return record;
  }

  /** Copies of records, as an array from which a kernel can pick. */
  stack(type: string, records: readonly Records[]): Records {
    const stacked = this.record(type, records.length);
    for (const [at, record] of records.entries()) stacked.at(at).bytes.set(record.bytes);
    return stacked;
  }

  /** What `make` gives, which stays in memory for later requests. */
  kept<Value>(key: string, make: () => Value): Value {
    if (!this.cache.has(key)) {
      this.cache.set(key, make());
      this.keptTop = this.top;
    }
    return this.cache.get(key) as Value;
  }

  /** Do some work, and free the memory that it took. */
  briefly<Value>(work: () => Value): Value {
    const top = this.top;
    try {
      return work();
    } finally {
      this.top = Math.max(top, this.keptTop);
    }
  }

  answer<Value>(request: () => Value): Value {
    if (this.keptTop > MOST_KEPT) {
      this.cache.clear();
      this.top = this.keptTop = HEAP;
    }
    return this.briefly(request);
  }

  /** Call a kernel, and return the whole numbers that it gives. */
  call(name: string, ...given: Argument[]): number[] {
    const { takes, gives } = this.kernels.signatures[name];
    const spread: (number | bigint)[] = [RESULT, EXCEPTION];
    spreadOut(takes, given, spread, name);
    (this.exports[name] as CallableFunction)(...spread);
    if (gives === "none") return [];
    const count = Array.isArray(gives) ? gives.length : 1;
    return Array.from(new BigInt64Array(this.buffer, RESULT, count), Number);
  }

  private take(bytes: number): number {
    const address = this.top;
    const top = address + Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    if (top > PAGES * PAGE) throw new Error("this request needs more memory than the engine has");
    this.top = top;
    return address;
  }
}

/** Write a value as Numba passes it. Kernels check nothing, so its type is checked here. */
function spreadOut(kind: Kind, value: Argument, out: (number | bigint)[], kernel: string): void {
  if (Array.isArray(kind) && Array.isArray(value) && kind.length === value.length) {
    for (let at = 0; at < kind.length; at++) spreadOut(kind[at], value[at], out, kernel);
  } else if (value instanceof Block && kind === value.element + "[]".repeat(value.shape.length)) {
    spreadBlock(value, out);
  } else if (typeof value !== "object" && kind === "int64") {
    out.push(BigInt(value));
  } else if (typeof value !== "object" && (kind === "float64" || kind === "bool")) {
    out.push(Number(value));
  } else {
    throw new Error(`the kernel ${kernel} takes ${kind}, and was given something else`);
  }
}

function spreadBlock({ address, element, shape }: Block, out: (number | bigint)[]): void {
  if (!shape.length) {
    out.push(address);
    return;
  }
  // An array starts with two pointers for Numba's counting of references, which is switched off.
  out.push(0, 0, BigInt(countOf(shape)), BigInt(bytesOf(element, [])), address);
  for (const size of shape) out.push(BigInt(size));
  for (let axis = 1; axis <= shape.length; axis++) {
    out.push(BigInt(bytesOf(element, shape.slice(axis))));
  }
}
