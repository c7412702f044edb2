import { type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import type { Result } from "../api/query";
import { type Cell, type Column, count, isJson, isNumeric } from "../api/values";
import { useLoad } from "../ui/hooks";
import { Failure } from "../ui/parts";
import { ValueViewer } from "./ValueViewer";

const ROW_PIXELS = 28;
/** Browsers cap an element's height, so beyond this a pixel of scrolling stands for more than a pixel of rows. */
const MOST_PIXELS = 8_000_000;
const SHOWN_CHARACTERS = 200;

const clamp = (value: number, most: number) => Math.max(0, Math.min(most, value));

function preview(value: Cell | undefined, column: Column) {
  if (value === undefined) return "…";
  const start = value?.slice(0, SHOWN_CHARACTERS) ?? "NULL";
  return isJson(column) ? start.replace(/\n\s*/g, " ") : start;
}

async function widths(result: Result) {
  const sample = await result.rows(0, 100);
  return result.columns.map((column, index) =>
    Math.min(420, 36 + 8 * Math.max(6, column.name.length, ...sample.map((row) => preview(row[index], column).length))),
  );
}

/** Draws only the rows in view. */
export function Grid({ result }: { result: Result }) {
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  const [height, setHeight] = useState(0);
  const [scrolled, setScrolled] = useState(0);
  const [[row, column], setCursor] = useState([0, 0]);
  const [opened, setOpened] = useState<{ column: Column; value: Cell }>();
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setHeight(entry.contentRect.height));
    observer.observe(scroller.current!);
    return () => observer.disconnect();
  }, []);

  const fitting = Math.max(1, Math.floor(height / ROW_PIXELS) - 1);
  const lastFirst = Math.max(0, result.total - fitting);
  const range = Math.min(MOST_PIXELS, lastFirst * ROW_PIXELS);
  const first = range ? clamp(Math.round((scrolled / range) * lastFirst), lastFirst) : 0;
  const page = useLoad(async () => ({ first, rows: await result.rows(first, first + fitting + 1) }), [first, fitting]);
  const sizes = useLoad(() => widths(result), []).value;
  const valueAt = (index: number, place: number) => page.value?.rows[index - page.value.first]?.[place];

  function open(index: number, place: number) {
    const value = valueAt(index, place);
    if (value !== undefined) setOpened({ column: result.columns[place], value });
  }

  function onKeyDown(event: KeyboardEvent) {
    const moves: Record<string, number[]> = {
      ArrowDown: [1, 0],
      ArrowUp: [-1, 0],
      ArrowRight: [0, 1],
      ArrowLeft: [0, -1],
      PageDown: [fitting, 0],
      PageUp: [-fitting, 0],
      End: [Infinity, 0],
      Home: [-Infinity, 0],
    };
    const move = moves[event.key];
    if (!move && event.key !== "Enter") return;
    event.preventDefault();
    if (!move) return open(row, column);
    const next: [number, number] = [
      clamp(row + move[0], result.total - 1),
      clamp(column + move[1], result.columns.length - 1),
    ];
    setCursor(next);
    const view = scroller.current!;
    if (range) view.scrollTop = (Math.max(next[0] - fitting + 1, Math.min(first, next[0])) / lastFirst) * range;
    if (move[1])
      view.querySelectorAll("[role=columnheader]")[next[1]].scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  const style = {
    gridTemplateColumns: `${28 + 8 * count(result.total).length}px ${result.columns.map((_, index) => `${sizes?.[index] ?? 120}px`).join(" ")}`,
  };
  const shown = Array.from({ length: Math.min(fitting + 1, result.total - first) }, (_, index) => first + index);
  return (
    <>
      <Failure error={page.error} />
      <div
        className="grid"
        ref={scroller}
        role="grid"
        aria-label="Result"
        aria-rowcount={result.total + 1}
        aria-activedescendant={`${id}-${row}-${column}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
      >
        <div className="window">
          <div role="row" className="head" style={style}>
            <div />
            {result.columns.map((one, place) => (
              <div key={place} role="columnheader" title={one.name} className={isNumeric(one) ? "number" : ""}>
                {one.name}
              </div>
            ))}
          </div>
          {shown.map((index) => (
            <div key={index - first} role="row" aria-rowindex={index + 2} style={style}>
              <div role="rowheader" className="number">
                {count(index + 1)}
              </div>
              {result.columns.map((one, place) => (
                <div
                  key={place}
                  id={`${id}-${index}-${place}`}
                  role="gridcell"
                  aria-selected={index === row && place === column}
                  className={`${isNumeric(one) ? "number" : ""} ${valueAt(index, place) === null ? "muted" : ""}`}
                  onClick={() => setCursor([index, place])}
                  onDoubleClick={() => open(index, place)}
                >
                  {preview(valueAt(index, place), one)}
                </div>
              ))}
            </div>
          ))}
        </div>
        <div style={{ height: range }} />
      </div>
      {opened && <ValueViewer {...opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
