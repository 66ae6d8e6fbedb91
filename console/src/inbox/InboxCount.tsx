/** How many things wait for the user. */
export function InboxCount() {
  return <span>PLACEHOLDER</span>;
}
