// All in one process, so that a signal sent to `npm start` reaches the launcher.
await import("./install.js");
await import("./build.js");
process.argv.splice(2, 0, "start");
await import("../apps/cli/bin/wheelhouse.js");
