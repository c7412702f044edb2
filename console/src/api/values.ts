// From the protocol's values, which are all text, to what a person reads. No digit passes through a float.

export interface Column {
  name: string;
  type: string;
  scale: number | null;
}
export type Cell = string | null;

const DAY_SECONDS = 86_400;
const OFFSET_BIAS_MINUTES = 1440;
const zones = new Map<string, Intl.DateTimeFormat>();

export const isNumeric = (column: Column) => column.type === "fixed" || column.type === "real";
export const isJson = (column: Column) => ["variant", "object", "array"].includes(column.type);

const two = (number: number) => String(number).padStart(2, "0");

/** The whole seconds, rounded down, and what is left as a fraction without trailing zeros. */
function seconds(text: string): [number, string] {
  const [whole, digits = ""] = text.split(".");
  const nanos = Number(digits.padEnd(9, "0"));
  const borrows = text.startsWith("-") && nanos > 0;
  const fraction = "." + String(borrows ? 1e9 - nanos : nanos).padStart(9, "0");
  return [Number(whole) - Number(borrows), fraction.replace(/\.?0*$/, "")];
}

function clock(epochSeconds: number) {
  const date = new Date(epochSeconds * 1000);
  return isNaN(date.getTime()) ? `${epochSeconds}s` : date.toISOString().slice(0, -5).replace("T", " ");
}

function zoneOffsetSeconds(epochSeconds: number, timeZone: string) {
  try {
    if (!zones.has(timeZone))
      zones.set(timeZone, new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }));
    const [, sign, hours, minutes] =
      /GMT([+-])(\d\d):(\d\d)/.exec(zones.get(timeZone)!.format(epochSeconds * 1000)) ?? [];
    return sign ? Number(sign + "60") * (Number(hours) * 60 + Number(minutes)) : 0;
  } catch {
    // A zone that the browser lacks. The same instant is shown in UTC.
    return 0;
  }
}

function withOffset([whole, fraction]: [number, string], offsetSeconds: number) {
  const minutes = Math.abs(offsetSeconds) / 60;
  return `${clock(whole + offsetSeconds)}${fraction} ${offsetSeconds < 0 ? "-" : "+"}${two(Math.floor(minutes / 60))}${two(minutes % 60)}`;
}

export function display(value: Cell, column: Column, timeZone: string): Cell {
  if (value === null) return null;
  switch (column.type) {
    case "boolean":
      return String(value === "1" || value.toLowerCase() === "true");
    case "date":
      return clock(Number(value) * DAY_SECONDS).split(" ")[0];
    case "time":
    case "timestamp_ntz": {
      const [whole, fraction] = seconds(value);
      return clock(whole).slice(column.type === "time" ? -8 : 0) + fraction;
    }
    case "timestamp_ltz":
      return withOffset(seconds(value), zoneOffsetSeconds(seconds(value)[0], timeZone));
    case "timestamp_tz": {
      const [instant, offset] = value.split(" ");
      return withOffset(seconds(instant), (Number(offset) - OFFSET_BIAS_MINUTES) * 60);
    }
    default:
      return value;
  }
}

export const count = (value: number | Cell) => (value === null ? "–" : Number(value).toLocaleString("en"));
export const counted = (value: number, noun: string) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** The milliseconds since 1970 of a timestamp that is displayed with its offset. */
export const instant = (timestamp: string) => Date.parse(timestamp.replace(/ (\S+) (...)(..)$/, "T$1$2:$3"));

/** In the browser's time zone, in which its date pickers are too. */
export function moment(timestamp: Cell) {
  if (!timestamp) return "";
  const date = new Date(instant(timestamp));
  return clock(Math.floor(date.getTime() / 1000) - date.getTimezoneOffset() * 60);
}

export function bytes(value: Cell) {
  if (value === null) return "–";
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, Number(value))) / 3));
  return `${(Number(value) / 1000 ** power).toFixed(power ? 1 : 0)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

export function duration(millis: number | Cell) {
  if (millis === null) return "–";
  const value = Number(millis);
  return value < 1000 ? `${Number(value.toPrecision(3))} ms` : `${(value / 1000).toFixed(1)} s`;
}
