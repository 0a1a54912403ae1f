import { router } from "../trpc.ts";

export const todoRouter = router({});
