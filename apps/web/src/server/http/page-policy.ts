import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

const built = ".next/server";

async function inlineScriptsOf(page: string): Promise<string[]> {
  const html = await readFile(join(built, page), "utf8");
  return [...html.matchAll(/<script\b[^>]*>(.*?)<\/script>/gs)].flatMap(([, script]) => script || []);
}

/** The content security policy of the pages. They are static, so their inline scripts are allowed by hash. */
export async function readPagePolicy(): Promise<string> {
  const pages = (await readdir(built, { recursive: true })).filter((path) => path.endsWith(".html"));
  const scripts = new Set((await Promise.all(pages.map(inlineScriptsOf))).flat());
  const hashes = [...scripts].map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  return [
    "default-src 'none'",
    `script-src 'self' ${hashes.join(" ")}`,
    "style-src 'self' 'unsafe-inline'",
    // Whatever a model writes, the page loads nothing from another host.
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}
