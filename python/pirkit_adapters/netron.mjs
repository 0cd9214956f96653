// Answers the kind `graph` with the nodes that Netron shows. Arguments: its folder and version.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { pathToFileURL } from "node:url";

const [source, version] = process.argv.slice(2);

// Node.js takes Netron's files for modules only beside a package.json, which its wheel lacks.
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "pirkit-netron-"));
for (const file of fs.readdirSync(source).filter(name => name.endsWith(".js"))) {
  fs.copyFileSync(path.join(source, file), path.join(folder, file));
}
fs.writeFileSync(path.join(folder, "package.json"), '{"type": "module"}');
const load = name => import(pathToFileURL(path.join(folder, `${name}.js`)));
const [{ ModelFactory }, protobuf, json, schema] = await Promise.all(
  ["paddle", "protobuf", "json", "paddle-proto"].map(load),
).finally(() => fs.rmSync(folder, { recursive: true }));

// Netron draws feeds and fetches as the ends of the graph. Under another name they stay nodes.
const PORT = "_port";
const unfolded = type => type.replace(/^(1\.)?(feed|fetch)$/, `$&${PORT}`);
const { ProgramDesc } = schema.paddle.framework.proto;
const decode = ProgramDesc.decode;
ProgramDesc.decode = reader => {
  const program = decode(reader);
  for (const op of program.blocks.flatMap(block => block.ops)) op.type = unfolded(op.type);
  return program;
};

class Unsupported extends Error {}

// What Netron's own host gives a reader.
function contextOf(inputs) {
  const input = inputs.json ?? inputs.pdmodel;
  const bytes = new Uint8Array(typeof input === "string" ? Buffer.from(input) : Buffer.from(input.base64, "base64"));
  const context = {
    identifier: "model.pdmodel",
    type: "paddle.pb",
    metadata: () => ({ type: () => null, attribute: () => null }),
    require: () => schema,
    read: () => protobuf.BinaryReader.open(bytes),
    fetch: () => Promise.reject(new Error("there are no weights")),
  };
  if (inputs.json === undefined) return context;
  const value = json.TextReader.open(bytes).read();
  for (const op of value.program.regions[0].blocks[0].ops) {
    if (op.regions) throw new Unsupported("Netron adds what a region reads and makes to the edges of its op");
    op["#"] = unfolded(op["#"]);
  }
  return { ...context, type: "paddle.ir", value };
}

function plain(value) {
  if (Array.isArray(value)) return value.map(plain);
  if (value?.dimensions) return value.dimensions.map(size => (size === "?" ? -1 : plain(size)));
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "number" || Number.isFinite(value)) return value ?? "nothing";
  return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
}

const attributesOf = node => Object.fromEntries(node.attributes.map(({ name, value }) => [name, plain(value)]));

function legacyOp(node, block) {
  // A variable that is written again gets a second line in its name.
  const slots = list => Object.fromEntries(list.map(slot => [slot.name, slot.value.map(value => value.name.split("\n")[0])]));
  const op = node.type.name.replace(PORT, "");
  return { op, block, inputs: slots(node.inputs), outputs: slots(node.outputs), attributes: attributesOf(node) };
}

function pirOp(node) {
  const labels = list => list.map(edge => (edge.name === "0" ? null : edge.name));
  let op = node.name.replace(PORT, "");
  let attributes = attributesOf(node);
  if (op === "parameter") [op, attributes] = ["builtin.parameter", { parameter_name: attributes.name }];
  if (typeof attributes.place === "string") attributes.place = attributes.place.split(":")[0].toLowerCase();
  if (attributes.dtype?.startsWith?.("Undefined")) attributes.dtype = "Undefined"; // The file spells it longer.
  return { op, inputs: labels(node.inputs), outputs: labels(node.outputs), attributes };
}

async function answer({ inputs }) {
  try {
    const model = await new ModelFactory().open(contextOf(inputs));
    const describe = inputs.json === undefined ? legacyOp : pirOp;
    const ops = model.modules.flatMap((graph, block) =>
      graph.nodes.flatMap(node => [node, ...node.chain]).map(node => describe(node, block)),
    );
    return { status: "ok", outputs: { ops: JSON.stringify(ops) } };
  } catch (error) {
    return { status: error instanceof Unsupported ? "unsupported" : "rejected", message: error.message };
  }
}

const send = message => console.log(JSON.stringify(message));
send({ protocol: 1, name: "netron", version, releases: ["3.3"], kinds: ["graph"], formats: ["json", "pdmodel"] });
for await (const line of readline.createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  send({ id: request.id, ...(await answer(request)) });
}
