import { router } from "../trpc.ts";

export const contextRouter = router({});
