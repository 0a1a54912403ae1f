import { router } from "../trpc.ts";

export const mcpRouter = router({});
