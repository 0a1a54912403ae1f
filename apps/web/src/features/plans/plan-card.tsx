import type { ToolCall } from "@wheelhouse/core/models/types";

export const PlanCard = (_props: { call: ToolCall }) => null;
