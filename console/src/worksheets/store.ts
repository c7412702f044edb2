import { call, randomId } from "../api/session";
import { go } from "../ui/hooks";

const PATH = "/console/api/v1/worksheets";

export interface Draft {
  title: string;
  text: string;
  shared: boolean;
}
export interface Heading {
  id: string;
  title: string;
  owner: string;
  editable: boolean;
  shared: boolean;
  revision: number;
  updatedAt: string;
}
export type Worksheet = Heading & Draft;

const path = (id: string) => `${PATH}/${encodeURIComponent(id)}`;

export const list = async () => (await call<{ worksheets: Heading[] }>("GET", PATH)).data.worksheets;
export const read = async (id: string) => (await call<Worksheet>("GET", path(id))).data;
export const remove = (id: string) => call("DELETE", path(id));
export const save = async (id: string, draft: Draft, revision: number) =>
  (await call<{ revision: number }>("PUT", path(id), { ...draft, revision })).data.revision;

export async function openNew(title: string, text: string) {
  const id = randomId();
  await save(id, { title: title.slice(0, 255), text, shared: false }, 0);
  go("worksheets", id);
}
