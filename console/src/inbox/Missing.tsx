import { SearchX } from "lucide-react";
import { ApiError } from "@/api/client";
import { Page } from "@/ui/Page";
import { Empty, Failed, Loading } from "@/ui/states";
import { labelOf } from "@/ui/words";

type Props = {
  what: string;
  back: { href: string; label: string };
  query: { error: Error | null; refetch: () => unknown };
};

/** The page of something that has yet to load, has failed to, or is not there for this user. */
export function Missing({ what, back, query: { error, refetch } }: Props) {
  const isAbsent = error instanceof ApiError && error.status === 404;
  return (
    <Page title={labelOf(what)} back={back}>
      {!error && <Loading />}
      {isAbsent ? (
        <Empty
          icon={SearchX}
          title={`There is no such ${what}`}
          text="The address may be wrong, or it is not one that you may see."
        />
      ) : (
        <Failed error={error} retry={refetch} />
      )}
    </Page>
  );
}
