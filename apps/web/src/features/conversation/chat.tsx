import { activeGoal } from "@wheelhouse/core/goals/goal";
import clsx from "clsx";
import { MessagesSquare, Target } from "lucide-react";
import { type DragEvent, useMemo, useState } from "react";
import { useStore } from "zustand";
import { Empty } from "../../ui/states.tsx";
import { useHasRole, useMe } from "../api/me.ts";
import { AsidePanel } from "../asides/aside-panel.tsx";
import { Composer } from "../composer/composer.tsx";
import { useDesk } from "../composer/desk.ts";
import { GuideSlot } from "../demo/guide-slot.tsx";
import type { Unconfirmed } from "../transcript/rows.ts";
import { Transcript } from "../transcript/transcript.tsx";
import { ActivityLine, Wait } from "./activity.tsx";
import { Banners } from "./banners.tsx";
import { useDetails } from "./details.ts";
import { useLive } from "./live.tsx";
import { StatusLine } from "./status-line.tsx";
import { TabBar } from "./tab-bar.tsx";
import { TabPanel } from "./tab-panel.tsx";
import { keyOf, useTabs } from "./tabs.ts";

/** The transcript or another tab, and the composer. Files can be dropped anywhere on it. */
export function Chat() {
  const { outbox, uploads } = useDesk();
  const { id, name } = useMe();
  const details = useDetails();
  const tab = useTabs(details.space.id, details.id).current;
  const maySend = useHasRole("member");
  const items = useStore(outbox, (state) => state.items);
  const unconfirmed = useMemo(
    () =>
      items.map(
        ({ key, text, attachments }): Unconfirmed => ({
          key,
          body: { type: "message", author: { id, name }, to: null, text, attachments },
        }),
      ),
    [items, id, name],
  );

  const [dropping, setDropping] = useState(false);
  function onDrag(event: DragEvent) {
    if (!maySend || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setDropping(event.type === "dragover");
    if (event.type === "drop") uploads.add(event.dataTransfer.files);
  }

  return (
    <section
      aria-label="Chat"
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
      className="relative flex min-w-0 flex-1 flex-col pb-3"
    >
      <TabBar />
      <div className="relative flex min-h-20 flex-1 flex-col [--state-top:min(16dvh,8rem)] short:min-h-4">
        <div className={clsx("flex min-h-0 flex-1 flex-col", tab.kind !== "chat" && "invisible")}>
          <Transcript unconfirmed={unconfirmed} empty={<FirstSteps />} />
        </div>
        {tab.kind !== "chat" && <TabPanel key={keyOf(tab)} tab={tab} />}
      </div>
      {/* The shorter its stay, the higher its place. So the composer's notice goes above what is ordered last. */}
      <div className="dock">
        <Wait />
      </div>
      <Banners />
      <div className="dock *:order-last">
        <AsidePanel />
        <ActivityLine>
          <StatusLine />
        </ActivityLine>
        <GuideSlot />
      </div>
      <div className="dock *:last:order-last">
        <Composer />
      </div>
      {dropping && (
        <p className="pointer-events-none absolute inset-2 z-20 grid place-items-center rounded-xl border-2 border-accent border-dashed bg-canvas/85 font-medium">
          Drop files to attach them
        </p>
      )}
    </section>
  );
}

function FirstSteps() {
  const { agent, space } = useDetails();
  const maySend = useHasRole("member");
  if (useLive(({ state }) => state && activeGoal(state)?.verify)) {
    return (
      <Empty key="goal" title="A goal is starting" icon={<Target />}>
        Its verify command runs first, to see how things stand. The sidebar shows the output.
      </Empty>
    );
  }
  if (!maySend) {
    return (
      <Empty title="Nothing has been said yet" icon={<MessagesSquare />}>
        Messages show here as they are written. Type /help for the commands that you can run.
      </Empty>
    );
  }
  return (
    <Empty title={`Give @${agent} something to do`} icon={<MessagesSquare />}>
      {space.demo
        ? "The repository is a small shop with work left to do. "
        : "This conversation has its own checkout of the repository. "}
      Type / for commands, or @ for agents, people and files.
    </Empty>
  );
}
