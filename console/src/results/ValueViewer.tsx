import { useState } from "react";
import { type Cell, type Column, counted, isJson } from "../api/values";
import { Dialog } from "../ui/Dialog";

/** A scalar is kept as it was written: `JSON.parse` would round long numbers, and refuse `undefined` and `NaN`. */
type Node = string | { isArray: boolean; children: [string, Node][] };

function parse(text: string): Node {
  const tokens = text.match(/"(?:[^"\\]|\\.)*"|[[\]{}]|[^\s[\]{},:"]+/g) ?? [];
  let at = 0;
  function node(): Node {
    const token = tokens[at++] ?? "";
    if (token !== "[" && token !== "{") return token;
    const children: [string, Node][] = [];
    while (at < tokens.length && tokens[at] !== "]" && tokens[at] !== "}")
      children.push([token === "[" ? String(children.length) : tokens[at++], node()]);
    at++;
    return { isArray: token === "[", children };
  }
  return node();
}

function Branch({ label, node, depth }: { label?: string; node: Node; depth: number }) {
  const [open, setOpen] = useState(depth < 2);
  const key = label && <span className="muted">{label}: </span>;
  if (typeof node === "string")
    return (
      <div>
        {key}
        <span className={node.startsWith('"') ? "string" : "scalar"}>{node}</span>
      </div>
    );
  return (
    <details
      open={open}
      onToggle={(event) => {
        event.stopPropagation();
        setOpen(event.currentTarget.open);
      }}
    >
      <summary>
        {key}
        {node.isArray ? `[${counted(node.children.length, "element")}]` : `{${counted(node.children.length, "key")}}`}
      </summary>
      {open && node.children.map(([name, child]) => <Branch key={name} label={name} node={child} depth={depth + 1} />)}
    </details>
  );
}

export function ValueViewer({ column, value, onClose }: { column: Column; value: Cell; onClose: () => void }) {
  return (
    <Dialog title={column.name} onClose={onClose}>
      {isJson(column) && value && /^[[{]/.test(value) ? (
        <div className="json">
          <Branch node={parse(value)} depth={0} />
        </div>
      ) : (
        <pre>{value ?? "NULL"}</pre>
      )}
      <div className="bar end">
        <button onClick={onClose}>Close</button>
      </div>
    </Dialog>
  );
}
