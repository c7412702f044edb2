import { useState } from "react";
import type { Result } from "../api/query";
import { count, isNumeric } from "../api/values";
import { useLoad } from "../ui/hooks";
import { Await, Choice, Empty } from "../ui/parts";
import { Plot } from "../ui/Plot";

const MOST_POINTS = 5000;

export function ResultChart({ result }: { result: Result }) {
  const { columns } = result;
  const numeric = columns.flatMap((column, index) => (isNumeric(column) ? [index] : []));
  const [x, setX] = useState(
    Math.max(
      0,
      columns.findIndex((column) => !isNumeric(column)),
    ),
  );
  const [ys, setYs] = useState([numeric.find((index) => index !== x) ?? numeric[0]]);
  const [kind, setKind] = useState(/date|time/.test(columns[x].type) ? "Line" : "Bar");
  const rows = useLoad(() => result.rows(0, MOST_POINTS), []);
  if (!numeric.length) return <Empty>A chart needs a column of numbers, such as COUNT(*).</Empty>;
  return (
    <>
      <div className="bar inset">
        <Choice label="Kind" value={kind} options={["Bar", "Line"]} onChoose={setKind} />
        <label>
          X axis
          <select value={x} onChange={(event) => setX(Number(event.target.value))}>
            {columns.map((column, index) => (
              <option key={index} value={index}>
                {column.name}
              </option>
            ))}
          </select>
        </label>
        {numeric.map((index) => (
          <label key={index}>
            <input
              type="checkbox"
              checked={ys.includes(index)}
              onChange={(event) => setYs(event.target.checked ? [...ys, index] : ys.filter((y) => y !== index))}
            />
            {columns[index].name}
          </label>
        ))}
        {result.total > MOST_POINTS && <strong>Only the first {count(MOST_POINTS)} rows are drawn.</strong>}
      </div>
      <Await loaded={rows}>
        {(all) => (
          <Plot
            kind={kind === "Bar" ? "bar" : "line"}
            labels={all.map((row) => row[x] ?? "NULL")}
            series={ys.map((y) => ({
              label: columns[y].name,
              data: all.map((row) => (row[y] === null ? null : Number(row[y]))),
            }))}
          />
        )}
      </Await>
    </>
  );
}
