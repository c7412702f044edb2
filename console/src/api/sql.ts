// Writing and cutting SQL. Every name and text that the console puts into a statement goes through here.

export const name = (...parts: string[]) => parts.map((part) => `"${part.replaceAll('"', '""')}"`).join(".");
export const literal = (text: string) => `'${text.replaceAll("\\", "\\\\").replaceAll("'", "''")}'`;

/** Quoted only where it must be, as the server spells names. */
export const plainName = (part: string) => (/^[A-Z_][A-Z0-9_$]*$/.test(part) ? part : name(part));

/** A name that a user typed: as SQL would read it, and if SQL could not, as it is. */
export function typedName(text: string) {
  if (/^"(?:[^"]|"")+"$/.test(text)) return text.slice(1, -1).replaceAll('""', '"');
  return /^[a-z_][\w$]*$/i.test(text) ? text.toUpperCase() : text;
}

/** Quotes a dotted name, whose parts may be quoted already. */
export const dotted = (text: string) => name(...(text.match(/"(?:[^"]|"")*"|[^.]+/g) ?? [""]).map(typedName));

export interface Statement {
  text: string;
  from: number;
  to: number;
}

const TOKEN =
  /(--.*|\/\/.*|\/\*[^]*?(?:\*\/|$)|\s+)|'(?:[^'\\]|\\[^])*'?|"[^"]*"?|\$\$[^]*?(?:\$\$|$)|[a-z]+:\/\/[^\s;]*|\w[\w$]*|[^]/gi;

/** A script's statements, each from its first word to its semicolon. */
export function statements(script: string, offset = 0): Statement[] {
  const found: Statement[] = [];
  let from = -1;
  const end = (to: number) => {
    if (from >= 0) found.push({ text: script.slice(from, to), from: offset + from, to: offset + to });
    from = -1;
  };
  for (const token of script.matchAll(TOKEN)) {
    if (token[0] === ";") end(token.index);
    else if (from < 0 && token[1] === undefined) from = token.index;
  }
  end(script.length);
  return found;
}

/** Where in the script a statement's line (from 1) and column (from 0, in code points) is. */
export function offsetOf(statement: Statement, line: number, column: number) {
  const lines = statement.text.split("\n");
  const above = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  return statement.from + above + [...(lines[line - 1] ?? "")].slice(0, column).join("").length;
}
