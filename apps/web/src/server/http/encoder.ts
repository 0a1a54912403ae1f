import { type Encoder, jsonEncoder } from "@trpc/server/adapters/ws";

const shared = new WeakMap<object, string>();

/** For an event that goes to many subscriptions. It must not change afterwards. */
export const encodeOnce = (event: object): void => void shared.set(event, JSON.stringify(event));

type Message = { result?: { id?: string; data?: { data?: object } } };

/** tRPC's own JSON, but for the events that are encoded already. */
export const encoder: Encoder = {
  decode: jsonEncoder.decode,
  encode(message) {
    const { result, ...envelope } = message as Message;
    // An event with an id comes wrapped once more.
    const event = result?.id ? result.data?.data : result?.data;
    const text = event && shared.get(event);
    if (!text) return jsonEncoder.encode(message);
    const id = result?.id && `"id":${JSON.stringify(result.id)}`;
    const data = id ? `${id},"data":{${id},"data":${text}}` : `"data":${text}`;
    return `${JSON.stringify(envelope).slice(0, -1)},"result":{"type":"data",${data}}}`;
  },
};
