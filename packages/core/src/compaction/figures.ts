export const count = (value: number): string => value.toLocaleString("en");

export const estimate = (tokens: number): string => (tokens > 0 ? `~${count(tokens)}` : "0");
