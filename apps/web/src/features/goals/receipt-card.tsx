import type { Receipt } from "@wheelhouse/core/goals/goal";

export const ReceiptCard = (_props: { id: string; receipt: Receipt }) => null;
