// Times an exported package for `experiments/benchmarks/javascript_speed.py`, which it answers a
// line at a time, so that Node and Python can take turns.
import { createInterface } from "node:readline";

/** The processor's seconds, those of the threads that compile WebAssembly included. */
function clock() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

const start = clock();
const hazari = await (await import(process.argv[2])).load();
console.log(JSON.stringify({ seconds: clock() - start }));

for await (const line of createInterface({ input: process.stdin })) {
  const { name, bodies, calls } = JSON.parse(line);
  const start = clock();
  for (let call = 0; call < calls; call++) hazari[name](bodies[call % bodies.length]);
  const seconds = (clock() - start) / calls;
  globalThis.gc();
  const { heapUsed, rss } = process.memoryUsage();
  console.log(JSON.stringify({ seconds, heap: heapUsed / 1e6, resident: rss / 1e6 }));
}
