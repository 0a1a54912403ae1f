import { buttonClass } from "../../ui/button.tsx";
import { Empty } from "../../ui/states.tsx";

export function NoSuchPage() {
  return (
    <Empty
      title="There is no page at this address"
      action={
        <a href="/" className={buttonClass()}>
          Go to your spaces
        </a>
      }
    >
      <title>No such page · Wheelhouse</title>
      Check the link for a missing part.
    </Empty>
  );
}
