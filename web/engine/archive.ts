// Reads what `hazari_ai/_export/archive.py` packs.

/** An array in an archive: its start, its bytes an element, its length, and its form. */
export type Stored = [start: number, width: number, length: number, isDifferenced: boolean];

export class Archive<Tree> {
  readonly tree: Tree;
  private readonly arrays: Uint8Array;

  constructor(contents: Uint8Array) {
    const end = 4 + lengthAt(contents, 0);
    this.tree = JSON.parse(new TextDecoder().decode(contents.subarray(4, end)));
    this.arrays = contents.subarray(end);
  }

  /** An array's bytes, as they lie in memory. */
  bytes([start, width, length, isDifferenced]: Stored): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(width * length);
    for (let plane = 0; plane < width; plane++) {
      const first = start + plane * length;
      for (let at = 0; at < length; at++) bytes[at * width + plane] = this.arrays[first + at];
    }
    if (isDifferenced) {
      const numbers = unsigned(bytes, width);
      for (let at = 1; at < length; at++) numbers[at] += numbers[at - 1];
    }
    return bytes;
  }

  numbers(stored: Stored): Unsigned {
    return unsigned(this.bytes(stored), stored[1]);
  }
}

type Unsigned = Uint8Array | Uint16Array | Uint32Array;

function unsigned(bytes: Uint8Array, width: number): Unsigned {
  if (width === 1) return bytes;
  return width === 2 ? new Uint16Array(bytes.buffer) : new Uint32Array(bytes.buffer);
}

function lengthAt(bytes: Uint8Array, at: number): number {
  return new DataView(bytes.buffer, bytes.byteOffset).getUint32(at, true);
}

/** The contents of each of some archives that lie in a row. */
export function unzipEach(data: Uint8Array): Promise<Uint8Array[]> {
  const parts = [];
  for (let at = 0; at < data.length; at += 4 + lengthAt(data, at)) {
    parts.push(unzip(data.slice(at + 4, at + 4 + lengthAt(data, at))));
  }
  return Promise.all(parts);
}

async function unzip(zipped: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const reader = stream.getReader();
  // A gzip stream ends with the length of what it holds.
  const contents = new Uint8Array(lengthAt(zipped, zipped.length - 4));
  for (let filled = 0; filled < contents.length; ) {
    const { value } = await reader.read();
    if (!value) throw new Error("the engine's data is cut short");
    contents.set(value, filled);
    filled += value.length;
  }
  return contents;
}
