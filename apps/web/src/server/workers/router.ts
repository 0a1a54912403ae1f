import { router } from "../trpc.ts";

export const workerRouter = router({});
