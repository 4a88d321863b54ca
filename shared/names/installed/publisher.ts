import { z } from 'zod';
import owners from '../data/installed/owners.json' with { type: 'json' };
import { resolveVendor, vendorKeyOf } from '../products/resolve.ts';
import { COMMON_WORDS } from '../products/tables.ts';
import { identifyVendor } from '../products/vendor.ts';

const PACKAGER =
  /^(?:ubuntu|debian|canonical|red ?hat|centos|fedora|rocky|alma ?linux|amazon linux|oracle america|(?:open)?suse|alpine|arch linux|gentoo|vmware photon)\b|@\S+>/i;
const ORGANISATION_IN_CERTIFICATE = /\bO="?([^,"]+)/;
const ADDRESS = /<[^<>]*>|https?:\/\/\S+|\bwww\.\S+/gi;
const DOMAIN = /([\w-]{3,})\.(?:com|org|net|io|de|fr|ch|co\.uk)\b/i;
const FILLER =
  /^the | (?:and\/or its affiliates|and (?:\w+ )?contributors|(?:development|developer|open source) (?:community|team|group)|developers?|authors|contributors|community|maintainers)\b.*/gi;
const MAX_LEADING_WORDS = 3;

/** For each company, the others that have owned some of its products. */
const RELATED = new Map<string, string[]>();
for (const group of z.array(z.array(z.string()).min(2)).parse(owners)) {
  const keys = group.map((name) => identifyVendor(name).key);
  for (const key of keys) RELATED.set(key, [...(RELATED.get(key) ?? []), ...keys.filter((other) => other !== key)]);
}

/** The vendors that a publisher may stand for, the likeliest first: "Veeam Software Group GmbH" gives "Veeam" too. */
export function vendorsOfPublisher(publisher: string): string[] {
  if (!resolveVendor(publisher)) return [];
  const organisation = ORGANISATION_IN_CERTIFICATE.exec(publisher)?.[1] ?? publisher;
  const name = organisation.replace(ADDRESS, '').replace(FILLER, '').trim();
  const parts = name.split(/[\s,]+/).filter(Boolean);
  const leading = parts.slice(0, MAX_LEADING_WORDS).map((_, at) => parts.slice(0, at + 1).join(' '));
  const guesses = [name, ...leading.reverse(), DOMAIN.exec(publisher)?.[1] ?? ''].filter((guess) => {
    const key = vendorKeyOf(guess);
    return key.length > 1 && !COMMON_WORDS.has(key);
  });
  return [...new Map([organisation, ...guesses].map((one) => [resolveVendor(one)?.key, one])).values()];
}

/** The keys of the companies that bought, or were bought by, this one. */
export function relatedVendors(vendorKey: string): string[] {
  return RELATED.get(vendorKey) ?? [];
}

/** Whether the publisher may be a Linux distribution or a package's maintainer. */
export function isPackager(publisher: string): boolean {
  return PACKAGER.test(publisher);
}
