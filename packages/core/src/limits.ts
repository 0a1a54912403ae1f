export const limits = {
  messageBytes: 1_000_000,
  attachmentBytes: 20_000_000,
  attachmentsPerMessage: 20,
  queuedMessages: 20,
  toolResultBytes: 50_000,
  shellSeconds: 120,
  shellSecondsAtMost: 1800,
  stepsPerRun: 250,
};
