// Run runtime_compiler.py in the browser's Python, on the files that arrive on standard input, and compress the result.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { constants, gzipSync, zstdCompressSync } from "node:zlib";

// Level 19 saves a tenth, in ten times as long.
const ZSTD = { params: { [constants.ZSTD_c_compressionLevel]: 12, [constants.ZSTD_c_windowLog]: 26 } };

const [script, python, folder] = process.argv.slice(2);
const sources = new Uint8Array(await buffer(process.stdin));
const { loadPyodide } = await import(pathToFileURL(join(python, "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.runPython(readFileSync(script, "utf8"));
for (const [name, bytes] of pyodide.globals.get("archives")(pyodide.toPy(sources)).toJs()) {
  const compressed = name.endsWith(".zst")
    ? zstdCompressSync(bytes, { ...ZSTD, pledgedSrcSize: bytes.length })
    : gzipSync(bytes);
  writeFileSync(join(folder, name), compressed);
}
