import { Burger, Drawer } from "@mantine/core";
import { Inbox } from "lucide-react";
import { Suspense, useEffect, useState } from "react";
import { Link, useLocation } from "wouter";
import { isSignedOut, signInAgain } from "@/api/client";
import { useMeQuery } from "@/api/me";
import { InboxCount } from "@/inbox/InboxCount";
import { Failed, Loading } from "@/ui/states";
import { Boundary } from "./Boundary";
import icon from "./icon.svg";
import { Navigation } from "./Navigation";
import { Pages } from "./Pages";
import classes from "./Shell.module.css";
import { UserMenu } from "./UserMenu";

/** A session that ends later leaves the page as it is, so that nothing typed is lost. */
export function Shell() {
  const me = useMeQuery();
  const isNobody = !me.data && isSignedOut(me.error);
  useEffect(() => {
    if (isNobody) signInAgain();
  }, [isNobody]);
  if (me.data) return <Frame />;
  return (
    <main className={classes.alone}>
      {me.error && !isNobody ? <Failed error={me.error} retry={me.refetch} /> : <Loading />}
    </main>
  );
}

function Frame() {
  const [address] = useLocation();
  const [menuOpenAt, setMenuOpenAt] = useState<string>();
  if (menuOpenAt && menuOpenAt !== address) setMenuOpenAt(undefined);
  return (
    <div className={classes.frame}>
      <a href="#page" className={classes.skip}>
        Skip to the page
      </a>
      <header className={classes.bar}>
        <Burger size="sm" aria-label="Menu" onClick={() => setMenuOpenAt(address)} />
        <Brand />
        <Link href="/inbox" className={classes.inbox}>
          <Inbox size={18} role="img" aria-label="Inbox" />
          <InboxCount />
        </Link>
      </header>
      <nav className={classes.side} aria-label="Sections">
        <Brand />
        <Navigation />
        <UserMenu />
      </nav>
      <Drawer
        opened={menuOpenAt === address}
        onClose={() => setMenuOpenAt(undefined)}
        position="left"
        size={280}
        title="Deskhand"
      >
        <Navigation />
        <UserMenu />
      </Drawer>
      <main id="page" tabIndex={-1} className={classes.page}>
        <Boundary address={address}>
          <Suspense fallback={<Loading />}>
            <Pages />
          </Suspense>
        </Boundary>
      </main>
    </div>
  );
}

function Brand() {
  return (
    <Link href="/chat" className={classes.brand}>
      <img src={icon} alt="" width={24} height={24} />
      Deskhand
    </Link>
  );
}
