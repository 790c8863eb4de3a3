// Python, away from the page so that no check can freeze it. The folders in the address are named after their contents.
const runtime = new URL(import.meta.url).searchParams;
const python = new URL(`${runtime.get("python")}/`, import.meta.url);
const checker = new URL(`${runtime.get("checker")}/`, import.meta.url);

const UNPACK = `
import marshal, os, site
from compression import zstd

def unpack(archive):
    for name, content in marshal.loads(zstd.decompress(archive.to_bytes())).items():
        path = f"{site.getsitepackages()[0]}/{name}"
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb", buffering=0) as file:
            file.write(content)

unpack`;

let bytes = 0;

async function fetched(address) {
  let response = await fetch(address, { cache: "force-cache" });
  if (!response.ok) response = await fetch(address, { cache: "reload" }); // the cache may hold a failure
  if (!response.ok) throw new Error(`${response.status} for ${address}`);
  return response;
}

async function counted(address) {
  const transform = (chunk, out) => {
    postMessage({ loaded: (bytes += chunk.length) / runtime.get("bytes") });
    out.enqueue(chunk);
  };
  return (await fetched(address)).body.pipeThrough(new TransformStream({ transform }));
}

async function interpreter() {
  const zipped = await counted(new URL("stdlib.zip.bin", python));
  const stdlib = new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).blob();
  const { loadPyodide } = await import(new URL("pyodide.mjs", python));
  const stdLibURL = URL.createObjectURL(await stdlib);
  return new Promise((resolve, reject) => {
    // Pyodide only logs a failure to fetch its WebAssembly, and then waits for ever.
    const { instantiateStreaming } = WebAssembly;
    WebAssembly.instantiateStreaming = (...parameters) => instantiateStreaming(...parameters).catch(reject);
    loadPyodide({ stdLibURL }).then(resolve, reject);
  });
}

async function start() {
  const archive = async (address) => new Response(await counted(address)).arrayBuffer();
  const addresses = [new URL("packages.zst", python), new URL("checker.zst", checker)];
  const [pyodide, ...archives] = await Promise.all([interpreter(), ...addresses.map(archive)]);
  const unpack = pyodide.runPython(UNPACK);
  for (const content of archives) unpack(content);
  const { respond } = pyodide.pyimport("prml_core.online.markers");
  postMessage({ loaded: 1, ready: true });
  return (marker, action, parameters) => JSON.parse(respond(pyodide.toPy(marker), action, pyodide.toPy(parameters)));
}

let started;

onmessage = async ({ data: { id, marker, action, parameters } }) => {
  let stage = "load";
  try {
    const respond = await (started ??= start());
    const pickle = marker && new Uint8Array(await (await fetched(marker)).arrayBuffer());
    stage = "run";
    postMessage({ id, reply: marker && respond(pickle, action, parameters) });
  } catch (error) {
    console.error(error);
    // After an exception of Python's own it can go on, unlike after running out of stack or memory.
    postMessage({ id, failed: stage, alive: stage === "run" && error.name === "PythonError" });
  }
};
