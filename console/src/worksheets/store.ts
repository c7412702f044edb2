import { call, randomId, type ServerError } from "../api/session";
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
const save = async (id: string, draft: Draft, revision: number) =>
  (await call<{ revision: number }>("PUT", path(id), { ...draft, revision })).data.revision;

const isSame = (one: Draft, other: Draft) =>
  one.title === other.title && one.text === other.text && one.shared === other.shared;

/** Saves one revision after the other. A save whose reply was lost may have made one, which is then no conflict. */
export function saver({ id, revision }: Heading) {
  let unanswered: Draft[] = [];
  async function attempt(draft: Draft) {
    revision = await save(id, draft, revision).catch((failure: ServerError) => {
      if (!failure.code && !unanswered.includes(draft)) unanswered.push(draft);
      throw failure;
    });
    unanswered = [];
  }
  return (draft: Draft) =>
    attempt(draft).catch(async (failure: ServerError) => {
      if (!failure.code || !unanswered.length) throw failure;
      const stored = await read(id);
      if (!unanswered.some((sent) => isSame(sent, stored))) throw failure;
      revision = stored.revision;
      await attempt(draft);
    });
}

export async function openNew(title: string, text: string) {
  const id = randomId();
  await save(id, { title: title.slice(0, 255), text, shared: false }, 0);
  go("worksheets", id);
}
