// Bundles the page into page.js and page.css, with the licences of the packages in it.
// Usage: node bundle.js FOLDER
import { buildSync } from "esbuild";
import fs from "node:fs";
import path from "node:path";

const folder = process.argv[2];
const { outputFiles, metafile } = buildSync({
  entryPoints: { page: "sim/viewer/page/main.ts" },
  outdir: folder,
  bundle: true,
  minify: true,
  target: ["chrome111", "firefox113", "safari16.4"],
  metafile: true,
  write: false,
});

function licenceOf(name) {
  const home = path.join("node_modules", name);
  const file = fs.readdirSync(home).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} has no licence file`);
  return `${name}\n\n${fs.readFileSync(path.join(home, file), "utf8").trim()}\n`;
}

const packages = Object.values(metafile.outputs)
  .flatMap((output) => Object.entries(output.inputs))
  .filter(([, input]) => input.bytesInOutput > 0)
  .flatMap(([file]) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []);
const licences = [
  `hotloop\n\n${fs.readFileSync("LICENSE", "utf8").trim()}\n`,
  ...[...new Set(packages)].sort().map(licenceOf),
].join("\n----\n\n");

fs.mkdirSync(folder, { recursive: true });
fs.writeFileSync(path.join(folder, "licences.txt"), licences);
for (const file of outputFiles) {
  // Reports are copies of the bundle, so the licences go inside it too.
  const text = file.path.endsWith(".js") ? `${file.text}/*\n${licences}*/\n` : file.text;
  if (/<\/script|<\/style|<!--|\r/i.test(text)) throw new Error(`${file.path} cannot be inlined`);
  fs.writeFileSync(file.path, text);
}
