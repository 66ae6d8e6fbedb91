import { signInWith } from "@/api/client";
import { ask } from "./channel";

export async function signInAsTheHostsUser(): Promise<true> {
  signInWith(await hostsToken(), hostsToken);
  return true;
}

async function hostsToken(): Promise<string> {
  const { token } = await ask({ type: "token" });
  if (typeof token === "string" && token.trim()) return token.trim();
  throw new Error("This site has not signed you in.");
}
