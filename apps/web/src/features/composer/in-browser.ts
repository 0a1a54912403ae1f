import type { BuiltinArgs, BuiltinName } from "@wheelhouse/commands";
import type { Outcome } from "../../server/commands/outcome.ts";
import { asideCommands } from "../asides/commands.ts";
import { contextCommands } from "../context/commands.ts";
import type { Details } from "../conversation/details.ts";
import type { LiveStore } from "../conversation/live-store.ts";
import type { Client } from "../conversation/requests.ts";
import { exportCommands } from "../export/commands.ts";
import { goalCommands } from "../goals/commands.ts";
import { historyCommands } from "../history/commands.ts";
import { todoCommands } from "../todo/commands.ts";
import { workerCommands } from "../workers/commands.ts";
import type { Desk } from "./desk.ts";
import type { Outgoing } from "./outbox.ts";

export type BrowserContext = {
  client: Client;
  details: Details;
  live: LiveStore;
  desk: Desk;
  /** The line as it was typed. */
  outgoing: Outgoing;
  /** Leaves the line to the server's handler after all. */
  toServer(): Promise<Outcome>;
};

/** A handler that throws shows its error's message, and the line goes back into the composer. */
export type BrowserCommands = { [Name in BuiltinName]?: (args: BuiltinArgs<Name>, context: BrowserContext) => unknown };

/** Built-ins that the page carries out in its own way. All others go to the server. */
export const inBrowser: BrowserCommands = {
  ...contextCommands,
  ...asideCommands,
  ...todoCommands,
  ...goalCommands,
  ...workerCommands,
  ...historyCommands,
  ...exportCommands,
};
