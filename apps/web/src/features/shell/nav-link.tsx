import clsx from "clsx";
import { usePathname } from "next/navigation";
import type { ComponentProps } from "react";
import { Link } from "../../ui/link.tsx";
import { drawerOpen } from "./navigation-button.tsx";

export const navRowClass =
  "flex h-9 min-w-0 items-center gap-2 rounded-md px-2 text-muted hover:bg-hover hover:text-ink focus-visible:-outline-offset-2 md:h-7.5";

export const navLinkProps = (isCurrent: boolean, className?: string): ComponentProps<"a"> => ({
  "aria-current": isCurrent ? "page" : undefined,
  onClick: () => drawerOpen.set(false),
  className: clsx(navRowClass, "aria-[current]:bg-hover aria-[current]:text-ink", className),
});

/** A row of a navigation list, marked while its page, or one below it, is open. */
export function NavLink({ current, className, ...props }: ComponentProps<typeof Link> & { current?: boolean }) {
  const isOpen = `${usePathname()}/`.startsWith(`${props.href}/`);
  return <Link {...navLinkProps(current ?? isOpen, className)} {...props} />;
}
