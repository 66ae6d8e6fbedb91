import { Avatar, Menu, Text, UnstyledButton, useMantineColorScheme } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Check, ChevronsUpDown, LogOut, UserRound } from "lucide-react";
import { Link } from "wouter";
import { api } from "@/api/client";
import { useMe } from "@/api/me";
import classes from "./Shell.module.css";

const SCHEMES = [
  ["auto", "Same as this device"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

export function UserMenu() {
  const { user } = useMe();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const signOut = useMutation({
    mutationFn: () => api.DELETE("/auth/session"),
    // Where that failed, the page there says that the user is still signed in.
    onSettled: () => location.assign("/auth/sign-in"),
    // Unsent messages are kept there.
    onSuccess: () => sessionStorage.clear(),
  });
  return (
    <Menu position="top-start" width={212} shadow="md">
      <Menu.Target>
        <UnstyledButton className={classes.user}>
          <Avatar size={26} color="blue" aria-hidden>
            {[...user][0]?.toUpperCase()}
          </Avatar>
          <Text size="sm" fw={500} truncate flex={1}>
            {user}
          </Text>
          <ChevronsUpDown size={15} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Appearance</Menu.Label>
        {SCHEMES.map(([scheme, label]) => (
          <Menu.Item
            key={scheme}
            onClick={() => setColorScheme(scheme)}
            rightSection={scheme === colorScheme && <Check size={15} aria-label="In use" />}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item component={Link} href="/account" leftSection={<UserRound size={15} />}>
          Account
        </Menu.Item>
        <Menu.Item onClick={() => signOut.mutate()} leftSection={<LogOut size={15} />}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
