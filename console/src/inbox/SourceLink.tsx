import { Button, type ButtonProps } from "@mantine/core";
import { Briefcase, MessageSquare } from "lucide-react";
import { Link } from "wouter";
import { casePath, chatPath } from "@/ui/links";

type Props = ButtonProps & {
  of: { case: string | null; conversation: string | null };
};

/** Leads to the case or the conversation that a run belongs to, where it has one. */
export function SourceLink({ of, ...props }: Props) {
  const href = of.case ? casePath(of.case) : of.conversation && chatPath(of.conversation);
  if (!href) return null;
  const Icon = of.case ? Briefcase : MessageSquare;
  return (
    <Button
      component={Link}
      href={href}
      variant="default"
      leftSection={<Icon size={14} />}
      {...props}
    >
      {of.case ? "Case" : "Chat"}
    </Button>
  );
}
