/** tRPC's own codes, so that a refusal reaches the client as it is. */
type RefusalCode =
  | "BAD_REQUEST"
  | "UNAUTHORIZED"
  | "FORBIDDEN"
  | "NOT_FOUND"
  | "CONFLICT"
  | "PRECONDITION_FAILED"
  | "PAYLOAD_TOO_LARGE"
  | "TOO_MANY_REQUESTS"
  | "SERVICE_UNAVAILABLE";

/** An expected failure, whose message is meant for the person or model that asked: the cause and the way out. */
export class Refusal extends Error {
  readonly code: RefusalCode;

  constructor(message: string, code: RefusalCode = "BAD_REQUEST") {
    super(message);
    this.code = code;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
