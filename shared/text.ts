/** Truncates to `limit` UTF-16 units, at a word boundary if one is near, and never inside a surrogate pair. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '');
  const lastSpace = head.lastIndexOf(' ');
  return `${(lastSpace > limit * 0.8 ? head.slice(0, lastSpace) : head).trimEnd()}…`;
}

/** Orders by UTF-16 unit, which unlike `localeCompare` is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sortedUnique(values: Iterable<string>): string[] {
  const list = [...values];
  return list.length < 2 ? list : [...new Set(list)].sort();
}

export function formatCount(amount: number): string {
  return amount.toLocaleString('en-US');
}

/** Such as "1 product" or "1,200 products". */
export function counted(amount: number, one: string, many = `${one}s`): string {
  return `${formatCount(amount)} ${amount === 1 ? one : many}`;
}

/** Each run of white space becomes one space. Lone spaces are not matched, so most texts need no copy. */
export function singleSpaced(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, ' ');
}
