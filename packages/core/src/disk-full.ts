import { z } from "zod";

/** Node's codes, and Postgres's, whose words for it differ with its language and with how far the write got. */
const coded = z.object({ code: z.enum(["ENOSPC", "EDQUOT", "53100"]) });

const diskFull = z.union([
  coded,
  // Prisma's wrapping of Postgres's error.
  z.object({ meta: z.object({ driverAdapterError: z.object({ cause: coded }) }) }),
  // A program that we ran, or another of our processes, passes on only the system's words.
  z.object({ message: z.string().regex(/no space left on device/i) }),
]);

export const isDiskFull = (error: unknown): boolean => diskFull.safeParse(error).success;
