// Runs statements by the drivers' routes.
import { call, currentSession, randomId, ServerError, updateSession } from "./session";
import { name } from "./sql";
import { type Cell, type Column, display } from "./values";

/** Marks the statements by which the console fills its pages, so that the history can leave them out. */
export const OWN_TAG = "firn-console";
const IN_PROGRESS = ["333333", "333334"];
const KEPT_CHUNKS = 8;

interface Answer {
  queryId: string;
  getResultUrl: string;
  rowtype?: Column[];
  rowset?: Cell[][];
  total?: number;
  chunks?: { url: string; rowCount: number }[];
  parameters: { name: string; value: string }[];
  stageInfo?: { presignedUrl?: string };
  finalRoleName: Cell;
  finalWarehouseName: Cell;
  finalDatabaseName: Cell;
  finalSchemaName: Cell;
}

/** A result whose chunks are fetched as they are read, and of which only the latest are kept. */
export class Result {
  readonly queryId: string;
  readonly columns: Column[];
  readonly total: number;
  private readonly timeZone: string;
  private readonly chunks = new Map<string, Promise<Cell[][]>>();

  constructor(readonly answer: Answer) {
    this.queryId = answer.queryId;
    this.columns = answer.rowtype ?? [];
    this.total = answer.total ?? 0;
    this.timeZone = answer.parameters.find((parameter) => parameter.name === "TIMEZONE")?.value ?? "UTC";
  }

  async rows(from = 0, to = this.total): Promise<Cell[][]> {
    const inline = this.answer.rowset ?? [];
    let rows = inline.slice(from, to);
    let start = inline.length;
    for (const { url, rowCount } of this.answer.chunks ?? []) {
      if (start < to && start + rowCount > from)
        rows = rows.concat((await this.chunk(url)).slice(Math.max(0, from - start), to - start));
      start += rowCount;
    }
    return rows.map((row) => row.map((value, index) => display(value, this.columns[index], this.timeZone)));
  }

  private chunk(url: string) {
    const chunk = this.chunks.get(url) ?? fetchChunk(url);
    this.chunks.delete(url);
    this.chunks.set(url, chunk);
    chunk.catch(() => this.chunks.delete(url));
    if (this.chunks.size > KEPT_CHUNKS) this.chunks.delete(this.chunks.keys().next().value!);
    return chunk;
  }
}

async function fetchChunk(url: string): Promise<Cell[][]> {
  const response = await fetch(new URL(url).pathname, { cache: "no-store" });
  if (!response.ok) throw new ServerError("These rows can no longer be fetched. Run the query again.");
  return JSON.parse(`[${await response.text()}]`);
}

interface Options {
  signal?: AbortSignal;
  tag?: string;
}

export async function run(sqlText: string, { signal, tag }: Options = {}): Promise<Result> {
  if (signal?.aborted) throw new ServerError("SQL execution canceled");
  const requestId = randomId();
  // If the cancel is lost, the statement goes on and its own reply says so.
  const cancel = () => void call("POST", "/queries/v1/abort-request", { requestId }).catch(() => {});
  signal?.addEventListener("abort", cancel);
  try {
    let reply = await call<Answer>("POST", `/queries/v1/query-request?requestId=${requestId}`, {
      sqlText,
      parameters: { QUERY_TAG: tag },
    });
    while (IN_PROGRESS.includes(reply.code ?? "")) {
      reply = await call<Answer>("GET", reply.data.getResultUrl);
    }
    const { data } = reply;
    if (!tag)
      updateSession({
        role: data.finalRoleName,
        warehouse: data.finalWarehouseName,
        database: data.finalDatabaseName,
        schema: data.finalSchemaName,
      });
    return new Result(data);
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}

/** What the session's statement is doing, if the server knows. */
export const activity = async () =>
  (await call<{ activity: string | null }>("GET", "/console/api/v1/progress")).data.activity;

export type Row = Record<string, Cell>;

/** One of the console's own questions. The rows' keys are in lower case. */
export async function ask(sql: string): Promise<Row[]> {
  const result = await run(sql, { tag: OWN_TAG });
  return (await result.rows()).map((row) =>
    Object.fromEntries(row.map((value, index) => [result.columns[index].name.toLowerCase(), value])),
  );
}

export const names = async (show: string) => (await ask(show)).map((row) => row.name!);

/** The account's table functions are in every database's INFORMATION_SCHEMA, so any that the role sees will do. */
export async function informationSchema() {
  const visible = await names("SHOW TERSE DATABASES");
  const database = visible.find((candidate) => candidate === currentSession()?.database) ?? visible[0];
  if (!database) throw new ServerError("This page needs a role that can use at least one database.");
  return name(database, "INFORMATION_SCHEMA");
}
