import type { ComponentProps } from "react";

/** Goes to a page of the app at once. Next's own router would first ask the server; `usePathname` follows both. */
export function navigate(path: string, { replace = false } = {}): void {
  history[replace || path === location.pathname ? "replaceState" : "pushState"](null, "", path);
}

export function Link({ href, onClick, ...props }: ComponentProps<"a"> & { href: string }) {
  return (
    <a
      href={href}
      onClick={(event) => {
        onClick?.(event);
        if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
        event.preventDefault();
        navigate(href);
      }}
      {...props}
    />
  );
}
