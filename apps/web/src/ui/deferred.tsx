import { Component, type ReactNode, Suspense } from "react";
import { Failed, Loading } from "./states.tsx";

/** For a part whose script loads when it is wanted. If that fails, as it does offline, the rest of the page goes on. */
export class Deferred extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  override render() {
    if (this.state.failed) return <Failed error={{ message: "Check the connection, then reload the page." }} />;
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}
