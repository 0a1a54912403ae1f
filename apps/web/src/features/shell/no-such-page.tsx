import { buttonClass } from "../../ui/button.tsx";
import { Empty } from "../../ui/states.tsx";

/** For the whole window, where no header names the page. */
export const NoSuchPage = () => (
  <>
    <title>No such page · Wheelhouse</title>
    <h1 className="sr-only">No such page</h1>
    <WrongAddress />
  </>
);

export function WrongAddress() {
  return (
    <Empty
      title="There is no page at this address"
      action={
        <a href="/" className={buttonClass()}>
          Go to your spaces
        </a>
      }
    >
      Check the link for a missing part.
    </Empty>
  );
}
