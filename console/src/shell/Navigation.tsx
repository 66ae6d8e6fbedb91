import { NavLink, Text } from "@mantine/core";
import { Link, useLocation } from "wouter";
import { useMe } from "@/api/me";
import { InboxCount } from "@/inbox/InboxCount";
import classes from "./Shell.module.css";
import { FOR_BUILDERS, FOR_STAFF, type Section } from "./sections";

export function Navigation() {
  const { rights } = useMe();
  const forBuilders = FOR_BUILDERS.filter((it) => it.rights?.some((one) => rights.includes(one)));
  return (
    <div className={classes.links}>
      {FOR_STAFF.map((section) => (
        <SectionLink key={section.path} {...section} />
      ))}
      {forBuilders.length > 0 && (
        <Text size="xs" fw={600} c="dimmed" px="sm" mt="lg" mb={4}>
          Build
        </Text>
      )}
      {forBuilders.map((section) => (
        <SectionLink key={section.path} {...section} />
      ))}
    </div>
  );
}

function SectionLink({ path, label, icon: Icon }: Section) {
  const here = useLocation()[0].replace(/^\/runs\//, "/inbox/");
  const isHere = here === path || here.startsWith(`${path}/`);
  return (
    <NavLink
      component={Link}
      href={path}
      label={label}
      leftSection={<Icon size={17} />}
      rightSection={path === "/inbox" && <InboxCount />}
      active={isHere}
      aria-current={isHere ? "page" : undefined}
      className={classes.link}
    />
  );
}
