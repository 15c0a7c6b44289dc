// Random numbers without state, as in `hazari_ai/_engine/dealing.py`. Kernels make them.
import type { Machine, Numbers } from "./machine.ts";

export type Keys = Numbers<"i8">;

/** The CRC-32 that zlib computes. */
export function checksum(bytes: Iterable<number>): number {
  let sum = ~0;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}

const encoder = new TextEncoder();

/** Keys for another use on the same deals, independent of the first. */
export function subkeys(keys: Keys, purpose: string): Keys {
  const salted = keys.machine.empty("i8", keys.length);
  salted.data.set(keys.data);
  keys.machine.call("salt_keys", checksum(encoder.encode(purpose)), salted);
  return salted;
}

/** A key for each of the first deals of the stream (seed, purpose). */
export function dealKeys(machine: Machine, seed: number, purpose: string, count: number): Keys {
  const [root] = subkeys(machine.array("i8", [seed]), purpose).data;
  const keys = machine.empty("i8", count);
  const numbers = keys.data;
  for (let at = 0; at < count; at++) numbers[at] = BigInt(at);
  machine.call("numbers_to_keys", root, keys);
  return keys;
}

/** Each key's top 53 bits, as a number from 0 up to 1. */
export function fractions(keys: Keys): Float64Array {
  const halves = new Uint32Array(keys.machine.buffer, keys.address, 2 * keys.length);
  return Float64Array.from({ length: keys.length }, (_, at) => {
    return (halves[2 * at + 1] * 2 ** 21 + (halves[2 * at] >>> 11)) / 2 ** 53;
  });
}

/** For each key, a sorted pack dealt out in hands of `cards`: [deal, hand, card]. */
export function dealHands(pack: number[], cards: number, keys: Keys): Numbers<"u1"> {
  const { machine } = keys;
  const hands = machine.empty("u1", keys.length, pack.length / cards, cards);
  const owners = machine.empty("u1", pack.length);
  machine.call("deal_each", machine.array("u1", pack), subkeys(keys, "cards"), owners, hands);
  return hands;
}
