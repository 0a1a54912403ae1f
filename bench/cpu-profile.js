// Does what `--cpu-prof` does, which Node 20 refuses in NODE_OPTIONS. The services load it, so it is plain JavaScript.
import { mkdirSync, writeFileSync } from "node:fs";
import { Session } from "node:inspector";
import { dirname } from "node:path";
import { isMainThread } from "node:worker_threads";

const service = process.argv[1]?.match(/apps\/(web|worker)\/dist\/main\.js$/)?.[1];

if (service && isMainThread) {
  const path = `${process.env.BENCH_PROFILE_PREFIX}-${service}.cpuprofile`;
  const session = new Session();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.start");
  process.on("exit", () =>
    session.post("Profiler.stop", (_error, { profile }) => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, JSON.stringify(profile));
    }),
  );
}
