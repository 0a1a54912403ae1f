import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { unlessGone } from "./processes.ts";

export type HostSettings = {
  /** Without credentials. */
  npmRegistry: URL;
  pipIndex: URL;
  /** With credentials, so they stay in the worker. */
  httpProxy?: URL;
  httpsProxy?: URL;
  noProxy: string[];
  /** The path of a bundle of certificates, by the variable that names it. */
  certificates: Record<string, string>;
};

export const publicNpm = new URL("https://registry.npmjs.org/");
export const publicPip = new URL("https://pypi.org/simple");

const certificateVariables = [
  ...["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "CURL_CA_BUNDLE"],
  ...["REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO", "CARGO_HTTP_CAINFO"],
];

export const readIfThere = (path: string): string => unlessGone(() => readFileSync(path, "utf8")) ?? "";

/** How the host itself reaches package registries. */
export function readHostSettings(): HostSettings {
  const npm = settingsOf("npm_config_", [
    variable("npm_config_userconfig") ?? join(homedir(), ".npmrc"),
    variable("npm_config_globalconfig") ?? join(dirname(dirname(process.execPath)), "etc/npmrc"),
  ]);
  const pip = settingsOf("pip_", [
    variable("pip_config_file") ?? join(homedir(), ".config/pip/pip.conf"),
    join(homedir(), ".pip/pip.conf"),
    "/etc/pip.conf",
  ]);
  const certificates = [
    ...certificateVariables.map((name) => [name, process.env[name]]),
    ["npm_config_cafile", npm("cafile")],
    ["PIP_CERT", pip("cert")],
  ];
  return {
    npmRegistry: withoutCredentials(webAddress(npm("registry")) ?? publicNpm),
    pipIndex: withoutCredentials(webAddress(pip("index-url")) ?? publicPip),
    httpProxy: webAddress(variable("http_proxy") ?? npm("proxy")),
    httpsProxy: webAddress(variable("https_proxy") ?? npm("https-proxy") ?? npm("proxy")),
    noProxy: (variable("no_proxy") ?? npm("noproxy") ?? "").toLowerCase().match(/[^\s,]+/g) ?? [],
    certificates: Object.fromEntries(certificates.filter(([, path]) => path)),
  };
}

const variable = (name: string) => process.env[name] || process.env[name.toUpperCase()] || undefined;

/** npm and pip both take a setting from the environment, else from the first `key = value` file that has it. */
function settingsOf(prefix: string, paths: string[]) {
  const text = paths.map(readIfThere).join("\n");
  return (key: string) =>
    variable(prefix + key.replaceAll("-", "_")) ?? new RegExp(`^${key} *= *["']?([^\\s"']+)`, "m").exec(text)?.[1];
}

function webAddress(text: string | undefined): URL | undefined {
  if (!text || text === "null" || text === "false") return undefined;
  const address = text.includes("://") ? text : `http://${text}`;
  return /^https?:/.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

const withoutCredentials = (url: URL) => new URL(url.origin + url.pathname);
