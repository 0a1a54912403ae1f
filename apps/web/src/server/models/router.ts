import { catalogue } from "@wheelhouse/core/models/catalogue";
import {
  discoverModels,
  listProviders,
  providerInput,
  removeProvider,
  saveProvider,
  setDefaultModel,
  testProvider,
} from "@wheelhouse/core/models/providers";
import { z } from "zod";
import { id, personProcedure, router } from "../trpc.ts";

const admin = personProcedure("admin");

export const modelRouter = router({
  list: personProcedure("viewer").query(async () => {
    const { models, defaultName, fixedDefault } = await catalogue();
    return {
      models: models.map(({ name, window, priced }) => ({ name, window, priced })),
      defaultName,
      defaultIsFixed: fixedDefault !== undefined,
    };
  }),

  setDefault: admin.input(z.object({ name: z.string().max(300) })).mutation(({ input }) => setDefaultModel(input.name)),

  providers: admin.query(() => listProviders()),
  discover: admin.input(providerInput).mutation(({ input }) => discoverModels(input)),
  test: admin.input(providerInput).mutation(({ ctx, input }) => testProvider(input, ctx.person.id)),
  saveProvider: admin.input(providerInput).mutation(({ input }) => saveProvider(input)),
  removeProvider: admin.input(z.object({ id })).mutation(({ input }) => removeProvider(input.id)),
});
