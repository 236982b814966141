// Builds dist/, which is committed because `go install` runs no generator.
// With --check it only reports whether dist/ matches the source.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const common = { bundle: true, minify: true, write: false, target: "es2022", legalComments: "none", outdir: "dist" };
const mapExports = "export { AttributionControl, Map, Marker, NavigationControl, ScaleControl, setWorkerUrl }";

// MapLibre has files of its own, so that a change to the page rewrites only a small one.
const builds = await Promise.all([
  build({ ...common, entryPoints: { page: "src/main.ts" } }),
  build({ ...common, entryPoints: { page: "src/styles/page.css" }, loader: { ".woff2": "dataurl" } }),
  build({
    ...common,
    stdin: { contents: `${mapExports} from "maplibre-gl"`, resolveDir: "." },
    globalName: "maplibregl",
    define: { "import.meta.url": '""' },
  }),
  build({ ...common, entryPoints: ["node_modules/maplibre-gl/dist/maplibre-gl-worker.mjs"] }),
]);
const names = ["page.js", "page.css", "maplibre.js", "maplibre-worker.js"];
const files = new Map(builds.map((result, i) => [names[i], result.outputFiles[0].text]));
files.set("licences.txt", licences());

for (const [name, text] of files) {
  const path = `dist/${name}`;
  if (name.endsWith(".js") && /<\/?script|<!--/i.test(text)) {
    throw new Error(`${path} holds markup that would end its script element`);
  }
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
    console.error(`${path} does not match its source; run "npm run build"`);
    process.exitCode = 1;
  }
}

function licences() {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  return Object.entries(packages)
    .filter(([path, about]) => path && !about.dev && !path.includes("@types/"))
    .map(([path, about]) => {
      const file = readdirSync(path).find((name) => /^licen[cs]e/i.test(name));
      const text = file ? readFileSync(`${path}/${file}`, "utf8") : `Licence: ${about.license}`;
      return `== ${path.split("node_modules/").at(-1)} ${about.version} ==\n\n${text.replaceAll("\r", "").trim()}\n`;
    })
    .join("\n");
}
