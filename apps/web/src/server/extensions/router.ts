import { router } from "../trpc.ts";

export const extensionRouter = router({});
