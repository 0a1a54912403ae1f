import clsx from "clsx";
import { Preformatted } from "../markdown/preformatted.tsx";

/** Text in full, with long lines wrapped. With `live`, it stays at the end as more comes. */
export function Verbatim({ text, live }: { text: string; live?: boolean }) {
  return (
    <Preformatted className={clsx("px-3 py-2", live ? "flex max-h-44 flex-col-reverse" : "max-h-[min(20rem,40dvh)]")}>
      <span className="wrap-anywhere whitespace-pre-wrap">{text}</span>
    </Preformatted>
  );
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour and cursor codes start with ESC
const terminalCodes = /\x1b\[[\d;?]*[a-z]/gi;

/** What a program printed. */
export function Output({ text, live }: { text: string; live?: boolean }) {
  return <Verbatim text={text.replace(terminalCodes, "").trimEnd()} live={live} />;
}
