import { commandRouter } from "./commands/router.ts";
import { conversationRouter } from "./conversations/router.ts";
import { inboxRouter } from "./inbox/router.ts";
import { watchChanges } from "./live/changes.ts";
import { modelRouter } from "./models/router.ts";
import { accountRouter } from "./people/account-router.ts";
import { invitationRouter, peopleRouter } from "./people/router.ts";
import { agentRouter, spaceRouter } from "./spaces/router.ts";
import { personProcedure, router } from "./trpc.ts";

export const appRouter = router({
  account: accountRouter,
  people: peopleRouter,
  invitation: invitationRouter,
  model: modelRouter,
  space: spaceRouter,
  agent: agentRouter,
  conversation: conversationRouter,
  command: commandRouter,
  inbox: inboxRouter,
  changes: personProcedure("viewer").subscription(({ ctx, signal }) => watchChanges(ctx.caller, signal)),
});

export type AppRouter = typeof appRouter;
