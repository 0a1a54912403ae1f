import { createContext, type RefObject, use, useImperativeHandle } from "react";
import type { CustomContainerComponentProps } from "virtua";

/** Where the nearest `<ListBox>` leaves its element. */
export const ListBoxRef = createContext<RefObject<HTMLDivElement | null>>({ current: null });

/** The element that a virtualiser draws its rows in. The virtualiser itself gives no ref to it. */
export function ListBox({ ref, ...props }: CustomContainerComponentProps) {
  const box = use(ListBoxRef);
  useImperativeHandle(ref, () => box.current, [box]);
  return <div ref={box} {...props} />;
}
