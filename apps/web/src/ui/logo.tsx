import { ShipWheel } from "lucide-react";

export function Logo() {
  return (
    <span className="flex items-center gap-2 font-semibold tracking-tight">
      <span className="flex size-6 items-center justify-center rounded-md bg-accent text-on-accent">
        <ShipWheel />
      </span>
      Wheelhouse
    </span>
  );
}
