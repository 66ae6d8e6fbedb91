const SPELLINGS: Record<string, string> = {
  bpmn: "BPMN process",
  cmmn: "CMMN case",
  documents: "document set",
  explore: "SQL explorer",
  graphql: "GraphQL request",
  json: "JSON query",
  mcp_toolset: "MCP toolset",
  mongo: "MongoDB query",
  openapi: "OpenAPI service",
  python: "Python function",
  rest: "REST request",
  sql: "SQL query",
};

/** A kind that is not listed, such as a plug-in's, is among the others. */
const GROUPS = {
  Agents: "agent prompt skill toolset agent_tool external_agent glossary text",
  Records: "source table dataset retrieve sql explore write mongo table_toolset type form python",
  "Search and learning": "documents embedding search predictor anomaly audience",
  Workflows: "workflow trigger case bpmn cmmn event notifier workflow_finder",
  Connections: "rest openapi graphql json mcp_toolset image",
  "People and models": "user role identity_provider model alias budget server",
};
const ORDER = Object.values(GROUPS).join(" ").split(" ");

export function kindLabel(kind: string): string {
  return Object.hasOwn(SPELLINGS, kind) ? `${SPELLINGS[kind]}` : kind.replaceAll("_", " ");
}

export function kindTitle(kind: string): string {
  return kindLabel(kind).replace(/^./, (first) => first.toUpperCase());
}

export function groupOf(kind: string): string {
  return Object.entries(GROUPS).find(([, it]) => it.split(" ").includes(kind))?.[0] ?? "Others";
}

export function byKind(a: string, b: string): number {
  const rank = (kind: string) => (ORDER.includes(kind) ? ORDER.indexOf(kind) : ORDER.length);
  return rank(a) - rank(b) || a.localeCompare(b);
}
