import type { ReactNode } from "react";
import { Empty } from "../../ui/states.tsx";
import { useMe } from "../api/me.ts";
import { NavLink } from "../shell/nav-link.tsx";
import { Column, Page } from "../shell/page.tsx";
import { type Outline, sectionsFor } from "./outline.ts";

type SectionsProps<Slug extends string> = {
  title: string;
  base: string;
  outline: Outline<Slug>;
  /** Empty for the first one. */
  slug: string;
  children(slug: Slug): ReactNode;
};

/** A page of settings: the list of its sections, and the open one. */
export function Sections<Slug extends string>({ title, base, outline, slug, children }: SectionsProps<Slug>) {
  const offered = sectionsFor(useMe().role, outline);
  const open = slug ? offered.find((section) => section.slug === slug) : offered[0];
  return (
    <Page title={title} part={open?.title}>
      <div className="flex flex-1 flex-col lg:flex-row">
        <nav
          aria-label="Sections"
          className="flex shrink-0 flex-wrap gap-px p-2 max-lg:border-b lg:sticky lg:top-0 lg:w-48 lg:flex-col lg:self-start lg:py-8 lg:pl-4"
        >
          {offered.map((section) => (
            <NavLink
              key={section.slug}
              href={`${base}/${section.slug}`}
              current={section === open}
              className="shrink-0"
            >
              {section.title}
            </NavLink>
          ))}
        </nav>
        {open ? (
          <Column>{children(open.slug)}</Column>
        ) : (
          <Empty title="You have no such settings">Choose a section, or ask an admin to make the change.</Empty>
        )}
      </div>
    </Page>
  );
}
