import { letters, words } from '../../../../shared/names/fold.ts';
import { isMasked } from '../../../../shared/names/organisations/victim-name.ts';
import { spellsName } from '../../../feeds/incidents/identity.ts';
import { readCountryName } from './country-names.ts';
import { hostOf } from './host.ts';
import { isTalk, withoutOpening, withoutTalk } from './sales-talk.ts';

/** What is left of a title, and the pieces taken out of it, which may be a domain or a country. */
interface SplitTitle {
  name: string;
  asides: string[];
}

const SHORTEST_TAGLINE_IN_WORDS = 4;
const WEB_LINK = /(?:(?:https?|ftp):\/\/|\bwww\.)[^\s,;|]+/gi;
const BRACKETS = /\[[^\]]*(?:\]|$)|<[^>]*(?:>|$)|\{[^}]*\}|(?<=\s)\*[a-z][\w -]{4,}\*$/gi;
const PARENTHESES = /\(([^()]*)(?:\)|$)/g;
const SEPARATOR = /(\s[|/+–—-]+\s?|[|–—-]+\s|\s?:\s)/;
const DOTTED_WORD = /^[^\s.]{2,}(?:\.[^\s.]+)*\.[a-z]{2,}\/?$/i;
const DESCRIPTION = /(?: [a-z]{3,}){4}/;
/** After a domain, a word that is not capitalised starts a remark, unless it joins a second name. "Dr.Green" is no domain. */
const REMARK = /^\S+\.(?:[a-z]+|[A-Z]+) (?!and |or )[\da-z\p{Script=Cyrillic}]/u;

/** Splits a title into the victim's name and the rest. `packed` are pieces that were already taken out. */
export function separateName(text: string, packed: string[]): SplitTitle {
  const split = { name: text, asides: packed };
  for (const step of [withoutBrackets, withoutTails, withoutLinks]) {
    const { name, asides } = step(split.name);
    split.name = name;
    split.asides.push(...asides);
  }
  return split;
}

/** Parentheses that may tell one victim from another, such as a town, stay. */
function withoutBrackets(text: string): SplitTitle {
  const asides: string[] = [];
  const setAside = (inside: string): string => {
    asides.push(inside.trim());
    return ' ';
  };
  const name = text
    .replace(BRACKETS, (whole) => setAside(whole.replace(/^.|[\]>}*]$/g, '')))
    .replace(PARENTHESES, (whole, inside: string, at: number, all: string) => {
      const isLast = all.slice(at + whole.length).trim() === '';
      return isAside(inside.trim(), all.slice(0, at), isLast) ? setAside(inside) : whole;
    });
  return { name, asides };
}

function isAside(inside: string, before: string, isLast: boolean): boolean {
  if (inside === '' || isTalk(inside) || DOTTED_WORD.test(inside) || hostOf(inside) || hostOf(before.trim()))
    return true;
  if (!isLast) return false;
  return readCountryName(inside) !== null || (/^[\w&-]+$/.test(inside) && spellsName(`${letters(inside)}.com`, before));
}

/** Drops what follows a dash or a bar if it is talk, a tagline or a domain, or if a domain came first. */
function withoutTails(text: string): SplitTitle {
  const [first = '', ...rest] = tidy(withoutOpening(tidy(text))).split(SEPARATOR);
  const split: SplitTitle = { name: first, asides: [] };
  let isOver = hostOf(first) !== null;
  for (let at = 0; at < rest.length; at += 2) {
    const [separator = '', piece = ''] = rest.slice(at, at + 2);
    isOver ||= isTagline(separator, piece) || isTalk(piece) || hostOf(piece) !== null;
    if (isOver) split.asides.push(piece);
    else split.name += separator + piece;
  }
  return split;
}

/** A long piece after a bar, or a description in lower case. */
function isTagline(separator: string, piece: string): boolean {
  const isSetOff = /[|—]/.test(separator);
  return (isSetOff && words(piece).length >= SHORTEST_TAGLINE_IN_WORDS) || DESCRIPTION.test(withoutTalk(piece));
}

function withoutLinks(text: string): SplitTitle {
  const [first = '', second] = text.split(/[\s,;]+/);
  const endsName = second === undefined || hostOf(second) || isTalk(second) || REMARK.test(text);
  if (hostOf(first) && endsName) return { name: first, asides: [] };
  const asides: string[] = [];
  const name = text.replace(WEB_LINK, (link, at: number) => {
    if (at === 0) return hostOf(link) ?? link.replace(/^(?:\w+:\/\/)?(?:www\.)?|\/.*/gi, '');
    asides.push(link);
    return ' ';
  });
  return { name: hostOf(first) && /^(?:\w+:\/\/|www\.)/i.test(first) ? first : name, asides };
}

/** Without stray punctuation at its ends; empty if nothing else is left. */
export function tidy(text: string): string {
  const trimmed = text
    .replace(/[<>]|\(\s*\)/g, ' ')
    .replace(/\s+/g, ' ')
    .replace(/^[\s|,;:!–—-]+|[\s|,;:!/(–—-]+$/g, '');
  return /[\p{L}\p{N}]/u.test(trimmed) || isMasked(trimmed) ? trimmed : '';
}
