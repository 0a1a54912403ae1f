import type pg from "pg";

/**
 * Left to the system, either side takes two hours to notice a machine that vanished. Until then the server would keep
 * its locks, and a listener would hear nothing. The probes also keep a firewall from dropping a quiet connection.
 */
const probeSeconds = 10;

const required = [
  // Prisma's adapter drops the offset of each time that it reads or writes, and `pg` reads only ISO dates.
  "TimeZone=UTC",
  "DateStyle=ISO",
  `tcp_keepalives_idle=${probeSeconds}`,
  "tcp_keepalives_interval=5",
  "tcp_keepalives_count=3",
];

/** What every connection to the database starts from. `settings` are further ones for its session, as `name=value`. */
export function connectionTo(url = process.env.DATABASE_URL ?? "", settings: string[] = []) {
  // `pg` would let the address's own `options` replace ours and BullMQ's, so they are moved in front of them.
  const [address, query = ""] = url.split(/\?(.*)/s);
  const others = query.split("&").filter((parameter) => !parameter.startsWith("options="));
  const own = new URLSearchParams(query).get("options") ?? process.env.PGOPTIONS ?? "";
  return {
    connectionString: query ? `${address}?${others.join("&")}` : url,
    options: [own, ...required, ...settings].join(" -c ").trim(),
    keepAlive: true,
    keepAliveInitialDelayMillis: probeSeconds * 1000,
  } satisfies pg.ClientConfig;
}
