import { memoise } from '../../memoise.ts';

/**
 * A version becomes a string that sorts as the version does. Each part starts with a letter that ranks its kind,
 * so that 2.0-rc1 < 2.0 < 2.0p1 < 2.0.1.
 */
const BRANCH_START = 'a';
const PRE_RELEASE = 'c';
const END = 'e';
const POST_RELEASE = 'g';
const NUMBER = 'n';
const BRANCH_END = 'z';

const PRE_RELEASE_STAGES = [
  ['~'],
  ['dev', 'snapshot', 'nightly', 'canary'],
  ['alpha'],
  ['beta'],
  ['milestone'],
  ['pre', 'preview', 'ea'],
  ['rc', 'cr'],
];
const STAGE_OF = new Map(PRE_RELEASE_STAGES.flatMap((words, stage) => words.map((word) => [word, stage])));

const REVISION = '#';
const SYNONYMS = new Map(Object.entries({ update: 'u', patch: 'p', hotfix: 'h', hf: 'h', build: REVISION }));
const LABELS = new Set(['final', 'ga', 'release', 'stable', 'lts', 'esr', 'ee', 'ce', 'evo', 'rtm', 'v']);

/** What inventories append to a version, such as `(x64)` or `64-bit`. */
export const PLATFORM_PATTERN = String.raw`\(?(?:x64|x86(?:_64)?|amd64|arm64|win(?:32|64)|(?:32|64)-?bit)\)?`;

const REWRITES: [RegExp, string][] = [
  [/\s+/g, '_'],
  [new RegExp(`[_.-]${PLATFORM_PATTERN}$`), ''],
  // Only packagers use epochs, so one would put a package above every upstream bound.
  [/^\d+:/, ''],
  [/^(?:v(?:er(?:sion)?)?[._]*|id|fw|[a-z])(?=\d)/, ''],
  [/\+.*/, ''],
  [/service_pack/, 'sp'],
  [/cumulative_update/, 'cu'],
  // Drupal's 7.x-1.5 is release 1.5 for core 7; from core 8 on, the same release is also called 1.5.
  [/^([4-7])\.x-(?=\d)|^8\.x-(?=\d)/, '$1.'],
  // Java's 1.8.0_381 is 8u381.
  [/^1\.([5-8])\.0(?:_|[_-]?update_?)(\d{1,3})(?:-b\d+)?$/, '$1u$2'],
  [/(?<=[\d._-])a(?=\d)/, 'alpha'],
  // A padded or long number after b is a firmware build (2.14b01), not a beta.
  [/(?<=[\d._-])b(?=(?:\d|[1-9]\d)(?!\d))/, 'beta'],
  [/(?<=[\d._-])m(?=\d)/, 'milestone'],
  // NetScaler's 13.1-49.15 is also written 13.1.49.15, while 7.2-64570 is a revision that precedes 7.2.1.
  [/^(\d+\.\d+)(?:-|_build_)(\d+\.\d+)$/, '$1.$2'],
  [/^(\d+(?:\.\d+)+)-(?=\d)/, `$1${REVISION}`],
];

const DOTTED = /^\d+(?:\.\d+)*$/;
const ZERO = encodeNumber('0');

export const sortKey = memoise((version): string => encode(splitParts(version)) + END, 20_000);

/** A key below every version of a branch such as `8.0`, its pre-releases included. */
export function branchStartKey(branch: string): string {
  return encode(splitParts(branch)) + BRANCH_START;
}

export function branchEndKey(branch: string): string {
  // One more part keeps the branch's own trailing zeros: 8.0.* ends before 8.1.
  return encode([...splitParts(branch), '1']).slice(0, -ZERO.length) + BRANCH_END;
}

function splitParts(version: string): string[] {
  if (DOTTED.test(version)) return version.split('.');
  let text = version.trim().toLowerCase();
  // A `replace` with `$1` is slow even when nothing matches.
  for (const [pattern, replacement] of REWRITES) if (pattern.test(text)) text = text.replace(pattern, replacement);
  return (text.match(/\d+|[a-z]+|[~#]/g) ?? []).filter((part) => !LABELS.has(part));
}

/** Zeros count only when a number follows them, so 2.0.0-rc1 equals 2-rc1. */
function encode(parts: string[]): string {
  let key = '';
  let zeros = '';
  for (const part of parts) {
    const encoded = /^\d/.test(part) ? encodeNumber(part) : encodeWord(part);
    if (encoded === ZERO) {
      zeros += ZERO;
    } else {
      key += encoded.startsWith(NUMBER) ? zeros + encoded : encoded;
      zeros = '';
    }
  }
  return key;
}

/** The length comes first, so numbers of any size sort by value. */
function encodeNumber(digits: string): string {
  const significant = digits.startsWith('0') ? digits.replace(/^0+(?=\d)/, '') : digits;
  return NUMBER + String.fromCharCode(48 + significant.length) + significant;
}

function encodeWord(word: string): string {
  const stage = STAGE_OF.get(word);
  return stage === undefined ? `${POST_RELEASE}${SYNONYMS.get(word) ?? word}!` : PRE_RELEASE + stage;
}
