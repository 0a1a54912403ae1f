export type Receiver = {
  channels: string[];
  deliver(channel: string, text: string): void;
  /** The connection has ended, and receives no more. */
  lost(): void;
};

/** Carries text between processes, in order and at most once. */
export type Transport = {
  send(channel: string, text: string): Promise<unknown>;
  /** Opens one connection, and resolves once it receives. */
  receive(receiver: Receiver): Promise<void>;
};
