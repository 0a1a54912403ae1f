import type { ModelPrice, PriceCalculation } from "@pydantic/genai-prices";
import type { Connection } from "./connections.ts";
import { makerOf, makersId } from "./model-id.ts";
import { recentListings } from "./recent-prices.ts";
import type { Listing, Rates } from "./types.ts";

function listedRates(price: ModelPrice): Rates[] | undefined {
  const { input_mtok: input, output_mtok: output } = price;
  if (input === undefined || output === undefined) return undefined;
  const columns = {
    input,
    output,
    cacheRead: price.cache_read_mtok ?? input,
    cacheWrite: price.cache_write_mtok ?? input,
  };
  const starts = Object.values(columns).flatMap((column) =>
    typeof column === "number" ? [] : column.tiers.map((tier) => tier.start),
  );
  return [...new Set([0, ...starts])]
    .sort((a, b) => a - b)
    .map((above) => {
      const at = (column: typeof input) =>
        typeof column === "number"
          ? column
          : (column.tiers.findLast((tier) => tier.start <= above)?.price ?? column.base);
      return {
        above,
        input: at(input),
        output: at(output),
        cacheRead: at(columns.cacheRead),
        cacheWrite: at(columns.cacheWrite),
      };
    });
}

const listed = ({ model, model_price }: PriceCalculation): Listing => ({
  window: model.context_window,
  rates: listedRates(model_price),
});

/** What is published of a model at this address, else by its maker. */
export async function findListing({ kind, baseUrl }: Connection, id: string): Promise<Listing | undefined> {
  if (kind === "ollama") return;
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const host = findProvider({ providerApiUrl: baseUrl });
  const atHost = host && calcPrice({}, id, { provider: host });
  const ownId = makersId(id);
  // The package would match such a variant to its plain model, whose price it does not have.
  const providerId = /(:free|-fast)$/.test(ownId) ? undefined : makerOf(ownId);
  const atMaker = providerId && calcPrice({}, ownId, { providerId });
  // Its OpenRouter entries for Gemini lack the dearer tier for long requests.
  const found = atMaker && providerId === "google" && atMaker.model.id === ownId ? atMaker : atHost || atMaker;
  return found ? listed(found) : recentListings.get(ownId.replace(/[-@]\d{4}-?\d\d-?\d\d$/, "").replace(".", "-"));
}
