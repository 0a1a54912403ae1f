import { useEffectEvent, useLayoutEffect } from "react";
import { isInPopup } from "./focus.ts";

const isShortcut = (event: KeyboardEvent) => (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");

/**
 * A dialog may be open before its script is there. Until it has the focus, what is typed is kept from the page behind
 * it, and then goes into its field. Enter is dropped, since nobody has seen yet what it would agree to.
 */
export function useTypeAhead(isOpen: boolean, onClose: () => void): void {
  const close = useEffectEvent(onClose);
  useLayoutEffect(() => {
    if (!isOpen) return;
    const listening = new AbortController();
    const stop = () => listening.abort();
    let typed: string[] = [];

    function onKeyDown(event: KeyboardEvent) {
      const { key, target, isComposing } = event;
      if (isInPopup(target) || isShortcut(event) || isComposing) return;
      if (key === "Escape") close();
      else if (key === "Backspace") typed = typed.slice(0, -1);
      else if (key.length === 1) typed.push(key);
      else if (key !== "Enter") return;
      event.preventDefault();
      event.stopImmediatePropagation();
    }

    function onFocus({ target }: FocusEvent) {
      if (!isInPopup(target)) return;
      stop();
      // Unlike setting the value, this respects the selection and `maxLength`, and React hears of it.
      if (typed.length > 0) queueMicrotask(() => document.execCommand("insertText", false, typed.join("")));
    }

    const options = { capture: true, signal: listening.signal };
    addEventListener("keydown", onKeyDown, options);
    addEventListener("focusin", onFocus, options);
    // Whoever tires of waiting and clicks into the page has the keyboard back.
    addEventListener("pointerdown", stop, options);
    return stop;
  }, [isOpen]);
}
