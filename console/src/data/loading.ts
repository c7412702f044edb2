import { ask, names, OWN_TAG, run } from "../api/query";
import { call, randomId, type ServerError } from "../api/session";
import { literal, name } from "../api/sql";

const NOT_FOUND = ["002003", "002043"];

interface Column {
  name: string;
  type: string;
}
export interface Upload {
  file: File;
  table: string[];
  /** None if the table is to be made. */
  tableColumns: Column[];
  /** Flags of `firn load`. */
  options: string[];
}
export interface Decided {
  notes: string[];
  columns: Column[];
  rows?: number;
  createTable: string | null;
  copy: string;
}
/** A Parquet or Avro file, whose columns a warehouse must read. */
interface Undecided {
  fileFormat: string;
}
interface Staging {
  location: string;
  uploadToken?: string;
  fileColumns?: Column[];
}

const asColumns = (rows: Record<string, string | null>[]) => rows.map((row) => ({ name: row.name!, type: row.type! }));

export const describe = (table: string[]) =>
  ask(`DESCRIBE TABLE ${name(...table)}`).then(asColumns, (failure: ServerError) => {
    if (NOT_FOUND.includes(failure.code ?? "")) return [];
    throw failure;
  });

let sending: Promise<unknown> = Promise.resolve();

/** The server takes few files of a user at once, so each waits for the last. */
function inTurn<T>(work: () => Promise<T>) {
  const done = sending.then(work);
  sending = done.catch(() => {});
  return done;
}

async function plan({ file, table, ...rest }: Upload, staging: Staging) {
  const known = JSON.stringify({ fileName: file.name, table: name(...table), ...rest, ...staging });
  return (await call<Decided | Undecided>("POST", "/console/api/v1/load-plans", new Blob([known, "\n", file]))).data;
}

/** How the file would be loaded. It is not sent if `signal` ends the review before its turn. */
export const review = (upload: Upload, signal: AbortSignal) =>
  inTurn(() => {
    signal.throwIfAborted();
    return plan(upload, { location: "@~/upload" });
  });

async function createContainers([database, schema]: string[]) {
  if (!(await names("SHOW TERSE DATABASES")).includes(database)) await run(`CREATE DATABASE ${name(database)}`);
  if (!(await names(`SHOW TERSE SCHEMAS IN DATABASE ${name(database)}`)).includes(schema))
    await run(`CREATE SCHEMA ${name(database, schema)}`);
}

async function decide(upload: Upload, location: string, { fileFormat }: Undecided) {
  const format = name(...upload.table.slice(0, 2), "FIRN_LOAD_FORMAT");
  await ask(`CREATE OR REPLACE TEMPORARY FILE FORMAT ${format} ${fileFormat}`);
  const fileColumns = asColumns(
    await ask(
      `SELECT column_name AS name, type FROM TABLE(INFER_SCHEMA(LOCATION => ${literal(location)}, FILE_FORMAT => ${literal(format)})) ORDER BY order_id`,
    ),
  );
  const decided = await inTurn(() => plan(upload, { location, fileColumns }));
  if ("fileFormat" in decided) throw new Error("The file has no columns.");
  return decided;
}

/** Goes through the user's stage. A table that was made is dropped again if its rows cannot be loaded. */
export async function load(upload: Upload) {
  const location = `@~/firn-console/${randomId()}/`;
  const put = await run(`PUT file:///upload ${literal(location)} AUTO_COMPRESS = FALSE SOURCE_COMPRESSION = NONE`, {
    tag: OWN_TAG,
  });
  try {
    const uploadToken = put.answer.stageInfo?.presignedUrl?.split("/").at(-1);
    const staged = await inTurn(() => plan(upload, { location, uploadToken }));
    await createContainers(upload.table);
    const { createTable, copy } = "fileFormat" in staged ? await decide(upload, location, staged) : staged;
    if (createTable) await run(createTable);
    await run(copy).catch(async (failure: ServerError) => {
      if (!failure.code)
        throw new Error(`${failure.message} The rows may have been loaded: look before you try again.`);
      if (createTable) await run(`DROP TABLE ${name(...upload.table)}`);
      throw failure;
    });
    await ask("COMMIT");
  } finally {
    // A load that has succeeded must not seem to have failed, or it would be done twice.
    await ask(`REMOVE ${literal(location)}`).catch(() => {});
  }
}
