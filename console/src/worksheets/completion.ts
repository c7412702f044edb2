import { completeFromList, ifNotIn } from "@codemirror/autocomplete";
import { SQLDialect, sql, StandardSQL } from "@codemirror/lang-sql";
import { ask } from "../api/query";
import { name, plainName } from "../api/sql";

const dialect = SQLDialect.define({
  ...StandardSQL.spec,
  keywords:
    "select from where group by having qualify order limit offset join left right full inner outer cross lateral on using as with recursive union all except intersect distinct case when then else end and or not in is like ilike between exists asc desc over partition insert into values update set delete merge matched create replace alter drop undrop clone table view schema database warehouse role user stage grant revoke to show describe use copy at before begin commit rollback pivot unpivot sample flatten explain null true false",
  types:
    "number int integer bigint decimal float double varchar string text boolean date time timestamp timestamp_ntz timestamp_ltz timestamp_tz variant object array binary",
  backslashEscapes: true,
  doubleDollarQuotedStrings: true,
  slashComments: true,
  caseInsensitiveIdentifiers: true,
});

export const plainSql = sql({ dialect, upperCaseKeywords: true });

const option = (label: string, type: string) => ({
  label,
  type,
  apply: plainName(label),
});

/** SQL that completes the schemas, tables and columns of a database, and the functions. */
export async function sqlFor(database: string | null, currentSchema: string | null) {
  const columns = database
    ? await ask(
        `SELECT table_schema, table_name, column_name FROM ${name(database)}.INFORMATION_SCHEMA.COLUMNS WHERE table_schema <> 'INFORMATION_SCHEMA' LIMIT 20000`,
      )
    : [];
  const functions = await ask("SHOW FUNCTIONS");
  const schema: Record<string, ReturnType<typeof option>[]> = {};
  const inScope = new Map(functions.map((row) => [row.name!, { label: row.name!, type: "function" }]));
  for (const row of columns) {
    const table = [row.table_schema!, row.table_name!].map((part) => part.replaceAll(".", "\\.")).join(".");
    (schema[table] ??= []).push(option(row.column_name!, "property"));
    if (row.table_schema === currentSchema) inScope.set(row.column_name!, option(row.column_name!, "property"));
  }
  const options = [...inScope.values()];
  return [
    sql({ dialect, upperCaseKeywords: true, schema, defaultSchema: currentSchema ?? undefined }),
    dialect.language.data.of({
      autocomplete: ifNotIn(
        ["String", "QuotedIdentifier", "LineComment", "BlockComment", "CompositeIdentifier"],
        completeFromList(options),
      ),
    }),
  ];
}
