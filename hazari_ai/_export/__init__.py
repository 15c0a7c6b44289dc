"""The engine as WebAssembly, and the folder that `hazari export` writes."""
