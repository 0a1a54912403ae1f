import clsx from "clsx";
import { Bot } from "lucide-react";

const sizes = { sm: "size-5 text-[10px]", md: "size-7 text-xs" };

const hueOf = (name: string) => [...name].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7);

type AvatarProps = { name: string; agent?: boolean; size?: keyof typeof sizes; className?: string };

/** Decoration: say the name in text beside it. */
export function Avatar({ name, agent, size = "md", className }: AvatarProps) {
  return (
    <span
      aria-hidden
      title={name}
      style={agent ? undefined : { background: `oklch(0.48 0.1 ${hueOf(name)})` }}
      className={clsx(
        "inline-flex shrink-0 items-center justify-center font-semibold select-none",
        agent ? "rounded-md bg-accent/10 text-accent" : "rounded-full text-white",
        sizes[size],
        className,
      )}
    >
      {agent ? <Bot /> : [...name][0]?.toUpperCase()}
    </span>
  );
}
