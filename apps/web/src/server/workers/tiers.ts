import { announce } from "@wheelhouse/core/events/changes";
import type { Tier } from "@wheelhouse/core/vibe/worker";
import { db } from "@wheelhouse/db";
import { fullModelName } from "../spaces/settings.ts";

export async function setTier(spaceId: string, tier: Tier, name: string | null): Promise<void> {
  const model = await fullModelName(name);
  await db.space.update({
    where: { id: spaceId },
    data: tier === "fast" ? { fastModel: model } : { goodModel: model },
  });
  await announce({ topic: "space", spaceId });
}
