import { queryOptions } from "@tanstack/react-query";
import { api, got, type Shapes } from "@/api/client";
import { pathOf } from "@/ui/links";

export type Learner = Shapes["LearnerEntry"];
export type Model = Shapes["PredictorModel"];

export const ALL_OF_LEARNING = { queryKey: ["learning"] };

export const learnerPath = (name: string) => pathOf("learning", name);
export const may = (learner: Learner, operation: string) => learner.operations.includes(operation);

const named = (name: string) => ({ params: { path: { name } } });
const READS_THE_TABLE = { refetchOnWindowFocus: false, staleTime: 60_000 };

export const learners = queryOptions({
  queryKey: ["learning"],
  queryFn: () => got(api.GET("/api/learning")),
});

export const modelsOf = (name: string) =>
  queryOptions({
    queryKey: ["learning", name, "models"],
    queryFn: async () => (await got(api.GET("/api/learning/{name}/models", named(name)))).items,
  });

export const fieldsOf = (name: string) =>
  queryOptions({
    queryKey: ["learning", name, "fields"],
    queryFn: () => got(api.GET("/api/learning/{name}/fields", named(name))),
    ...READS_THE_TABLE,
  });

export const groupsOf = (name: string) =>
  queryOptions({
    queryKey: ["learning", name, "groups"],
    queryFn: () => got(api.GET("/api/learning/{name}/groups", named(name))),
    refetchOnWindowFocus: false,
  });

export const flaggedBy = (name: string) =>
  queryOptions({
    queryKey: ["learning", name, "flagged"],
    queryFn: () => got(api.GET("/api/learning/{name}/flagged", named(name))),
    ...READS_THE_TABLE,
  });

export const latestTrainingOf = (name: string, user: string) =>
  queryOptions({
    queryKey: ["learning", name, "training"],
    queryFn: async () => {
      const query = { action: `${name}.train`, user, limit: 1 };
      const [latest] = (await got(api.GET("/api/runs", { params: { query } }))).items;
      return latest ? { run: latest.run, isUnderWay: latest.status === "running" } : null;
    },
  });
