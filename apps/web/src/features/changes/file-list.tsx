import type { ChangedFile } from "@wheelhouse/core/changes/types";
import clsx from "clsx";
import { useState } from "react";
import { LineCounts } from "../transcript/diff.tsx";
import { LongList } from "./long-list.tsx";

const filterFrom = 10;
const rowHeight = 28;
const tones = { added: "text-success", modified: "text-warning", deleted: "text-danger", renamed: "text-accent" };

type Props = { files: ChangedFile[]; fileCount: number; chosen: string; choose(path: string): void };

export function FileList({ files, fileCount, chosen, choose }: Props) {
  const [filter, setFilter] = useState("");
  const found = files.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase()));
  return (
    <div className="flex shrink-0 flex-col border-b bg-surface @2xl:w-60 @2xl:border-r @2xl:border-b-0 @5xl:w-72">
      {(files.length >= filterFrom || filter) && (
        <input
          type="search"
          aria-label="Filter files"
          placeholder="Filter files"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
          className="h-9 shrink-0 border-b px-3 text-base -outline-offset-2 sm:text-xs"
        />
      )}
      <div
        className="flex flex-col @2xl:min-h-0 @2xl:flex-1"
        style={{ height: Math.min(found.length || 1, 4.5) * rowHeight }}
      >
        {found.length === 0 ? (
          <p className="px-3 text-muted text-xs leading-7">No changed file has that in its path.</p>
        ) : (
          <LongList label="Changed files" items={found} rowHeight={rowHeight} isStop={() => true}>
            {(file, stop) => (
              <button
                key={file.path}
                type="button"
                {...stop}
                title={file.path}
                aria-current={file.path === chosen}
                onClick={() => choose(file.path)}
                className="flex h-7 w-full items-center gap-2 px-3 text-left text-xs -outline-offset-2 hover:bg-hover aria-[current=true]:bg-hover"
              >
                <FileLabel file={file} />
              </button>
            )}
          </LongList>
        )}
      </div>
      {fileCount > files.length && (
        <p className="border-t px-3 py-1.5 text-muted text-xs">
          These are the first {files.length.toLocaleString()} files. The patch has them all.
        </p>
      )}
    </div>
  );
}

function FileLabel({ file: { path, status, binary, added, removed } }: { file: ChangedFile }) {
  const slash = path.lastIndexOf("/");
  return (
    <>
      <span aria-hidden className={clsx("w-2.5 shrink-0 font-mono font-semibold uppercase", tones[status])}>
        {status.charAt(0)}
      </span>
      <span className="min-w-0 flex-1 truncate">
        {path.slice(slash + 1)} <span className="text-muted">{path.slice(0, Math.max(0, slash))}</span>
      </span>
      <span className="sr-only">{status}</span>
      {binary ? <span className="text-muted">binary</span> : <LineCounts added={added} removed={removed} />}
    </>
  );
}
