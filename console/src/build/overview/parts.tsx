import { Anchor, Badge, Button, Group, Text, TextInput } from "@mantine/core";
import { Plus, Search } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { editorPath, newDefinitionPath } from "@/ui/links";
import classes from "./Overview.module.css";

export function Rows({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul className={classes.list} aria-label={label}>
      {children}
    </ul>
  );
}

export function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text size="sm" component="div">
        {children}
      </Text>
    </div>
  );
}

type Named = { kind: string; name: string };

export function ToEditor({ kind, name }: Named) {
  return (
    <Anchor component={Link} href={editorPath(kind, name)} inherit>
      {name}
    </Anchor>
  );
}

export function ToEditors({ all, none }: { all: Named[]; none: string }) {
  if (all.length === 0) return none;
  return (
    <Group gap="0 10px">
      {all.map((each) => (
        <ToEditor key={`${each.kind} ${each.name}`} {...each} />
      ))}
    </Group>
  );
}

export const ofKind = (kind: string, names: string[]) => names.map((name) => ({ kind, name }));

export function New({ kind, label = kind }: { kind: string; label?: string }) {
  return (
    <Button
      component={Link}
      href={newDefinitionPath(kind)}
      variant="default"
      leftSection={<Plus size={15} />}
    >
      New {label}
    </Button>
  );
}

type SearchProps = { label: string; value: string; onChange: (value: string) => void };

export function SearchBox({ label, value, onChange }: SearchProps) {
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={15} />}
      flex="1 1 14rem"
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function WritesBadge({ writes }: { writes: boolean }) {
  return writes && <Badge color="yellow">Writes</Badge>;
}
