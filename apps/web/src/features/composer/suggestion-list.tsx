import clsx from "clsx";
import type { Suggestion } from "./completions.ts";

/** Floats over the transcript, so that nothing moves as it comes and goes. */
export const floating = "absolute inset-x-0 bottom-full z-10 mb-1.5 rounded-lg border bg-raised shadow-pop";

const sourceNames: Partial<Record<Suggestion["source"], string>> = { builtin: "built-in", argument: "", mcp: "MCP" };

const reveal = (option: HTMLElement | null) => option?.scrollIntoView({ block: "nearest" });

type Props = { id: string; suggestions: Suggestion[]; active: number; accept(suggestion: Suggestion): void };

export function SuggestionList({ id, suggestions, active, accept }: Props) {
  return (
    <div
      id={id}
      role="listbox"
      aria-label="Suggestions"
      tabIndex={-1}
      // The focus stays in the message.
      onMouseDown={(event) => event.preventDefault()}
      className={clsx(floating, "max-h-[min(19rem,40dvh)] scroll-py-1 overflow-y-auto p-1")}
    >
      {suggestions.map((suggestion, index) => {
        const { label, hint, description, source } = suggestion;
        return (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the combobox takes the keys
          <div
            key={`${source} ${label}`}
            id={`${id}-${index}`}
            ref={index === active ? reveal : undefined}
            role="option"
            aria-selected={index === active}
            tabIndex={-1}
            onClick={() => accept(suggestion)}
            className="flex cursor-pointer items-baseline gap-x-2 rounded-md px-2 py-1.5 hover:bg-hover/60 aria-selected:bg-hover max-sm:flex-wrap"
          >
            <span className="max-w-4/5 shrink-0 truncate font-medium">{label}</span>{" "}
            {hint && <span className="max-w-2/5 shrink-0 truncate font-mono text-muted text-xs">{hint}</span>}{" "}
            <span className="min-w-0 truncate text-muted text-xs empty:hidden max-sm:order-last max-sm:w-full">
              {description}
            </span>{" "}
            <span className="ml-auto shrink-0 text-muted text-xs">{sourceNames[source] ?? source}</span>
          </div>
        );
      })}
    </div>
  );
}
