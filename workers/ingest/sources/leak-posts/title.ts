import { readDomain } from '../../../../shared/names/domain.ts';
import { words } from '../../../../shared/names/fold.ts';
import { shorten } from '../../../../shared/text.ts';
import { ownLabel, spellsName } from '../../../catalogue/incidents/identity.ts';
import { isPlatform } from '../../../catalogue/incidents/platforms.ts';
import { isMasked } from '../../../catalogue/incidents/victim-name.ts';
import { isAnnouncement, isOwnNews } from './announcements.ts';
import { readCountryName } from './country-names.ts';
import { plainText } from './plain-text.ts';
import { isTalk, withoutOpening, withoutTalk } from './sales-talk.ts';

export interface Title {
  victim: string;
  domain: string | null;
  country: string | null;
}

/** What is left of a title, and the pieces taken out of it, which may be a domain or a country. */
interface Parted {
  name: string;
  asides: string[];
}

const LONGEST_NAME = 120;
const SHORTEST_TAGLINE_IN_WORDS = 4;
const SHORTEST_TELLING_WORD = 4;
const WEB_LINK = /(?:(?:https?|ftp):\/\/|\bwww\.)[^\s,;|]+/gi;
const BRACKETS = /\[[^\]]*(?:\]|$)|<[^>]*(?:>|$)|\{[^}]*\}|(?<=\s)\*[a-z][\w -]{4,}\*$/gi;
const PARENTHESES = /\(([^()]*)(?:\)|$)/g;
const SEPARATOR = /(\s[|/+–—-]+\s?|[|–—-]+\s|\s?:\s)/;
const DOTTED_WORD = /^[^\s.]{2,}(?:\.[^\s.]+)*\.[a-z]{2,}\/?$/i;
const DESCRIPTION = /(?: [a-z]{3,}){4}/;
/** After a domain, a word that is not capitalised starts a remark, unless it joins a second name. "Dr.Green" is no domain. */
const REMARK = /^\S+\.(?:[a-z]+|[A-Z]+) (?!and |or )[\da-z\p{Script=Cyrillic}]/u;
/** These end "Acme.Inc" far more often than a domain. */
const NOT_AN_ENDING = /\.(?:inc|ltd|llc|gmbh|srl|sarl|spa|zip)$/;

/** The victim that a post's title names, or null if it names none. `gangNames` are the names of the gang that posted. */
export function readTitle(raw: string, gangNames: string[] = []): Title | null {
  const [head = '', ...packed] = plainText(raw).split('\\');
  const { name, asides } = separateName(head, packed);
  const country = asides.map(readCountryName).find(Boolean) ?? null;
  const hosts = asides.flatMap((aside) => hostOf(aside) ?? []).filter((host) => !isPlatform(host));
  const victim = tidy(withoutTalk(tidy(name))) || asides.find(hostOf);
  if (!victim || isAnnouncement(victim) || isOwnNews(victim, gangNames)) return null;

  const host = hostOf(victim);
  if (host && isPlatform(host)) return { victim: pageName(victim) ?? host, domain: null, country };
  if (host) return { victim: host, domain: host, country };
  const domain = isMasked(victim) ? null : (hosts.find((one) => resembles(one, victim)) ?? null);
  return { victim: shorten(victim.replace(/^\w+:\/\//, ''), LONGEST_NAME), domain, country };
}

function separateName(text: string, packed: string[]): Parted {
  const parted = { name: text, asides: packed };
  for (const step of [withoutBrackets, withoutTails, withoutLinks]) {
    const { name, asides } = step(parted.name);
    parted.name = name;
    parted.asides.push(...asides);
  }
  return parted;
}

/** Parentheses that may tell one victim from another, such as a town, stay. */
function withoutBrackets(text: string): Parted {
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
  return (
    readCountryName(inside) !== null ||
    (/^[\w&-]+$/.test(inside) && spellsName(`${words(inside).join('')}.com`, before))
  );
}

/** Drops what follows a dash or a bar if it is talk, a tagline or a domain, or if a domain came first. */
function withoutTails(text: string): Parted {
  const [first = '', ...rest] = tidy(withoutOpening(tidy(text))).split(SEPARATOR);
  const parted: Parted = { name: first, asides: [] };
  let isOver = hostOf(first) !== null;
  for (let at = 0; at < rest.length; at += 2) {
    const [separator = '', piece = ''] = rest.slice(at, at + 2);
    isOver ||= isTagline(separator, piece) || isTalk(piece) || hostOf(piece) !== null;
    if (isOver) parted.asides.push(piece);
    else parted.name += separator + piece;
  }
  return parted;
}

/** A long piece after a bar, a subtitle after a colon, or a description in lower case. */
function isTagline(separator: string, piece: string): boolean {
  const isSetOff = /[|—]/.test(separator) || (separator.includes(':') && piece.startsWith('The '));
  return (isSetOff && words(piece).length >= SHORTEST_TAGLINE_IN_WORDS) || DESCRIPTION.test(withoutTalk(piece));
}

function withoutLinks(text: string): Parted {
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

function tidy(text: string): string {
  const trimmed = text
    .replace(/[<>]|\(\s*\)/g, ' ')
    .replace(/\s+/g, ' ')
    .replace(/^[\s|,;:!–—-]+|[\s|,;:!/(–—-]+$/g, '');
  return /[\p{L}\p{N}]/u.test(trimmed) || isMasked(trimmed) ? trimmed : '';
}

function hostOf(text: string): string | null {
  const withoutPath = text.replace(/(?<=\w)\/.*/, '');
  const host = isMasked(withoutPath) ? null : readDomain(withoutPath);
  return host && !NOT_AN_ENDING.test(host) ? host : null;
}

/** The victim of `directory.example/c/acme-tools/123` is "acme tools". */
function pageName(address: string): string | undefined {
  const [, ...path] = address.replace(/^\w+:\/\/|[?#].*/g, '').split('/');
  const names = path.map((segment) => words(segment).join(' ')).filter((name) => /\p{L}{3}/u.test(name));
  return names.at(-1);
}

/** A domain beside a name is often that of a parent, a supplier or the victim's internal network. */
function resembles(host: string, name: string): boolean {
  const label = ownLabel(host);
  const [first = ''] = words(name);
  const sharesWord = words(name).some((word) => word.length >= SHORTEST_TELLING_WORD && label.includes(word));
  return sharesWord || (first.length > 1 && label.startsWith(first)) || spellsName(host, name);
}
