export { startTestCluster as default } from "./database.ts";
