const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\0": "\ufffd" };

/** Safe between tags and in a quoted attribute. */
export const escapeHtml = (text: string): string => text.replace(/[&<>"\0]/g, (sign) => entities[sign] ?? "");

/** `inside` and `attributes` are HTML already. */
export const tag = (name: string, style: string, inside: string, attributes = ""): string =>
  `<${name}${attributes && ` ${attributes}`}${style && ` style="${style}"`}>${inside}</${name}>`;

/** Set once, on the root: the only way to share a value without a stylesheet. Paper gets the light ones. */
export const theme = [
  "color-scheme:light dark",
  "--canvas:light-dark(#fff,#141518)",
  "--surface:light-dark(#f7f7f8,#1c1d22)",
  "--line:light-dark(#e2e3e7,#30323a)",
  "--ink:light-dark(#1b1c20,#e9eaee)",
  "--muted:light-dark(#5c606b,#a1a5b0)",
  "--accent:light-dark(#4349c4,#9fa6ff)",
  "--danger:light-dark(#b3231e,#ff938c)",
  "--warning:light-dark(#845200,#e9b959)",
  "--success:light-dark(#14683a,#68d193)",
  "--mono:ui-monospace,Menlo,Consolas,'Liberation Mono',monospace",
].join(";");

export const border = "1px solid var(--line)";
export const spaced = "margin:8px 0";
export const quiet = "color:var(--muted);font-size:13px;font-weight:400";
export const mono = "font:12.5px/1.55 var(--mono)";

export const asTyped = (text: string): string =>
  tag("p", `${spaced};white-space:pre-wrap`, escapeHtml(text), 'dir="auto"');
