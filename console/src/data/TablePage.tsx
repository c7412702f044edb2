import { useState } from "react";
import { ask, OWN_TAG, run } from "../api/query";
import { literal, name } from "../api/sql";
import { ResultView } from "../results/ResultView";
import { link, useAction, useLoad } from "../ui/hooks";
import { Await, AwaitTable, Failure, Tabs } from "../ui/parts";
import { openNew } from "../worksheets/store";
import { Versions } from "./Versions";

interface Props {
  path: string[];
  kind: string;
}

function Preview({ path }: Props) {
  const loaded = useLoad(() => run(`SELECT * FROM ${name(...path)} LIMIT 100`, { tag: OWN_TAG }), []);
  return <Await loaded={loaded}>{(result) => <ResultView result={result} />}</Await>;
}

function Columns({ path, kind }: Props) {
  const loaded = useLoad(() => ask(`DESCRIBE ${kind} ${name(...path)}`), []);
  return (
    <AwaitTable
      loaded={loaded}
      columns={{
        Name: (row) => row.name,
        Type: (row) => row.type,
        Nullable: (row) => (row["null?"] === "Y" ? "yes" : "no"),
        Default: (row) => row.default,
        Comment: (row) => row.comment,
      }}
    />
  );
}

function Definition({ path, kind }: Props) {
  const loaded = useLoad(() => ask(`SELECT GET_DDL('${kind}', ${literal(name(...path))}) AS ddl`), []);
  return <Await loaded={loaded}>{([row]) => <pre>{row.ddl}</pre>}</Await>;
}

export function TablePage(props: Props) {
  const pages: Record<string, (props: Props) => React.ReactNode> = {
    Preview,
    Columns,
    DDL: Definition,
    ...(props.kind === "TABLE" && { Versions }),
  };
  const [tab, setTab] = useState("Preview");
  const { error, start } = useAction();
  const Page = pages[tab];
  return (
    <>
      <div className="bar">
        <Tabs tabs={Object.keys(pages)} chosen={tab} onChoose={setTab} />
        <span className="grow" />
        {props.kind === "TABLE" && (
          <a className="button" href={link("load", ...props.path)}>
            Load a file
          </a>
        )}
        <button
          className="primary"
          onClick={() => start(() => openNew(props.path[2], `SELECT *\nFROM ${name(...props.path)}\nLIMIT 1000;\n`))}
        >
          Query
        </button>
      </div>
      <Failure error={error} />
      <Page {...props} />
    </>
  );
}
