import { type ReactNode, useRef, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { Field, TextAreaField } from "../../ui/field.tsx";
import { Form } from "../../ui/form.tsx";
import type { Outputs } from "../api/client.tsx";
import type { Answers, Point, Typed } from "./points.ts";
import { pathsIn } from "./scope-paths.ts";

type Pushback = Outputs["goal"]["review"];

type StepProps = {
  point: Point;
  answers: Partial<Answers>;
  typed: Typed;
  type(more: Typed): void;
  submit: string;
  review(given: Partial<Answers>): Promise<Pushback>;
  accept(given: Partial<Answers>): Promise<void>;
  beside: ReactNode;
};

/** One point. The model judges only what the person wrote: its own words and a number need no second look. */
export function InterviewStep({ point, answers, typed, type, submit, review, accept, beside }: StepProps) {
  const { name, title, hint } = point;
  const first = String(answers[name] ?? "");
  const value = typed[name] ?? first;
  const setValue = (text: string) => type({ [name]: text });
  const pathsText = typed.paths ?? answers.paths?.join(", ") ?? "";
  const [pushback, setPushback] = useState<Pushback>(null);
  const root = useRef<HTMLDivElement>(null);

  async function send() {
    const paths = pathsIn(pathsText);
    if (name === "maxRuns") return accept({ maxRuns: Number(value) });
    const given = { [name]: value.trim(), ...(name === "scope" && { paths }) };
    const isKnown = value === first || value === pushback?.suggestion;
    const samePaths = name !== "scope" || String(paths) === String(answers.paths ?? []);
    const objection = isKnown && value.trim() && samePaths ? null : await review(given);
    setPushback(objection);
    if (!objection) await accept(given);
  }

  function adopt(suggestion: string) {
    setValue(suggestion);
    root.current?.querySelector<HTMLElement>("textarea, input")?.focus();
  }

  const field = {
    label: title,
    hint,
    value,
    required: true,
    autoFocus: true,
    onChange: ({ target }: { target: { value: string } }) => setValue(target.value),
  };
  const suggestion = pushback?.suggestion;
  return (
    <div ref={root} className="flex min-h-0 flex-col *:min-h-0">
      <Form submit={submit} action={send} beside={beside}>
        {/* As high as the highest step, so that Next stays under the pointer. On a low screen the blank gives way. */}
        <div className="flex basis-74 flex-col gap-4 sm:basis-52">
          {name === "maxRuns" ? (
            <Field {...field} type="number" min={1} max={100_000} className="max-w-32" />
          ) : (
            <TextAreaField
              {...field}
              rows={name === "scope" ? 2 : 4}
              spellCheck={name !== "verify"}
              className={name === "verify" ? "font-mono" : undefined}
            />
          )}
          {name === "scope" && (
            <Field
              label="Paths"
              hint="Folders, files and globs, with commas between. A change outside them needs review. Leave it empty for the whole repository."
              value={pathsText}
              onChange={({ target }) => type({ paths: target.value })}
              className="font-mono"
            />
          )}
          {pushback && (
            <div role="alert" className="space-y-2 rounded-md bg-warning/10 px-3 py-2 wrap-anywhere">
              <p className="font-medium">{pushback.objection}</p>
              {suggestion && (
                <>
                  <p className="whitespace-pre-wrap">{suggestion}</p>
                  <Button size="sm" onClick={() => adopt(suggestion)}>
                    Use this
                  </Button>
                </>
              )}
            </div>
          )}
        </div>
      </Form>
    </div>
  );
}
