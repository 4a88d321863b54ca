import { words } from '../../../../shared/names/fold.ts';
import { ownLabel } from '../../../../shared/names/organisations/domain.ts';
import { isPlatform } from '../../../../shared/names/organisations/platforms.ts';
import { isMasked } from '../../../../shared/names/organisations/victim-name.ts';
import { shorten } from '../../../../shared/text.ts';
import { spellsName } from '../../../feeds/incidents/identity.ts';
import { isAnnouncement } from './announcements.ts';
import { readCountryName } from './country-names.ts';
import { hostOf } from './host.ts';
import { plainText } from './plain-text.ts';
import { withoutTalk } from './sales-talk.ts';
import { separateName, tidy } from './separate-name.ts';

export interface Title {
  victim: string;
  domain: string | null;
  country: string | null;
}

const LONGEST_NAME = 120;
const SHORTEST_TELLING_WORD = 4;

/** The victim that a post's title names, or null if it names none. `gangNames` are the names of the gang that posted. */
export function readTitle(raw: string, gangNames: string[] = []): Title | null {
  const [head = '', ...packed] = plainText(raw).split('\\');
  const { name, asides } = separateName(head, packed);
  const country = asides.map(readCountryName).find(Boolean) ?? null;
  const hosts = asides.flatMap((aside) => hostOf(aside) ?? []).filter((host) => !isPlatform(host));
  const victim = tidy(withoutTalk(tidy(name))) || asides.find(hostOf);
  if (!victim || isAnnouncement(victim, gangNames)) return null;

  const host = hostOf(victim);
  if (host && isPlatform(host)) return { victim: pageName(victim) ?? host, domain: null, country };
  if (host) return { victim: host, domain: host, country };
  const domain = isMasked(victim) ? null : (hosts.find((one) => resembles(one, victim)) ?? null);
  return { victim: shorten(victim.replace(/^\w+:\/\//, ''), LONGEST_NAME), domain, country };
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
