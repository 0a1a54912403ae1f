import { buttonClass } from "../../ui/button.tsx";
import { Link } from "../../ui/link.tsx";
import { Offer } from "../../ui/offer.tsx";
import { useSpaces } from "../spaces/spaces.tsx";

/** Whoever began with the demo never sees the welcome page's second step. */
export function FirstSpaceOffer() {
  if (!useSpaces().query.data?.every(({ demo }) => demo)) return null;
  return (
    <Offer title="Next, your own repository" about="A model is ready. Give it a space with your team's code.">
      <Link href="/new" className={buttonClass()}>
        Create a space
      </Link>
    </Offer>
  );
}
