import { type ComponentType, lazy, useEffect, useEffectEvent } from "react";
import { Failed } from "./states.tsx";
import { createStore } from "./store.ts";
import { toast } from "./toast.tsx";
import { useTypeAhead } from "./type-ahead.ts";

const advice = "Check the connection, then reload the page.";

const tellUnloaded = (): void => toast(`Part of the page could not be loaded. ${advice}`);

function Absent() {
  useEffect(tellUnloaded, []);
  return null;
}

/** Stands in for a page or a tab, which has the room to say so itself. */
export const Unloaded = () => <Failed error={{ message: advice }} />;

/** A part whose script loads when it is first shown. If that fails, as it does offline, the rest of the page goes on. */
export const onDemand = <Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  StandIn: ComponentType<NoInfer<Props>> = Absent,
) => lazy(async () => ({ default: await load().catch(() => StandIn) }));

/** For what a person is waiting for, which Suspense would hold back for 300 ms. */
export function scriptOnDemand<Script extends object>(load: () => Promise<Script>) {
  const loaded = createStore<Script | null>(null);
  function useScript(isWanted: boolean, giveUp: () => void) {
    const fail = useEffectEvent(() => {
      tellUnloaded();
      giveUp();
    });
    useEffect(() => {
      if (isWanted) load().then(loaded.set, () => fail());
    }, [isWanted]);
    return loaded.useValue();
  }
  return { useScript, useLoaded: loaded.useValue };
}

/** A dialog whose script loads when it is first opened. The keyboard is its own from the start. */
export function dialogOnDemand<Props extends { onClose(): void }>(load: () => Promise<ComponentType<Props>>) {
  const { useScript } = scriptOnDemand(async () => ({ Dialog: await load() }));
  return function OnDemand(props: Props) {
    useTypeAhead(true, props.onClose);
    const script = useScript(true, props.onClose);
    return script && <script.Dialog {...props} />;
  };
}
