import { commandRouter } from "./commands/router.ts";
import { conversationRouter } from "./conversations/router.ts";
import { router } from "./trpc.ts";

export const appRouter = router({
  conversation: conversationRouter,
  command: commandRouter,
});

export type AppRouter = typeof appRouter;
