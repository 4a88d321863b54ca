/** Lines of `key`, a tab and a JSON value, sorted by key, so that a reader parses only the lines it asks for. */
export interface Table<Value> {
  get(key: string): Value | undefined;
  startingWith(prefix: string): Generator<[key: string, value: Value]>;
}

const TAB = 9;
const NEWLINE = 10;
/** All searches begin with the same few lines. */
const REMEMBERED_DEPTH = 13;

type Probe = { line: number; key: string; next: number };

/** A table's rows: values in any order, or the JSON of each, already sorted by key. */
export type Rows<Value> = Map<string, Value> | { sorted: Iterable<[key: string, json: string]> };

export function* tableLines(rows: Rows<unknown>): Generator<string> {
  if (rows instanceof Map) for (const key of [...rows.keys()].sort()) yield lineOf(key, JSON.stringify(rows.get(key)));
  else for (const [key, json] of rows.sorted) yield lineOf(key, json);
}

function lineOf(key: string, json: string): string {
  return `${JSON.stringify(key)}\t${json}`;
}

/** `load` is called on first use. */
export function openTable<Value>(load: () => Buffer): Table<Value> {
  let loaded: Buffer | undefined;
  const bytes = (): Buffer => {
    loaded ??= load();
    return loaded;
  };
  const keyAt = (line: number): string => JSON.parse(bytes().toString('utf8', line, bytes().indexOf(TAB, line)));
  const nextLine = (line: number): number => bytes().indexOf(NEWLINE, line) + 1 || bytes().length;
  const valueAt = (line: number): Value =>
    JSON.parse(bytes().toString('utf8', bytes().indexOf(TAB, line), nextLine(line)));

  const probes = new Map<number, Probe>();

  function probeAt(middle: number): Probe {
    const line = middle === 0 ? 0 : bytes().lastIndexOf(NEWLINE, middle - 1) + 1;
    return { line, key: keyAt(line), next: nextLine(line) };
  }

  function firstLineFrom(key: string): number {
    let [low, high] = [0, bytes().length];
    for (let depth = 0; low < high; depth++) {
      const middle = Math.floor((low + high) / 2);
      const probe = probes.get(middle) ?? probeAt(middle);
      if (depth < REMEMBERED_DEPTH) probes.set(middle, probe);
      if (probe.key < key) low = probe.next;
      else high = probe.line;
    }
    return low;
  }

  return {
    get(key) {
      const line = firstLineFrom(key);
      return line < bytes().length && keyAt(line) === key ? valueAt(line) : undefined;
    },
    *startingWith(prefix) {
      for (let line = firstLineFrom(prefix); line < bytes().length; line = nextLine(line)) {
        const key = keyAt(line);
        if (!key.startsWith(prefix)) return;
        yield [key, valueAt(line)];
      }
    },
  };
}
