// Run runtime_compiler.py in the browser's Python, on the files that arrive on standard input.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const [script, python, archive] = process.argv.slice(2);
const files = new Uint8Array(await buffer(process.stdin));
const { loadPyodide } = await import(pathToFileURL(join(python, "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.runPython(readFileSync(script, "utf8"));
writeFileSync(archive, pyodide.globals.get("archived")(pyodide.toPy(files), basename(archive)).toJs());
