import type { Result } from "../api/query";
import { type Cell, isNumeric } from "../api/values";

const BATCH_ROWS = 50_000;
const BYTE_ORDER_MARK = "\uFEFF";

/** A spreadsheet takes a text that begins so for a formula, even in quotes. An apostrophe keeps it text. */
const FORMULA = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;

function field(value: Cell, numeric: boolean) {
  if (value === null) return "";
  if (numeric && Number.isFinite(Number(value))) return value;
  return `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

export async function downloadCsv(result: Result) {
  const numeric = result.columns.map(isNumeric);
  const parts: BlobPart[] = [
    BYTE_ORDER_MARK,
    result.columns.map((column) => field(column.name, false)).join(",") + "\r\n",
  ];
  for (let from = 0; from < result.total; from += BATCH_ROWS) {
    const rows = await result.rows(from, from + BATCH_ROWS);
    parts.push(new Blob(rows.map((row) => row.map((value, index) => field(value, numeric[index])).join(",") + "\r\n")));
  }
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  anchor.download = `${result.queryId}.csv`;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
