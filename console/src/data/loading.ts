import { ask, names, OWN_TAG, run } from "../api/query";
import { call, randomId } from "../api/session";
import { literal, name } from "../api/sql";

export interface Plan {
  notes: string[];
  columns: { name: string; type: string }[];
  rows?: number;
  createTable: string;
  copy: string;
}

/** `options` are flags of `firn load`. */
export async function plan(
  file: File,
  table: string[],
  options: string[],
  location = "@~/upload",
  uploadToken?: string,
) {
  const query = new URLSearchParams({
    fileName: file.name,
    table: name(...table),
    location,
    ...(uploadToken && { uploadToken }),
  });
  options.forEach((option) => query.append("option", option));
  return (await call<Plan>("POST", `/console/api/v1/load-plans?${query}`, file)).data;
}

async function createContainers([database, schema]: string[]) {
  if (!(await names("SHOW TERSE DATABASES")).includes(database)) await run(`CREATE DATABASE ${name(database)}`);
  if (!(await names(`SHOW TERSE SCHEMAS IN DATABASE ${name(database)}`)).includes(schema))
    await run(`CREATE SCHEMA ${name(database, schema)}`);
}

/** Goes through the user's stage. The table is dropped again if its rows cannot be loaded. */
export async function load(file: File, table: string[], options: string[]) {
  const location = `@~/firn-console/${randomId()}/`;
  const put = await run(`PUT file:///upload ${literal(location)} AUTO_COMPRESS = FALSE SOURCE_COMPRESSION = NONE`, {
    tag: OWN_TAG,
  });
  try {
    const { createTable, copy } = await plan(
      file,
      table,
      options,
      location,
      put.answer.stageInfo?.presignedUrl?.split("/").at(-1),
    );
    await createContainers(table);
    await run(createTable);
    await run(copy).catch(async (failure) => {
      // Without a code the reply was lost, and the rows may be there.
      if (failure.code) await run(`DROP TABLE ${name(...table)}`);
      throw failure;
    });
    await ask("COMMIT");
  } finally {
    await ask(`REMOVE ${literal(location)}`);
  }
}
