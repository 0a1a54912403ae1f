import { createStore } from "./store.ts";

const toasts = createStore<string[]>([]);

/** Says a sentence for about as long as it takes to read. */
export function toast(text: string): void {
  if (toasts.get().includes(text)) return;
  toasts.set([...toasts.get(), text]);
  setTimeout(() => toasts.set(toasts.get().filter((shown) => shown !== text)), 3000 + text.length * 50);
}

export function Toasts() {
  return (
    <div role="status" className="pointer-events-none fixed inset-x-3 top-1.5 z-50 flex flex-col items-center gap-2">
      {toasts.useValue().map((text) => (
        <p key={text} className="max-w-lg rounded-lg bg-ink px-3 py-2 text-canvas shadow-pop wrap-anywhere">
          {text}
        </p>
      ))}
    </div>
  );
}
