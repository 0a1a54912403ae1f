/** `host` is spelled as `URL` spells it: in lower case, and an IPv6 address in brackets. */
export type Target = { host: string; port: number };

export const isLoopback = (host: string): boolean => ["localhost", "127.0.0.1", "[::1]"].includes(host);
