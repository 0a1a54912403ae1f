import { Copy } from "lucide-react";
import { useRef } from "react";
import { Button } from "./button.tsx";
import { Field } from "./field.tsx";
import { toast } from "./toast.tsx";

/** A link, token or key to take elsewhere. */
export function CopyField({ label, value, hint }: { label: string; value: string; hint?: string }) {
  const input = useRef<HTMLInputElement>(null);
  async function copy() {
    input.current?.select();
    try {
      await navigator.clipboard.writeText(value);
      toast("Copied.");
    } catch {
      toast("The browser does not allow copying here. The text is selected: copy it with the keyboard.");
    }
  }
  return (
    <div className="grid grid-cols-[1fr_auto] gap-2">
      <Field ref={input} readOnly label={label} value={value} hint={hint} className="font-mono" />
      <Button className="mt-7" aria-label={`Copy ${label.toLowerCase()}`} onClick={copy}>
        <Copy /> Copy
      </Button>
    </div>
  );
}
