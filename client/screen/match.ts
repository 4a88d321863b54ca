import { words } from '../../shared/names/fold.ts';
import { ownLabel, registrableDomain } from '../../shared/names/organisations/domain.ts';
import { isPlatform } from '../../shared/names/organisations/platforms.ts';
import { isMasked } from '../../shared/names/organisations/victim-name.ts';
import { getOrInsert } from '../get-or-insert.ts';
import { hostOf, hostsIn, listedNames, nameKey, ownNames, whyCommon } from './names.ts';
import type { Mention, ScreenMatch, ScreenResult } from './types.ts';

const LONGEST_PREFIX_IN_WORDS = 5;

/** An organisation that is looked for, under one of its names. */
interface Sought {
  result: ScreenResult;
  name: string;
  domains: string[];
}

type Lookup = Map<string, Sought[]>;

/** Returns a function that adds a record to each result that it is about. Only the list is indexed, never the records. */
export function createMatcher(results: ScreenResult[]): (mention: Mention) => void {
  const byDomain: Lookup = new Map();
  const byName: Lookup = new Map();
  /** Those with no name, by the first label of their domain. */
  const byLabel: Lookup = new Map();
  for (const result of results) {
    const domains = domainsOf(result);
    const add = (lookup: Lookup, key: string, name: string): void => {
      if (key) getOrInsert(lookup, key, () => []).push({ result, name, domains });
    };
    for (const name of ownNames(result.name ?? '')) add(byName, nameKey(name), name);
    for (const domain of domains) {
      add(byDomain, domain, result.name ?? '');
      if (!result.name) add(byLabel, ownLabel(domain), ownLabel(domain));
    }
  }

  return (mention) => {
    const found = new Map<ScreenResult, Pick<ScreenMatch, 'basis' | 'why'>>();
    const keep = ({ result }: Sought, basis: ScreenMatch['basis'], why: string | null): void => {
      const earlier = found.get(result);
      if (!earlier || (earlier.why && !why)) found.set(result, { basis, why });
    };
    const { sure, betweenCommas } = listedNames(mention.named_as);
    const names = [...sure, ...betweenCommas].filter((name) => !isMasked(name));
    const titleHosts = names.flatMap((name) => (/\w\.\w\w/.test(name) && hostOf(name)) || []);
    const domains = [mention.domain ?? [], titleHosts].flat().flatMap((host) => registrableDomain(host) ?? []);

    for (const domain of domains)
      for (const sought of byDomain.get(domain) ?? []) keep(sought, 'domain', whyShared(sought, domain));
    for (const name of names) {
      const key = nameKey(name);
      const mayBePartner = !sure.includes(name) && words(name).length === 1;
      for (const sought of byName.get(key) ?? []) keep(sought, 'name', whyUnsure(sought, name, domains, mayBePartner));
      for (const sought of (domains.length === 0 && byLabel.get(key)) || [])
        keep(sought, 'name', 'The record has no domain, and its name is only spelt like the domain given.');
    }
    for (const host of titleHosts)
      for (const sought of byName.get(ownLabel(host)) ?? [])
        if (sought.domains.length === 0)
          keep(
            sought,
            'name',
            'The record names only a domain that is spelt like the name. Add the domain to be sure.',
          );

    for (const [result, { basis, why }] of found)
      result.matches.push({ ...mention, basis, needs_review: why !== null, why });
    for (const prefix of prefixesOf(mention.named_as))
      for (const { result, name } of byName.get(prefix) ?? [])
        if (!found.has(result) && result.similar.at(-1) !== mention && !whyCommon(name)) result.similar.push(mention);
  };
}

/** The registrable domains of an organisation. A name such as "Booking.com" counts as one. */
export function domainsOf({ name, domain }: ScreenResult): string[] {
  const hosts = domain ? hostsIn(domain) : [hostOf(name ?? '') ?? []].flat();
  return hosts.flatMap((host) => registrableDomain(host) ?? []);
}

function whyUnsure(sought: Sought, namedAs: string, domains: string[], mayBePartner: boolean): string | null {
  if (sought.domains.length > 0 && domains.length > 0)
    return `The name matches, but the record has the domain ${domains[0]}.`;
  if (mayBePartner) return "The name is one word between commas, which may be part of another organisation's name.";
  return whyCommon(sought.name) && whyCommon(namedAs);
}

/** A supplier may be listed with its page on a social network, or its mailbox at a provider. */
function whyShared({ name }: Sought, domain: string): string | null {
  if (!name || !isPlatform(domain) || nameKey(name).startsWith(ownLabel(domain))) return null;
  return `Many organisations have a page or a mailbox at ${domain}, so the record may be about that service.`;
}

/** The keys of a name's first word, its first two words, and so on. */
function prefixesOf(name: string): string[] {
  const parts = words(name).filter((word, at) => word !== (at === 0 ? 'the' : 'and'));
  return parts.slice(0, LONGEST_PREFIX_IN_WORDS).map((_, at) => parts.slice(0, at + 1).join(''));
}
