import { Alert, Button, Skeleton, Stack, Text, ThemeIcon, VisuallyHidden } from "@mantine/core";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { isSignedOut, usesAToken } from "@/api/client";

export function Loading() {
  return (
    <Stack gap="sm" p="md" role="status" aria-busy>
      <VisuallyHidden>Loading</VisuallyHidden>
      <Skeleton h={14} w="40%" />
      <Skeleton h={14} w="85%" />
      <Skeleton h={14} w="65%" />
    </Stack>
  );
}

type EmptyProps = { icon: LucideIcon; title: string; text?: ReactNode; children?: ReactNode };

export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <Stack align="center" ta="center" gap={6} py={48} px="md">
      <ThemeIcon size={44} radius="xl" variant="light" color="gray" mb={4}>
        <Icon size={22} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      {text && (
        <Text size="sm" c="dimmed" maw="26rem">
          {text}
        </Text>
      )}
      {children && <Stack mt="xs">{children}</Stack>}
    </Stack>
  );
}

type FailedProps = {
  error: { message: string } | null | undefined;
  title?: string;
  retry?: () => unknown;
};

/** Shows nothing without an error, so that `<Failed error={save.error} />` needs no condition. */
export function Failed({ error, title, retry }: FailedProps) {
  if (!error) return null;
  const signedOut = isSignedOut(error) && !usesAToken();
  return (
    <Alert color="red" icon={<CircleAlert size={18} />} title={title} flex="none">
      <Stack gap="xs" align="flex-start">
        <Text size="sm" style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
          {signedOut
            ? "You have been signed out. Sign in, and then try again here."
            : error.message}
        </Text>
        {signedOut && (
          <Button component="a" href="/auth/sign-in" target="_blank" size="xs">
            Sign in, in a new tab
          </Button>
        )}
        {retry && (
          <Button size="xs" variant="default" onClick={() => retry()}>
            Try again
          </Button>
        )}
      </Stack>
    </Alert>
  );
}

type Query<T> = { data: T | undefined; error: Error | null; refetch: () => unknown };

/** A query's data, or that it loads or has failed. What was shown stays when a refresh fails. */
export function Loaded<T>({
  query,
  children,
}: {
  query: Query<T>;
  children: (data: T) => ReactNode;
}) {
  return (
    <>
      <Failed error={query.error} retry={query.refetch} />
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  );
}

type Paged = { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };

export function More({ query, label = "Show more" }: { query: Paged; label?: string }) {
  if (!query.hasNextPage) return null;
  return (
    <Button
      variant="subtle"
      loading={query.isFetchingNextPage}
      onClick={() => query.fetchNextPage()}
    >
      {label}
    </Button>
  );
}
