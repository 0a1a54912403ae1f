import type { Row } from "../transcript/rows.ts";

export const BranchButtons = (_props: { row: Row; seq: number }) => null;
