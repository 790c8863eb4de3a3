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
  const response = await fetch(address, { cache: "force-cache" }).then((x) => (x.ok ? x : fetch(address, { cache: "reload" })));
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
  return loadPyodide({ stdLibURL: URL.createObjectURL(await stdlib) });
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

const started = start();

onmessage = async ({ data: { id, marker, action, parameters } }) => {
  let stage = "fetch";
  try {
    const respond = await started;
    const pickle = marker && new Uint8Array(await (await fetched(marker)).arrayBuffer());
    stage = "run";
    postMessage({ id, reply: marker && respond(pickle, action, parameters) });
  } catch (error) {
    console.error(error);
    postMessage({ failed: stage });
  }
};
