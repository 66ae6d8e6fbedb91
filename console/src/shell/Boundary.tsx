import { Component, type ReactNode } from "react";
import { Page } from "@/ui/Page";
import { Failed } from "@/ui/states";

type Props = { children: ReactNode; address: string };
type State = { error?: Error; address: string };

/** Keeps the menu working when a page breaks, or its script is gone after an upgrade. */
export class Boundary extends Component<Props, State> {
  state: State = { address: this.props.address };

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  static getDerivedStateFromProps({ address }: Props, state: State) {
    return address === state.address ? null : { address, error: undefined };
  }

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Page title="This page cannot be shown">
        <Failed error={this.state.error} retry={() => location.reload()} />
      </Page>
    );
  }
}
