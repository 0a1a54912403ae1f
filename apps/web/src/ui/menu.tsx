import * as Ariakit from "@ariakit/react";
import clsx from "clsx";
import { Check } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

type MenuProps = { button: ReactElement; placement?: Ariakit.MenuProviderProps["placement"]; children: ReactNode };

export function Menu({ button, placement = "bottom-start", children }: MenuProps) {
  return (
    <Ariakit.MenuProvider placement={placement}>
      <Ariakit.MenuButton render={button} />
      <Ariakit.Menu
        gutter={4}
        unmountOnHide
        fixed
        className="z-30 max-h-(--popover-available-height) max-w-[90vw] min-w-44 overflow-y-auto rounded-lg border bg-raised p-1 text-sm font-normal text-ink shadow-pop outline-none"
      >
        {children}
      </Ariakit.Menu>
    </Ariakit.MenuProvider>
  );
}

/** With `checked`, it is one of a set of choices. */
export function MenuItem({
  danger,
  checked,
  children,
  ...props
}: Omit<Ariakit.MenuItemProps, "className"> & { danger?: boolean; checked?: boolean }) {
  return (
    <Ariakit.MenuItem
      {...(checked !== undefined && { role: "menuitemradio", "aria-checked": checked })}
      className={clsx(
        "flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none aria-disabled:opacity-50 data-active-item:bg-hover",
        danger && "text-danger",
      )}
      {...props}
    >
      {children}
      {checked && <Check className="ml-auto" />}
    </Ariakit.MenuItem>
  );
}

export const MenuSeparator = () => <Ariakit.MenuSeparator className="my-1" />;
