import { router } from "../trpc.ts";

export const goalRouter = router({});
