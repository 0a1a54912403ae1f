import { router } from "../trpc.ts";

export const asideRouter = router({});
