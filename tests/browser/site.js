// What the suites share. KINEO_COMMAND and KINEO_CHROMIUM name the two programs that they run.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const testDirectory = path.dirname(fileURLToPath(import.meta.url));
const contentTypes = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".png": "image/png" };
const viewport = { width: 320, height: 180 };
const emptyPage = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">{"imports": {
  "three": "/node_modules/three/build/three.module.js",
  "three/addons/": "/node_modules/three/examples/jsm/"}}</script>`;

/** Runs the command and returns what it printed. */
export function runKineo(...commandArguments) {
  return execFileSync(process.env.KINEO_COMMAND, commandArguments, { encoding: "utf8", maxBuffer: 1 << 28 });
}

/** Serves an empty page, `directory` as /output, the three.js example as /example, and this suite's own files. */
async function startServer(directory) {
  const roots = [
    ["/output/", directory],
    ["/example/baked/", directory],
    ["/example/node_modules/", path.join(testDirectory, "node_modules")],
    ["/example/", path.join(testDirectory, "../../examples/three")],
    ["/", testDirectory],
  ];
  const server = createServer(async (request, response) => {
    const pathname = path.posix.normalize(decodeURIComponent(new URL(request.url, "http://127.0.0.1").pathname));
    if (pathname === "/") {
      response.writeHead(200, { "content-type": "text/html" }).end(emptyPage);
      return;
    }
    const [prefix, root] = roots.find(([start]) => pathname.startsWith(start));
    const bytes = await readFile(path.join(root, pathname.slice(prefix.length))).catch(() => null);
    const type = contentTypes[path.extname(pathname)] ?? "text/plain";
    response.writeHead(bytes ? 200 : 404, { "content-type": type }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** A temporary directory, a server and a browser. */
export async function startTestSite() {
  const directory = mkdtempSync(path.join(tmpdir(), "kineo-"));
  const server = await startServer(directory);
  server.unref();
  const browser = await chromium.launch({
    executablePath: process.env.KINEO_CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });

  /** Returns the result of `callback` for the page at `address`, and fails if the page reports an error. */
  async function visitPage(address, callback) {
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(120_000);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(`http://127.0.0.1:${server.address().port}${address}`);
    const result = await callback(page).catch((error) => errors.push(error.message));
    await page.close();
    if (errors.length > 0) throw new Error(errors.join("\n"));
    return result;
  }

  return {
    directory,
    visitPage,
    /** Returns the result of the function `name` of page/`script`.js for `request`. */
    callPageFunction: (script, name, request) =>
      visitPage("/", (page) =>
        page.evaluate(async ([url, key, argument]) => (await import(url))[key](argument), [`/page/${script}.js`, name, request]),
      ),
    async close() {
      await browser.close();
      server.close();
      rmSync(directory, { recursive: true });
    },
  };
}
