import { Button, Drawer, Group, Stack, Tabs, Text, UnstyledButton } from "@mantine/core";
import { SearchX, Users } from "lucide-react";
import { Link } from "wouter";
import type { Shapes } from "@/api/client";
import { useMe } from "@/api/me";
import { editorPath } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { counted, textOf } from "@/ui/words";
import classes from "./Overview.module.css";
import { PasswordLink } from "./PasswordLink";
import { Fact, New, Rows, SearchBox } from "./parts";
import { matches, useInAddress, usePeople } from "./queries";
import { RoleGrants } from "./RoleGrants";

type User = Shapes["UserEntry"];
type Role = Shapes["RoleEntry"];
type Line = { name: string; description: string; facts: Record<string, string> };

export default function People() {
  return (
    <Page
      title="Users and roles"
      about="A user may do what any one of their roles allows, and nothing else."
      actions={["role", "user"].map((kind) => <New key={kind} kind={kind} />)}
    >
      <Loaded query={usePeople()}>{(people) => <Listed {...people} />}</Loaded>
    </Page>
  );
}

function Listed({ users, roles }: Shapes["UsersAndRoles"]) {
  const [tab, setTab] = useInAddress("tab");
  const [search, setSearch] = useInAddress("search");
  const [userName, openUser] = useInAddress("user");
  const [roleName, openRole] = useInAddress("role");
  const user = users.find(({ name }) => name === userName);
  const role = roles.find(({ name }) => name === roleName);
  return (
    <Tabs value={tab === "roles" ? tab : "users"} onChange={setTab} keepMounted={false}>
      <Tabs.List>
        <Tabs.Tab value="users">Users</Tabs.Tab>
        <Tabs.Tab value="roles">Roles</Tabs.Tab>
      </Tabs.List>
      <Group my="md">
        <SearchBox label="Search by name or role" value={search} onChange={setSearch} />
      </Group>
      <Tabs.Panel value="users">
        <Lines label="Users" lines={users.map(userLine)} search={search} onOpen={openUser} />
        <Text size="xs" c="dimmed" mt="xs">
          People who get their roles from an identity provider are not listed.
        </Text>
      </Tabs.Panel>
      <Tabs.Panel value="roles">
        {roles.length === 0 ? (
          <Empty
            icon={Users}
            title="No roles yet"
            text="Without a role, only admin can do anything."
          />
        ) : (
          <Lines label="Roles" lines={roles.map(roleLine)} search={search} onOpen={openRole} />
        )}
      </Tabs.Panel>
      <Drawer opened={Boolean(user)} onClose={() => openUser(null)} title={user?.name}>
        {user && <UserDetails key={user.name} user={user} roles={roles} />}
      </Drawer>
      <Drawer opened={Boolean(role)} onClose={() => openRole(null)} title="Role">
        {role && <RoleGrants role={role} />}
      </Drawer>
    </Tabs>
  );
}

function userLine({ name, description, roles, is_admin, has_password }: User): Line {
  const held = is_admin ? "May do everything" : roles.join(", ") || "None";
  return { name, description, facts: { Roles: held, Password: has_password ? "Set" : "Not set" } };
}

function roleLine({ name, description, actions, tables, users }: Role): Line {
  const calls = actions.includes("*") ? "Every action" : counted(actions.length, "action");
  const allows = `${calls}, ${counted(tables.length, "table")}`;
  return { name, description, facts: { Allows: allows, Users: users.join(", ") || "None" } };
}

type LinesProps = { label: string; lines: Line[]; search: string; onOpen: (name: string) => void };

function Lines({ label, lines, search, onOpen }: LinesProps) {
  const shown = lines.filter(({ name, description, facts }) =>
    matches(search, name, description, ...Object.values(facts)),
  );
  if (shown.length === 0) return <Empty icon={SearchX} title="Nothing matches" />;
  return (
    <Rows label={label}>
      {shown.map(({ name, description, facts }) => (
        <li key={name}>
          <UnstyledButton className={classes.row} onClick={() => onOpen(name)}>
            <div>
              <Text size="sm" fw={600}>
                {name}
              </Text>
              <Text size="sm" c="dimmed" lineClamp={1}>
                {description}
              </Text>
            </div>
            {Object.entries(facts).map(([fact, said]) => (
              <Fact key={fact} label={fact}>
                {said}
              </Fact>
            ))}
          </UnstyledButton>
        </li>
      ))}
    </Rows>
  );
}

function UserDetails({ user, roles }: { user: User; roles: Role[] }) {
  const held = roles.filter(({ name }) => user.roles.includes(name));
  const without = user.is_admin ? "May do everything." : "Has no role, and so may do nothing.";
  return (
    <Stack style={{ overflowWrap: "anywhere" }}>
      {user.description && <Text size="sm">{user.description}</Text>}
      <Group gap="xs">
        <Button component={Link} href={editorPath("user", user.name)} variant="default">
          Edit
        </Button>
        {useMe().user === "admin" && <PasswordLink user={user.name} />}
      </Group>
      {Object.entries(user.attributes).map(([name, value]) => (
        <Fact key={name} label={name}>
          {textOf(value)}
        </Fact>
      ))}
      {held.map((role) => (
        <RoleGrants key={role.name} role={role} />
      ))}
      {held.length === 0 && <Text size="sm">{without}</Text>}
    </Stack>
  );
}
