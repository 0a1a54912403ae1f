import type { Problem } from "@wheelhouse/commands";
import { CircleAlert } from "lucide-react";

const shownAtMost = 50;

/** With `goTo`, the problems are of one text, and each leads to its line. */
export function Problems({ problems, goTo }: { problems: Problem[]; goTo?(line: number): void }) {
  if (problems.length === 0) return null;
  return (
    <ul aria-label="Problems" className="flex flex-col gap-1.5">
      {problems.slice(0, shownAtMost).map(({ path, line, message }) => (
        <li key={`${path} ${line} ${message}`} className="flex gap-2">
          <CircleAlert className="mt-0.5 text-danger" />
          <p className="min-w-0 wrap-anywhere">
            {!goTo && <code className="text-xs">{line ? `${path}:${line}` : path}</code>}
            {goTo && line && (
              <button type="button" className="font-medium underline" onClick={() => goTo(line)}>
                Line {line}
              </button>
            )}{" "}
            {message}
          </p>
        </li>
      ))}
      {problems.length > shownAtMost && <li className="text-muted">And {problems.length - shownAtMost} more.</li>}
    </ul>
  );
}

/** The first few commands of a list. */
export function inBrief(names: string[], atMost = 12): string {
  const more = names.length > atMost ? ` and ${names.length - atMost} more` : "";
  return `/${names.slice(0, atMost).join(", /")}${more}`;
}
