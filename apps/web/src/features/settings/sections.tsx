import { hasRole, type Role } from "@wheelhouse/commands";
import type { ComponentType, ReactNode } from "react";
import { Empty } from "../../ui/states.tsx";
import { useMe } from "../api/me.ts";
import { NavLink } from "../shell/nav-link.tsx";
import { Column } from "../shell/page.tsx";

/** One page of settings. `role` is the least that sees it. */
export type SettingsSection<Props = object> = { slug: string; title: string; role: Role; Body: ComponentType<Props> };

type SectionsProps<Props> = {
  base: string;
  sections: SettingsSection<Props>[];
  /** Empty for the first one. */
  slug: string;
  children(Body: ComponentType<Props>): ReactNode;
};

export function Sections<Props>({ base, sections, slug, children }: SectionsProps<Props>) {
  const { role } = useMe();
  const offered = sections.filter((section) => hasRole(role, section.role));
  const open = slug ? offered.find((section) => section.slug === slug) : offered[0];
  return (
    <div className="flex flex-1 flex-col lg:flex-row">
      <nav
        aria-label="Sections"
        className="flex shrink-0 flex-wrap gap-px p-2 max-lg:border-b lg:sticky lg:top-0 lg:w-48 lg:flex-col lg:self-start lg:py-8 lg:pl-4"
      >
        {offered.map((section) => (
          <NavLink key={section.slug} href={`${base}/${section.slug}`} current={section === open} className="shrink-0">
            {section.title}
          </NavLink>
        ))}
      </nav>
      {open ? (
        <Column>{children(open.Body)}</Column>
      ) : (
        <Empty title="You have no such settings">Choose a section, or ask an admin to make the change.</Empty>
      )}
    </div>
  );
}
