import { useState } from "react";
import { ask, informationSchema, OWN_TAG } from "../api/query";
import { literal } from "../api/sql";
import { count, duration, moment } from "../api/values";
import { link, useLoad } from "../ui/hooks";
import { AwaitTable, Badge } from "../ui/parts";
import { Profile } from "./Profile";

function Statements() {
  const [search, setSearch] = useState("");
  const loaded = useLoad(
    async () =>
      ask(`
    SELECT query_id, LEFT(query_text, 300) AS query_text, execution_status, start_time, total_elapsed_time, rows_produced, user_name, warehouse_name
    FROM TABLE(${await informationSchema()}.QUERY_HISTORY(RESULT_LIMIT => 10000))
    WHERE query_tag IS DISTINCT FROM '${OWN_TAG}' AND CONTAINS(LOWER(query_text), LOWER(${literal(search)}))
    ORDER BY start_time DESC LIMIT 200`),
    [search],
  );
  return (
    <div className="page">
      <div className="bar">
        <h1 className="grow">Query history</h1>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          onChange={(event) => event.target.value || setSearch("")}
          onKeyDown={(event) => event.key === "Enter" && setSearch(event.currentTarget.value)}
        />
        <button onClick={loaded.reload}>Refresh</button>
      </div>
      <AwaitTable
        loaded={loaded}
        empty="No statement of the last seven days matches."
        columns={{
          Statement: (row) => (
            <a href={link("history", row.query_id!)}>
              <code className="clip">{row.query_text}</code>
            </a>
          ),
          Status: (row) => <Badge state={row.execution_status} />,
          Started: (row) => moment(row.start_time),
          Duration: (row) => duration(row.total_elapsed_time),
          Rows: (row) => count(row.rows_produced),
          User: (row) => row.user_name,
          Warehouse: (row) => row.warehouse_name,
        }}
      />
    </div>
  );
}

export const History = ({ path: [id] }: { path: string[] }) => (id ? <Profile key={id} id={id} /> : <Statements />);
