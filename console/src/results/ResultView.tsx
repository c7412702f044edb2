import { useState } from "react";
import type { Result } from "../api/query";
import { counted, duration } from "../api/values";
import { link, useAction } from "../ui/hooks";
import { Empty, Failure, Tabs } from "../ui/parts";
import { downloadCsv } from "./csv";
import { Grid } from "./Grid";
import { ResultChart } from "./ResultChart";

export function ResultView({ result, millis }: { result: Result; millis?: number }) {
  const [tab, setTab] = useState("Table");
  const download = useAction();
  if (!result.columns.length) return <Empty>PUT and GET move files only from a driver. Use Load data instead.</Empty>;
  return (
    <section className="result">
      <div className="bar inset">
        <Tabs tabs={["Table", "Chart"]} chosen={tab} onChoose={setTab} />
        <span className="muted grow" role="status">
          {counted(result.total, "row")}
          {millis !== undefined && ` in ${duration(millis)}`}
        </span>
        <a href={link("history", result.queryId)}>Profile</a>
        <button disabled={download.busy} onClick={() => download.start(() => downloadCsv(result))}>
          Download CSV
        </button>
      </div>
      <Failure error={download.error} />
      {tab === "Table" ? (
        <Grid key={result.queryId} result={result} />
      ) : (
        <ResultChart key={result.queryId} result={result} />
      )}
    </section>
  );
}
