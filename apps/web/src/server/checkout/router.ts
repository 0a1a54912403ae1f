import { router } from "../trpc.ts";

export const checkoutRouter = router({});
