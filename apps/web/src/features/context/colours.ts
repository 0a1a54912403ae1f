import type { Segment } from "@wheelhouse/core/window/parts";

export const colours: Record<Segment, string> = {
  prompt: "bg-slate-500",
  skills: "bg-pink-500",
  "context-file": "bg-teal-600",
  tools: "bg-sky-500",
  history: "bg-indigo-500",
  results: "bg-amber-500",
  images: "bg-lime-500",
};
